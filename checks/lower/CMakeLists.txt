indexlint_layer(lower USES frontend)
