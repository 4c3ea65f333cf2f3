indexlint_layer(support USES LLVMSupport)
