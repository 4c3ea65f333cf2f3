option(INDEXLINT_FUZZ "Build the libFuzzer targets, which need Clang" OFF)

indexlint_test(fuzz SOURCES Properties.cpp ReplayTest.cpp USES runtime-verify)

if(INDEXLINT_FUZZ)
  # The parsers are compiled again, with coverage and sanitizers.
  set(parsers frontend/build/Compilation frontend/build/CompilationDatabase
              frontend/build/CompilerFlags frontend/build/ResponseFiles frontend/text/Directives
              frontend/text/Lexer frontend/text/NvccSpelling support/files/Paths
              support/files/SourceText)
  list(TRANSFORM parsers REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/checks/\\1.cpp")
  add_executable(fuzzer Fuzzer.cpp Properties.cpp ${parsers}
    "${PROJECT_SOURCE_DIR}/runtime-verify/record/Recording.cpp"
    "${PROJECT_SOURCE_DIR}/runtime-verify/record/Seal.cpp")
  indexlint_target(fuzzer)
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
  target_compile_options(fuzzer PRIVATE ${sanitizers} -O1 -g -UNDEBUG -D_GLIBCXX_ASSERTIONS)
  target_link_options(fuzzer PRIVATE ${sanitizers})
  target_link_libraries(fuzzer PRIVATE support static_clang)
  set_target_properties(fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
endif()
