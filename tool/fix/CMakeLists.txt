indexlint_layer(fix USES frontend outcome)
