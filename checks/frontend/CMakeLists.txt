include(EmbedHeaders.cmake)
include(SourceDigest.cmake)

set(embedded "${CMAKE_CURRENT_BINARY_DIR}/EmbeddedHeaders.cpp")
embed_headers("${embedded}")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS headers/*.h headers/*.hpp)
set(digest "${CMAKE_CURRENT_BINARY_DIR}/FrontendDigest.cpp")
source_digest("${digest}" kFrontendSourceDigest ${sources} ${headers})

indexlint_layer(frontend SOURCES ${sources} "${embedded}" "${digest}" USES model static_clang)
