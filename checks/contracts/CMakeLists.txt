indexlint_layer(contracts USES execute rules sweep)
