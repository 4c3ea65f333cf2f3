indexlint_layer(prover USES model "${Z3_LIBRARY}")
target_include_directories(prover SYSTEM PRIVATE "${Z3_HEADER_DIR}")
