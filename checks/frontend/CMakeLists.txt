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
file(GLOB hook_files CONFIGURE_DEPENDS recover/*Hooks.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${hook_files})
foreach(file IN LISTS hook_files)
  file(READ "${file}" text)
  string(APPEND hooks "${text}")
endforeach()
string(REGEX REPLACE "\"[ \n]+\"" "" hooks "${hooks}")
string(REGEX MATCHALL "_ZN5clang[A-Za-z0-9_]+" hooked "${hooks}")
foreach(symbol IN LISTS check hooked)
  target_link_options(frontend INTERFACE "LINKER:--wrap=${symbol},--undefined=__wrap_${symbol}")
endforeach()
set_source_files_properties(parse/SharedInitializers.cpp PROPERTIES
  COMPILE_DEFINITIONS "INDEXLINT_INITIALIZER_CHECK=\"${check}\"")
