add_subdirectory(cache)
add_subdirectory(fix)
add_subdirectory(gate)
add_subdirectory(picture)
add_subdirectory(report)

indexlint_layer(analysis SOURCES Analysis.cpp USES evaluate picture prover rules)

add_custom_command(OUTPUT Options.inc DEPENDS Options.td
  COMMAND "${LLVM_TOOLS_BINARY_DIR}/llvm-tblgen" -gen-opt-parser-defs "-I${LLVM_INCLUDE_DIR}"
          "${CMAKE_CURRENT_SOURCE_DIR}/Options.td" -o Options.inc
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
list(REMOVE_ITEM sources Analysis.cpp Main.cpp)
indexlint_layer(tool SOURCES ${sources} Options.inc
  USES analysis cache fix frontend gate lower picture-report report runtime-verify LLVMOption)
target_include_directories(tool SYSTEM PRIVATE "${PROJECT_BINARY_DIR}")

add_executable(cuda-index-lint Main.cpp)
indexlint_target(cuda-index-lint)
target_compile_definitions(cuda-index-lint PRIVATE INDEXLINT_VERSION="${PROJECT_VERSION}")
target_link_libraries(cuda-index-lint PRIVATE tool)
install(TARGETS cuda-index-lint)
