# embed_headers(<output>): writes a source file that puts our headers and Clang's into the program,
# in the form that BuiltInHeaders.cpp reads: for each, its size, its name and its text.
function(embed_headers output)
  set(own_root "${CMAKE_CURRENT_SOURCE_DIR}/headers")
  file(GLOB_RECURSE own RELATIVE "${own_root}" CONFIGURE_DEPENDS
       "${own_root}/*.h" "${own_root}/*.hpp" "${own_root}/*.cuh")

  set(clang_root "${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include")
  file(GLOB clang RELATIVE "${clang_root}" "${clang_root}/*.h")
  file(GLOB_RECURSE wrappers RELATIVE "${clang_root}" "${clang_root}/cuda_wrappers/*")
  # Two thirds of Clang's headers, by size, are for other processors and languages.
  set(foreign "altivec|andes|hexagon|hvx|l[as]+xintrin|msa|opencl|riscv|sifive|vecintrin|velintrin")
  string(APPEND foreign "|wasm|__clang_hip|__clang_spirv|arm_(cde|mve|sme|sve)")
  if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm")
    string(APPEND foreign "|arm")
  endif()
  list(FILTER clang EXCLUDE REGEX "^(${foreign})")
  list(APPEND clang ${wrappers})

  set(names ${own})
  list(TRANSFORM own PREPEND "${own_root}/" OUTPUT_VARIABLE paths)
  foreach(name IN LISTS clang)
    list(APPEND names "clang/include/${name}")
    list(APPEND paths "${clang_root}/${name}")
  endforeach()

  set(entries "")
  foreach(name path IN ZIP_LISTS names paths)
    string(APPEND entries
      ".long 2f - 1f\n.asciz \"${name}\"\n1: .incbin \"${path}\"\n2: .byte 0\n")
  endforeach()
  file(CONFIGURE OUTPUT "${output}" @ONLY CONTENT [[
asm(R"(
.pushsection .rodata
.globl indexlintEmbeddedHeaders
indexlintEmbeddedHeaders:
@entries@.long 0
.byte 0
.popsection
)");
]])
  set_source_files_properties("${output}" PROPERTIES OBJECT_DEPENDS "${paths}")
endfunction()
