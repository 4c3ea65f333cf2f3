indexlint_layer(config USES frontend rules)
