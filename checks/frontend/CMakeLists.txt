include(EmbedHeaders.cmake)

set(embedded "${CMAKE_CURRENT_BINARY_DIR}/EmbeddedHeaders.cpp")
embed_headers("${embedded}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS headers/*.h headers/*.hpp headers/*.cuh)
set(digest "${CMAKE_CURRENT_BINARY_DIR}/FrontendDigest.cpp")
source_digest("${digest}" frontend kFrontendSourceDigest ${sources} ${headers})

indexlint_layer(frontend SOURCES "${embedded}" "${digest}" USES model static_clang)

# clang::SemaCUDA::checkAllowedInitializer; parse/SharedInitializers.cpp says why.
set(check _ZN5clang8SemaCUDA23checkAllowedInitializerEPNS_7VarDeclE)
target_link_options(frontend INTERFACE "LINKER:--wrap=${check},--undefined=__wrap_${check}")
set_source_files_properties(parse/SharedInitializers.cpp PROPERTIES
  COMPILE_DEFINITIONS "INDEXLINT_INITIALIZER_CHECK=\"${check}\"")
