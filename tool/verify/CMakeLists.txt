indexlint_layer(verify USES engine outcome)
