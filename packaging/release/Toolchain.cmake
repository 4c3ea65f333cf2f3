# Builds for glibc 2.28 on PROCESSOR, with what `fetch` has put into the folder KIT.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES KIT PROCESSOR)

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR ${PROCESSOR})
set(triple ${PROCESSOR}-conda-linux-gnu)
set(CMAKE_SYSROOT "${KIT}/tools/${triple}/sysroot")

set(CMAKE_C_COMPILER "${KIT}/tools/bin/clang")
set(CMAKE_CXX_COMPILER "${KIT}/tools/bin/clang++")
set(LLVM_NATIVE_TOOL_DIR "${KIT}/tools/bin")
foreach(language IN ITEMS C CXX)
  set(CMAKE_${language}_COMPILER_TARGET ${triple})
  # conda's configuration files would put its folder into the program's search path.
  set(CMAKE_${language}_FLAGS_INIT "--no-default-config -pthread")
endforeach()

# Old systems' libstdc++ cannot serve C++20. Ours is hidden, since Z3 uses the system's.
foreach(kind IN ITEMS EXE MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT
    "-fuse-ld=lld -static-libstdc++ -Wl,--exclude-libs,ALL,--as-needed,-z,defs")
endforeach()

set(CMAKE_FIND_ROOT_PATH "${KIT}/${PROCESSOR}/z3" "${KIT}/${PROCESSOR}/llvm"
  "${KIT}/${PROCESSOR}/libraries")
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind IN ITEMS INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
