indexlint_layer(evaluate USES link)
