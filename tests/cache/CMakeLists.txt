indexlint_python_test(cache cache_test.py)
