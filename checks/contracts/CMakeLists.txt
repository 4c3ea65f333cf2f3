indexlint_layer(contracts USES rules sweep)
