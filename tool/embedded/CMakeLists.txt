# The Python is compiled in. Each module imports only those before it.
set(rows "")
foreach(name bootstrap text literals values formatting methods library objects compilers relevance
             machine calls expressions interpreter notebook extract)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS python/${name}.py)
  file(READ python/${name}.py source)
  string(APPEND rows "{\"${name}\", R\"python(${source})python\"},\n")
endforeach()
file(CONFIGURE OUTPUT modules.inc CONTENT "@rows@" @ONLY)

indexlint_layer(embedded USES frontend)
target_include_directories(embedded PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
