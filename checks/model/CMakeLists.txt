indexlint_layer(model USES LLVMSupport)
