add_custom_command(OUTPUT Options.inc DEPENDS Options.td
  COMMAND "${LLVM_TOOLS_BINARY_DIR}/llvm-tblgen" -gen-opt-parser-defs "-I${LLVM_INCLUDE_DIR}"
          "${CMAKE_CURRENT_SOURCE_DIR}/Options.td" -o Options.inc
  VERBATIM)

indexlint_layer(cli SOURCES Options.inc USES fix gate page server verify LLVMOption)
target_include_directories(cli SYSTEM PRIVATE "${PROJECT_BINARY_DIR}")
