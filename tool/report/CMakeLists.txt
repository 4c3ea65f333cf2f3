indexlint_layer(report USES frontend outcome rules)
