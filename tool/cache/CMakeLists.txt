# Lowered programs outlive changes to the evaluator, the prover, the rules and the reports.
file(GLOB lowering CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/checks/lower/*.cpp")
set(digest "${CMAKE_CURRENT_BINARY_DIR}/LoweringDigest.cpp")
source_digest("${digest}" kLoweringSourceDigest ${lowering}
  "${PROJECT_SOURCE_DIR}/tool/LoweredFile.cpp" "${PROJECT_SOURCE_DIR}/tool/SourceIndex.cpp")

indexlint_layer(cache SOURCES ProgramIdentity.cpp RunCache.cpp "${digest}" USES frontend)
