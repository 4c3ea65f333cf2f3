indexlint_test(picture SOURCES AgreementTest.cpp USES cli)
# The test listens in on what the instrumented kernels tell the monitor.
target_link_options(picture-tests PRIVATE -Wl,--wrap=monitorAccess)
indexlint_python_test(picture map_test.py page_test.py speed_notes_test.py)
