find_package(GTest REQUIRED CONFIG)
include(GoogleTest)

# indexlint_test(<name> SOURCES <files>... USES <targets>...): the GoogleTest program <name>-tests,
# each test of which becomes a CTest test labelled <name>. TEST_SOURCE_DIR is the calling folder.
function(indexlint_test name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;USES")
  add_executable(${name}-tests ${ARG_SOURCES})
  indexlint_target(${name}-tests)
  # Optimising GoogleTest's macros takes longer than running them.
  target_compile_options(${name}-tests PRIVATE -O0)
  target_compile_definitions(${name}-tests PRIVATE TEST_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_libraries(${name}-tests PRIVATE ${ARG_USES} GTest::gmock_main)
  set_target_properties(${name}-tests PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  gtest_discover_tests(${name}-tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    PROPERTIES LABELS ${name} TIMEOUT 600)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
