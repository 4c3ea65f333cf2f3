indexlint_test(end-to-end
  SOURCES FilesTest.cpp ProjectTest.cpp RunTool.cpp UsageTest.cpp
  USES LLVMSupport)
add_dependencies(end-to-end-tests cuda-index-lint)
target_compile_definitions(end-to-end-tests PRIVATE
  TOOL_PATH="$<TARGET_FILE:cuda-index-lint>" CMAKE_PATH="${CMAKE_COMMAND}"
  CACHE_HOME="${CMAKE_CURRENT_BINARY_DIR}/cache")
indexlint_python_test(end-to-end
  callers_test.py launches_test.py library_test.py nvcc_test.py outputs_test.py reading_test.py
  runs_test.py statements_test.py targets_test.py verify_all_test.py)
