indexlint_test(audit SOURCES AuditTest.cpp CompiledAccesses.cpp USES engine runtime-verify)
target_compile_definitions(audit-tests PRIVATE CACHE_FOLDER="${PROJECT_BINARY_DIR}/tests/cache")
