// Clang's wrapper includes this header, which a toolkit installed without cuRAND lacks.
