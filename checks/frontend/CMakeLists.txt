include(EmbedHeaders.cmake)
embed_headers("${CMAKE_CURRENT_BINARY_DIR}/EmbeddedHeaders.cpp")

indexlint_layer(frontend
  SOURCES BuiltInHeaders.cpp ClangArguments.cpp Compilation.cpp CompilationDatabase.cpp
          CompilerFlags.cpp NvccSpelling.cpp Parse.cpp ParseOutcome.cpp Paths.cpp Precompile.cpp
          PrecompiledCache.cpp Project.cpp Repository.cpp ResponseFiles.cpp Session.cpp
          SourceFileSystem.cpp SourceText.cpp TextScan.cpp ToolkitSearch.cpp
          "${CMAKE_CURRENT_BINARY_DIR}/EmbeddedHeaders.cpp"
  USES model static_clang)
