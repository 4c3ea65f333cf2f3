find_package(LLVM 22.1 CONFIG HINTS /usr/lib/llvm-22/lib/cmake/llvm)
if(NOT LLVM_FOUND)
  list(JOIN build_packages " " names)
  message(FATAL_ERROR "Building cuda-index-lint needs LLVM 22.1, Clang's static libraries and Z3. "
    "Install your system's equivalents of these Debian packages, and set LLVM_DIR if need be:\n"
    "  ${names}")
endif()

# A build for another processor cannot run the programs of the LLVM that it links.
if(DEFINED LLVM_NATIVE_TOOL_DIR)
  set(LLVM_TOOLS_BINARY_DIR "${LLVM_NATIVE_TOOL_DIR}")
endif()

find_path(Z3_HEADER_DIR z3++.h REQUIRED)
find_library(Z3_LIBRARY z3 REQUIRED)
find_path(ZSTD_HEADER_DIR zstd.h REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)

# Debian's Clang targets pull in the shared libLLVM, so name the archives themselves.
# clang_archives(<target> <Clang libraries>... LLVM <components>... [USES <targets>...])
function(clang_archives target)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "LLVM;USES")
  llvm_map_components_to_libnames(components ${ARG_LLVM})
  set(archives "")
  foreach(name IN LISTS ARG_UNPARSED_ARGUMENTS)
    add_library(clang_archive::${name} STATIC IMPORTED)
    set_target_properties(clang_archive::${name} PROPERTIES
      IMPORTED_LOCATION "${LLVM_LIBRARY_DIR}/libclang${name}.a"
      INTERFACE_LINK_LIBRARIES "${ARG_USES};${components}")
    list(APPEND archives clang_archive::${name})
  endforeach()
  # GNU ld reads an archive once; a group spares us knowing the order among Clang's.
  list(JOIN archives "," archives)
  add_library(${target} INTERFACE)
  target_link_libraries(${target} INTERFACE "$<LINK_GROUP:RESCAN,${archives}>")
endfunction()

clang_archives(static_clang
  Frontend Driver Options Serialization Parse Sema Analysis AnalysisLifetimeSafety Edit ASTMatchers
  AST APINotes Lex Basic Support
  LLVM support option targetparser frontendopenmp frontendhlsl frontenddriver windowsdriver
       profiledata bitreader plugins)

clang_archives(static_codegen CodeGen
  LLVM nvptxcodegen nativecodegen orcjit passes linker coverage lto extensions
  USES static_clang)
