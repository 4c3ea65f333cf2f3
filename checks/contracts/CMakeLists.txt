indexlint_layer(contracts USES picture)
