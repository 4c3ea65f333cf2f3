indexlint_layer(picture USES rules sweep)
