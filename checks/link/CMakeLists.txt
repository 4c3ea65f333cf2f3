indexlint_layer(link USES model)
