# Parsing the same library headers again takes about half the time of compiling a file, and of
# clang-tidy's run on it.
include(CMakeDependentOption)
cmake_dependent_option(INDEXLINT_PRECOMPILE "Precompile the libraries' headers" ON
  "CMAKE_CXX_COMPILER_ID STREQUAL Clang" OFF)

add_custom_target(precompiled-headers)

# indexlint_precompile(<set> <headers>...): the target <set>-headers, which precompiles these beside
# what nearly every file includes.
function(indexlint_precompile set)
  file(CONFIGURE OUTPUT Empty.cpp CONTENT "")
  add_library(${set}-headers OBJECT EXCLUDE_FROM_ALL "${CMAKE_CURRENT_BINARY_DIR}/Empty.cpp")
  indexlint_target(${set}-headers)
  if(INDEXLINT_PRECOMPILE)
    target_precompile_headers(${set}-headers PRIVATE
      <algorithm> <functional> <map> <set> <llvm/ADT/DenseMap.h> <llvm/ADT/STLExtras.h>
      <llvm/ADT/StringExtras.h> <llvm/Support/Error.h> <llvm/Support/FileSystem.h>
      <llvm/Support/FormatVariadic.h> ${ARGN})
    add_dependencies(precompiled-headers ${set}-headers)
  endif()
endfunction()

function(indexlint_use_precompiled target set)
  if(INDEXLINT_PRECOMPILE)
    target_precompile_headers(${target} REUSE_FROM ${set}-headers)
  endif()
endfunction()

indexlint_precompile(common)
indexlint_precompile(lower <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/ExprCXX.h>)
indexlint_precompile(runtime-verify <llvm/IR/IRBuilder.h> <llvm/IR/Module.h>)
