indexlint_layer(sweep USES prover)
