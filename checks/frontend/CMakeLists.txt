indexlint_layer(frontend
  SOURCES Compilation.cpp Parse.cpp Project.cpp SourceText.cpp
  USES model static_clang)
target_compile_definitions(frontend PRIVATE
  INDEXLINT_RESOURCE_DIR="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")
