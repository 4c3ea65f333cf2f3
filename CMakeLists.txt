cmake_minimum_required(VERSION 3.25)

include(cmake/MissingPackages.cmake)

# Unless told otherwise, build with the Clang that the runtime mode needs anyway.
if(NOT DEFINED CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX} AND NOT DEFINED CMAKE_TOOLCHAIN_FILE)
  find_program(CMAKE_C_COMPILER NAMES $ENV{CC} clang-22 cc)
  find_program(CMAKE_CXX_COMPILER NAMES clang++-22 c++)
endif()

project(cuda-index-lint VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "linter for CUDA index and launch bugs")

option(INDEXLINT_WERROR "Treat compiler warnings as errors" OFF)
option(INDEXLINT_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(INDEXLINT_TESTS "Build the tests" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)

set(PRIVATE_LIBRARIES lib/${PROJECT_NAME})

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Ccache.cmake)
include(cmake/Layer.cmake)
include(cmake/Precompile.cmake)
include(cmake/SourceDigest.cmake)

foreach(job support model frontend lower link evaluate prover analyses execute rules sweep picture contracts edits)
  add_subdirectory(checks/${job})
endforeach()
add_subdirectory(runtime-verify)
add_subdirectory(tool)
add_subdirectory(packaging)

if(INDEXLINT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
