indexlint_python_test(oracle test_oracle.py)
