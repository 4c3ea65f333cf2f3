# The kernel's header, its sizes and its standard are known only through the compilation database.
cmake_minimum_required(VERSION 3.25)
project(scale LANGUAGES CXX CUDA)

set(BLOCK_THREADS 256)
configure_file(config/tuning/block.h.in "generated headers/block.h")

add_executable(scale src/main.cu src/grid.cpp)
set_target_properties(scale PROPERTIES CUDA_ARCHITECTURES "80;90" CUDA_SEPARABLE_COMPILATION ON)
target_include_directories(scale SYSTEM PRIVATE "${PROJECT_BINARY_DIR}/generated headers")
target_compile_definitions(scale PRIVATE COUNT=1000 "TITLE=\"two words\"")
target_compile_options(scale PRIVATE
  "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20;--expt-relaxed-constexpr;-G;-Xcompiler=-Wall,-Wextra>")
