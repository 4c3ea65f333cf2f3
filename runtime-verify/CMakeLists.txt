find_program(LLVM_CLANG clang++ PATHS "${LLVM_TOOLS_BINARY_DIR}" NO_DEFAULT_PATH REQUIRED)
find_program(LLVM_LINK llvm-link PATHS "${LLVM_TOOLS_BINARY_DIR}" NO_DEFAULT_PATH REQUIRED)

# bitcode(<name> <folder> <flags>...): the folder's sources as <name>.bc, to be linked into kernels.
function(bitcode name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM stem)
    set(part ${name}${stem})
    add_custom_command(OUTPUT ${part}.bc DEPENDS ${source} DEPFILE ${part}.d
      COMMAND "${LLVM_CLANG}" ${ARGN} -nostdlibinc -ffreestanding -fno-exceptions -std=c++20 -O2
        -fno-unroll-loops -fno-vectorize -fno-slp-vectorize -fno-strict-aliasing
        -I "${PROJECT_SOURCE_DIR}" -MD -MF ${part}.d -emit-llvm -c "${source}" -o ${part}.bc
      VERBATIM)
    list(APPEND parts ${part}.bc)
  endforeach()
  add_custom_command(OUTPUT ${name}.bc DEPENDS ${parts}
    COMMAND "${LLVM_LINK}" ${parts} -o ${name}.bc VERBATIM)
endfunction()

# On the CPU, kernels call the monitor that is in the library.
set(for_gpu --target=nvptx64-nvidia-cuda -march=sm_70 --cuda-feature=+ptx80 -nogpulib)
if(CMAKE_CXX_COMPILER_TARGET)
  set(for_cpu --target=${CMAKE_CXX_COMPILER_TARGET})
endif()
bitcode(gpuMonitor monitor ${for_gpu})
bitcode(gpuScreen screen ${for_gpu})
bitcode(cpuScreen screen ${for_cpu} -fPIC -fno-stack-protector)
add_custom_command(OUTPUT Bitcode.o DEPENDS gpuMonitor.bc gpuScreen.bc cpuScreen.bc execute/Bitcode.s
  COMMAND "${LLVM_CLANG}" ${for_cpu} -c "${CMAKE_CURRENT_SOURCE_DIR}/execute/Bitcode.s" -o Bitcode.o
  VERBATIM)

indexlint_layer(runtime-verify
  SOURCES "${CMAKE_CURRENT_BINARY_DIR}/Bitcode.o"
  EXCEPT record/injected
  USES model frontend static_codegen "${ZSTD_LIBRARY}" ${CMAKE_DL_LIBS})
add_subdirectory(record/injected)
