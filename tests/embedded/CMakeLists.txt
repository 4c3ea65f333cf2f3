indexlint_python_test(embedded adoption_test.py notebook_test.py stdin_test.py strings_test.py)
