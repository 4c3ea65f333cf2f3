indexlint_layer(execute USES analyses link)
