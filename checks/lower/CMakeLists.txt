indexlint_layer(lower USES model static_clang)
