indexlint_layer(evaluate USES model)
