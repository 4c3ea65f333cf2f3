# indexlint_target(<target>): the settings that all of the project's code is built with.
function(indexlint_target target)
  target_include_directories(${target} PUBLIC "${PROJECT_SOURCE_DIR}")
  target_include_directories(${target} SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS} "${ZSTD_HEADER_DIR}")
  target_compile_options(${target} PRIVATE -Wall -Wextra $<$<BOOL:${INDEXLINT_WERROR}>:-Werror>)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
    # Our own text handling and arithmetic must give what they give on x86-64.
    target_compile_options(${target} PRIVATE -fsigned-char -ffp-contract=off)
  endif()
  if(INDEXLINT_SANITIZE)
    set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_compile_options(${target} PRIVATE ${sanitizers} -O1 -gline-tables-only)
    target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS)
    target_link_options(${target} PRIVATE ${sanitizers})
  endif()
  if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
    # Two false alarms: libstdc++ 12's stable_sort calls a function that it deprecates itself, and
    # Clang misses the use of `this` when a generic lambda calls an overloaded member.
    target_compile_options(${target} PRIVATE -U__DEPRECATED -Wno-unused-lambda-capture)
  endif()
endfunction()

# indexlint_layer(<name> [SOURCES <files>...] [EXCEPT <folder>] USES <targets>...): one library a
# job, of all the .cpp files under its folder and any that the build generates.
function(indexlint_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "EXCEPT" "SOURCES;USES")
  file(GLOB_RECURSE own CONFIGURE_DEPENDS *.cpp)
  if(ARG_EXCEPT)
    list(FILTER own EXCLUDE REGEX "/${ARG_EXCEPT}/")
  endif()
  add_library(${name} STATIC ${own} ${ARG_SOURCES})
  indexlint_target(${name})
  target_link_libraries(${name} PUBLIC ${ARG_USES})
  if(TARGET ${name}-headers)
    indexlint_use_precompiled(${name} ${name})
  else()
    indexlint_use_precompiled(${name} common)
  endif()
endfunction()
