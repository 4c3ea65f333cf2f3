indexlint_layer(model USES support)
