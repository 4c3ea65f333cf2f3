# What is installed beside the program, and how CPack packs it. The component `libraries` is for
# the packages that cannot depend on the system's: the tarball and the wheel.
set_target_properties(cuda-index-lint PROPERTIES
  INSTALL_RPATH "$ORIGIN/../${PRIVATE_LIBRARIES}" BUILD_WITH_INSTALL_RPATH ON)
# Much of LLVM's archives is never called.
target_link_options(cuda-index-lint PRIVATE LINKER:--gc-sections)
# Relocating LLVM's tables would touch 2 MiB at each start, which is a fifth of a small file's time.
target_link_options(cuda-index-lint PRIVATE -no-pie)
target_sources(cuda-index-lint PRIVATE NewerGlibc.cpp)

add_custom_command(OUTPUT cuda-index-lint.1
  DEPENDS "${PROJECT_SOURCE_DIR}/tool/cli/Options.td" ManPage.cmake cuda-index-lint.1.in
  COMMAND "${LLVM_TOOLS_BINARY_DIR}/llvm-tblgen" --dump-json "-I${LLVM_INCLUDE_DIR}"
          "${PROJECT_SOURCE_DIR}/tool/cli/Options.td" -o Options.json
  COMMAND "${CMAKE_COMMAND}" -DVERSION=${PROJECT_VERSION} -DOPTIONS_FILE=Options.json
          -P "${CMAKE_CURRENT_SOURCE_DIR}/ManPage.cmake"
  VERBATIM)
add_custom_command(OUTPUT cuda-index-lint.1.gz DEPENDS cuda-index-lint.1
  COMMAND gzip -9 --no-name --keep --force cuda-index-lint.1 VERBATIM)
add_custom_target(man-page ALL DEPENDS cuda-index-lint.1.gz)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/cuda-index-lint.1.gz"
  DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")

install(FILES "${PROJECT_SOURCE_DIR}/README.md" NOTICE.md TYPE DOC)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs" TYPE DOC)

# The notices are those of the very builds that are bundled. Other systems keep theirs elsewhere.
set(INDEXLINT_NOTICES "" CACHE PATH "The libraries' notices, if these are not Debian's builds")
set(notices "${CMAKE_INSTALL_DOCDIR}/notices")

# find_notice(<name> <Debian package>): sets `notice`.
function(find_notice name package)
  if(INDEXLINT_NOTICES)
    set(notice "${INDEXLINT_NOTICES}/${name}.txt" PARENT_SCOPE)
  else()
    set(notice /usr/share/doc/${package}/copyright PARENT_SCOPE)
  endif()
endfunction()

find_notice(LLVM llvm-22-dev)
install(FILES "${notice}" DESTINATION "${notices}" RENAME LLVM.txt OPTIONAL)
install(FILES /usr/share/common-licenses/Apache-2.0 DESTINATION "${notices}" RENAME Apache-2.0.txt
  OPTIONAL)

# Debian's policy wants the terms of all that a package holds in this one file.
file(READ NOTICE.md copyright)
if(EXISTS "${notice}")
  file(READ "${notice}" terms)
  string(APPEND copyright "\n## LLVM.txt\n\n${terms}")
endif()
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/copyright" "${copyright}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS NOTICE.md)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/copyright" TYPE DOC)

# bundle_library(<file to link with> <Debian package> <name of its notice>)
function(bundle_library library package name)
  file(REAL_PATH "${library}" file)
  # The program asks for it by its soname, which the file's name does not give away.
  cmake_path(GET file FILENAME soname)
  execute_process(COMMAND "${CMAKE_OBJDUMP}" -p "${file}" OUTPUT_VARIABLE headers ERROR_QUIET)
  if(headers MATCHES "SONAME +([^\n]+)")
    set(soname ${CMAKE_MATCH_1})
  endif()
  install(FILES "${file}" DESTINATION ${PRIVATE_LIBRARIES} RENAME ${soname}
    COMPONENT libraries EXCLUDE_FROM_ALL)
  find_notice(${name} ${package})
  install(FILES "${notice}" DESTINATION "${notices}" RENAME ${name}.txt
    COMPONENT libraries EXCLUDE_FROM_ALL OPTIONAL)
endfunction()

bundle_library("${Z3_LIBRARY}" libz3-4 Z3)
bundle_library("${ZSTD_LIBRARY}" libzstd1 Zstandard)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_SOURCE_DIR}/PerGenerator.cmake")
set(CPACK_PACKAGE_CONTACT "The cuda-index-lint maintainers" CACHE STRING "The .deb's maintainer")
set(CPACK_PACKAGE_FILE_NAME ${PROJECT_NAME}-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "It reads host code and kernels together, and reports a bug with the sizes,
block and thread at which it happens. It needs no CUDA toolkit and no GPU.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The code that is checked includes the C and C++ libraries' headers.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libstdc++-12-dev | libstdc++-dev")
include(CPack)
