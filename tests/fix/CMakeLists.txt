indexlint_test(fix SOURCES FixesTest.cpp USES fix)
indexlint_python_test(fix files_test.py programs_test.py property_test.py rewrites_test.py)
