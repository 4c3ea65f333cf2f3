# Runs before project(), so that whoever builds through pip or pre-commit reads one list of what to
# install, and not the first of several failed searches.
file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/../packaging/debian-build-packages.txt" build_packages)

function(stop_if_packages_are_missing)
  find_program(DPKG_QUERY dpkg-query)
  if(NOT DPKG_QUERY OR DEFINED LLVM_DIR OR DEFINED ENV{LLVM_DIR})
    return()
  endif()
  set(missing "")
  foreach(package IN LISTS build_packages)
    execute_process(COMMAND "${DPKG_QUERY}" -W -f [[${db:Status-Status}]] ${package}
      OUTPUT_VARIABLE state ERROR_QUIET)
    if(NOT state MATCHES "^installed")
      string(APPEND missing " ${package}")
    endif()
  endforeach()
  if(missing)
    message(FATAL_ERROR "Building cuda-index-lint needs packages that are not installed. Run:\n"
      "  sudo apt-get install${missing}\n"
      "or set LLVM_DIR to the lib/cmake/llvm folder of another LLVM 22.1. "
      "The ready-made wheel, tarball and .deb need none of these: see docs/install.md.")
  endif()
endfunction()

stop_if_packages_are_missing()
