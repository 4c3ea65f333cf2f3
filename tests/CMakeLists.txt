find_package(GTest REQUIRED CONFIG)
include(GoogleTest)

# Where `./dev test` puts a Python with the tests' packages, pre-commit and actionlint.
set(TEST_TOOLS_DIR "${PROJECT_BINARY_DIR}/python-tools/bin")
set(tools_first "PATH=path_list_prepend:${TEST_TOOLS_DIR}")

# Optimising GoogleTest's macros takes longer than running them.
set(unoptimised -O0)

indexlint_precompile(tests <filesystem> <fstream> <gmock/gmock.h> <llvm/Support/JSON.h>)
target_compile_options(tests-headers PRIVATE ${unoptimised})
target_link_libraries(tests-headers PRIVATE GTest::gmock_main)

# indexlint_test(<name> SOURCES <files>... USES <targets>...): the GoogleTest program <name>-tests,
# each test of which becomes a CTest test labelled <name>. TEST_SOURCE_DIR is the calling folder.
function(indexlint_test name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;USES")
  add_executable(${name}-tests ${ARG_SOURCES})
  indexlint_target(${name}-tests)
  indexlint_use_precompiled(${name}-tests tests)
  target_compile_options(${name}-tests PRIVATE ${unoptimised})
  target_compile_definitions(${name}-tests PRIVATE TEST_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_libraries(${name}-tests PRIVATE ${ARG_USES} GTest::gmock_main)
  set_target_properties(${name}-tests PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  gtest_discover_tests(${name}-tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    PROPERTIES LABELS ${name} TIMEOUT 600 ENVIRONMENT_MODIFICATION "${tools_first}")
endfunction()

# indexlint_python_test(<label> <files>...): each file of unittest cases becomes one CTest test. Its
# environment names the program in TOOL_PATH and the build folder in BUILD_DIR.
function(indexlint_python_test label)
  set(environment "TOOL_PATH=$<TARGET_FILE:cuda-index-lint>" "BUILD_DIR=${PROJECT_BINARY_DIR}"
    "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/cache" "PYTHONPATH=${PROJECT_SOURCE_DIR}")
  foreach(file IN LISTS ARGN)
    cmake_path(GET file STEM stem)
    add_test(NAME ${label}.${stem} COMMAND env python3 -m unittest --verbose ${file}
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    set_tests_properties(${label}.${stem} PROPERTIES LABELS ${label} TIMEOUT 600
      ENVIRONMENT "${environment}" ENVIRONMENT_MODIFICATION "${tools_first}")
  endforeach()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
