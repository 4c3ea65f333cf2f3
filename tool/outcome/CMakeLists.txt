indexlint_layer(outcome USES embedded runtime-verify)
