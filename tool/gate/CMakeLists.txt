indexlint_layer(gate USES frontend model report rules)
