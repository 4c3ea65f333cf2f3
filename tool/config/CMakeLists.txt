indexlint_layer(config USES engine lower rules)
