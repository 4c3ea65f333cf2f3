indexlint_layer(edits USES contracts)
