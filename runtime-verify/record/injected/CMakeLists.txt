# It lives in other people's processes, so it brings its own C++ library and shows them no symbols.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(recorder MODULE ${sources} "${PROJECT_SOURCE_DIR}/packaging/NewerGlibc.cpp")
set(INDEXLINT_SANITIZE OFF)
indexlint_target(recorder)
set_target_properties(recorder PROPERTIES OUTPUT_NAME cuda-index-lint-recorder
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${PRIVATE_LIBRARIES}"
  INSTALL_RPATH "$ORIGIN" BUILD_WITH_INSTALL_RPATH ON)
target_link_options(recorder PRIVATE -static-libstdc++
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Exports.map"
  LINKER:--gc-sections LINKER:--as-needed LINKER:-z,nodelete)
target_link_libraries(recorder PRIVATE LLVMSupport "${ZSTD_LIBRARY}" ${CMAKE_DL_LIBS})
install(TARGETS recorder DESTINATION ${PRIVATE_LIBRARIES})
