indexlint_python_test(adoption hook_test.py packages_test.py workflows_test.py action_test.py
  release_test.py)
