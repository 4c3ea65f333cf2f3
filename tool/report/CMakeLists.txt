indexlint_layer(report USES frontend model rules)
