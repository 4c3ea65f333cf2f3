indexlint_layer(analyses USES prover)
