indexlint_layer(outcome USES runtime-verify)
