cmake_minimum_required(VERSION 3.25)
project(cuda-index-lint VERSION 0.1.0 LANGUAGES C CXX)

option(INDEXLINT_WERROR "Treat compiler warnings as errors" OFF)
option(INDEXLINT_TESTS "Build the tests" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(cmake/Dependencies.cmake)
include(cmake/Layer.cmake)

add_subdirectory(checks/model)
add_subdirectory(checks/frontend)
add_subdirectory(checks/lower)
add_subdirectory(checks/evaluate)
add_subdirectory(checks/prover)
add_subdirectory(runtime-verify)

if(INDEXLINT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
