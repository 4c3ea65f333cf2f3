# Each rule's page is written once, in docs/, and compiled in for --explain.
file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/rules/*.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
set(entries "")
foreach(page IN LISTS pages)
  cmake_path(GET page STEM name)
  file(READ "${page}" content)
  string(APPEND entries "{\"${name}\", R\"page(${content})page\"},\n")
endforeach()
file(CONFIGURE OUTPUT RulePages.inc CONTENT "@entries@" @ONLY)

indexlint_layer(rules USES analyses)
target_include_directories(rules PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
