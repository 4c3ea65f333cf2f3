indexlint_layer(picture USES model prover rules)
