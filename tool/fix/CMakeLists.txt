indexlint_layer(fix USES frontend model report rules)
