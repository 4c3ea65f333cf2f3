indexlint_python_test(server neovim_test.py protocol_test.py)
