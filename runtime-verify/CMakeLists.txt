# The monitor is built twice: into the library for the CPU, and as bitcode for the GPU.
set(monitor_sources Memory.cpp Order.cpp Shadow.cpp Synchronisation.cpp Worker.cpp)
list(TRANSFORM monitor_sources PREPEND monitor/)
find_program(LLVM_CLANG clang++ PATHS "${LLVM_TOOLS_BINARY_DIR}" NO_DEFAULT_PATH REQUIRED)
find_program(LLVM_LINK llvm-link PATHS "${LLVM_TOOLS_BINARY_DIR}" NO_DEFAULT_PATH REQUIRED)
foreach(source IN LISTS monitor_sources)
  cmake_path(GET source STEM part)
  add_custom_command(OUTPUT ${part}.bc DEPENDS ${source} DEPFILE ${part}.d
    COMMAND "${LLVM_CLANG}" --target=nvptx64-nvidia-cuda -march=sm_70 --cuda-feature=+ptx80
      -nogpulib -nostdlibinc -ffreestanding -fno-exceptions -std=c++20 -O2 -fno-unroll-loops
      -I "${PROJECT_SOURCE_DIR}" -MD -MF ${part}.d -emit-llvm
      -c "${CMAKE_CURRENT_SOURCE_DIR}/${source}" -o ${part}.bc
    VERBATIM)
  list(APPEND monitor_parts ${part}.bc)
endforeach()
add_custom_command(OUTPUT MonitorBitcode.o DEPENDS ${monitor_parts} execute/MonitorBitcode.s
  COMMAND "${LLVM_LINK}" ${monitor_parts} -o monitor.bc
  COMMAND "${LLVM_CLANG}" -c "${CMAKE_CURRENT_SOURCE_DIR}/execute/MonitorBitcode.s"
    -o MonitorBitcode.o
  VERBATIM)

indexlint_layer(runtime-verify
  SOURCES "${CMAKE_CURRENT_BINARY_DIR}/MonitorBitcode.o"
  EXCEPT record/injected
  USES model frontend static_codegen ${CMAKE_DL_LIBS})
add_subdirectory(record/injected)
