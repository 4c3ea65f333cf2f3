# source_digest(<output> <scope> <name> <file>...): writes a source file that defines the string
# indexlint::<scope>::<name> as a hash of those files, of the project's headers that they include, and
# of the .cpp files beside those. Cache entries keyed by it outlive changes to all other code.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(source_digest output scope name)
    file(GLOB_RECURSE reachable CONFIGURE_DEPENDS
         "${PROJECT_SOURCE_DIR}/checks/*.h" "${PROJECT_SOURCE_DIR}/checks/*.cpp"
         "${PROJECT_SOURCE_DIR}/tool/*.h" "${PROJECT_SOURCE_DIR}/tool/*.cpp")
    list(JOIN ARGN "|" files)
    add_custom_command(OUTPUT "${output}" DEPENDS ${reachable} ${ARGN}
      COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DOUTPUT=${output}" "-DNAME=${name}"
              "-DSCOPE=${scope}" "-DFILES=${files}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      VERBATIM)
  endfunction()
  return()
endif()

cmake_minimum_required(VERSION 3.25)
string(REPLACE "|" ";" pending "${FILES}")
set(seen "")
set(hashes "")
while(pending)
  list(POP_FRONT pending path)
  if(path IN_LIST seen OR NOT EXISTS "${path}")
    continue()
  endif()
  list(APPEND seen "${path}")
  file(SHA256 "${path}" hash)
  string(APPEND hashes "${hash}")
  file(STRINGS "${path}" includes REGEX "^#include \"(checks|tool)/")
  foreach(line IN LISTS includes)
    string(REGEX REPLACE "^#include \"(.*)\\.h\".*" "\\1" stem "${line}")
    list(APPEND pending "${ROOT}/${stem}.h" "${ROOT}/${stem}.cpp")
  endforeach()
endwhile()
string(SHA256 digest "${hashes}")
file(CONFIGURE OUTPUT "${OUTPUT}" @ONLY CONTENT [[
namespace indexlint::@SCOPE@ {
extern const char *const @NAME@ = "@digest@";
}
]])
