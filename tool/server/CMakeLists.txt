indexlint_layer(server USES page LLVMSupportLSP)
