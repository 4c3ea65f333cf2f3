indexlint_test(analysis
  SOURCES CasesTest.cpp EnumerationTest.cpp Harness.cpp ReportTest.cpp
  USES analysis frontend lower)
