# Stands in for the top CMakeLists.txt when the wheel is made from a finished build.
cmake_minimum_required(VERSION 3.25)
project(cuda-index-lint-wheel LANGUAGES NONE)

foreach(component IN ITEMS program libraries)
  install(SCRIPT "${FINISHED_BUILD}/cmake_install.cmake" COMPONENT ${component})
endforeach()
