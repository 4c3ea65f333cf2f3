# The monitor is built twice: into the library for the CPU, and as bitcode for the GPU.
set(monitor_sources Memory.cpp Shadow.cpp Synchronisation.cpp Worker.cpp)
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
  SOURCES Channel.cpp ChildProcess.cpp Judge.cpp Narrator.cpp Repro.cpp TrialServer.cpp Verifier.cpp
          compile/DeviceCode.cpp compile/DeviceUnit.cpp compile/Excerpt.cpp
          execute/CpuDevice.cpp execute/Driver.cpp execute/Execution.cpp execute/Fibres.cpp
          execute/GpuDevice.cpp execute/LaunchLimits.cpp execute/Ptx.cpp
          instrument/Arguments.cpp instrument/Calls.cpp instrument/Defuse.cpp instrument/Flatten.cpp
          instrument/InlinePtx.cpp instrument/InsertChecks.cpp instrument/Instrument.cpp
          instrument/Maths.cpp instrument/Passes.cpp instrument/Provenance.cpp
          instrument/Regions.cpp instrument/SimplifyMemory.cpp instrument/ThreadBody.cpp
          ${monitor_sources} "${CMAKE_CURRENT_BINARY_DIR}/MonitorBitcode.o"
  USES model frontend static_codegen ${CMAKE_DL_LIBS})
