indexlint_layer(config USES lower rules)
