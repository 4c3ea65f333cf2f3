indexlint_layer(gate USES config engine outcome)
