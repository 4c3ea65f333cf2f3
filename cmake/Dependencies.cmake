find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/llvm)

find_path(Z3_HEADER_DIR z3++.h REQUIRED)
find_library(Z3_LIBRARY z3 REQUIRED)

# Debian's Clang targets pull in the shared libLLVM, so name the archives themselves.
# clang_archives(<target> <Clang libraries>... LLVM <components>...)
function(clang_archives target)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" LLVM)
  list(TRANSFORM ARG_UNPARSED_ARGUMENTS REPLACE "(.+)" "${LLVM_LIBRARY_DIR}/libclang\\1.a"
       OUTPUT_VARIABLE archives)
  list(JOIN archives "," archives)
  llvm_map_components_to_libnames(components ${ARG_LLVM})
  add_library(${target} INTERFACE)
  target_link_libraries(${target} INTERFACE
    -Wl,--start-group "-Wl,${archives}" ${components} -Wl,--end-group)
endfunction()

clang_archives(static_clang
  Frontend Driver Options Serialization Parse Sema Analysis AnalysisLifetimeSafety Edit ASTMatchers
  AST APINotes Lex Basic Support
  LLVM support option targetparser frontendopenmp frontendhlsl frontenddriver windowsdriver
       profiledata bitreader plugins)

clang_archives(static_codegen CodeGen
  LLVM nvptxcodegen nativecodegen orcjit passes linker coverage lto extensions)
