foreach(job engine outcome config gate fix verify report picture cli)
  add_subdirectory(${job})
endforeach()

add_executable(cuda-index-lint Main.cpp)
indexlint_target(cuda-index-lint)
target_compile_definitions(cuda-index-lint PRIVATE INDEXLINT_VERSION="${PROJECT_VERSION}")
target_link_libraries(cuda-index-lint PRIVATE cli)
install(TARGETS cuda-index-lint)
