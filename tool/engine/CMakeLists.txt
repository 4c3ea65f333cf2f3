# Lowered programs outlive changes to the evaluator, the prover, the rules and the reports.
file(GLOB_RECURSE lowering CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/checks/lower/*.cpp")
set(digest "${CMAKE_CURRENT_BINARY_DIR}/LoweringDigest.cpp")
source_digest("${digest}" engine kLoweringSourceDigest ${lowering}
  "${CMAKE_CURRENT_SOURCE_DIR}/unit/LoweredFile.cpp"
  "${CMAKE_CURRENT_SOURCE_DIR}/sources/SourceIndex.cpp")

indexlint_layer(engine SOURCES "${digest}" USES contracts edits embedded evaluate execute frontend lower picture)
