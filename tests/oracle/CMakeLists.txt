indexlint_python_test(oracle test_oracle.py)
indexlint_python_test(oracle tensors_test.py)
indexlint_python_test(oracle values_test.py)
