indexlint_test(analysis
  SOURCES CasesTest.cpp EnumerationTest.cpp Harness.cpp ReportTest.cpp VerifyProgramTest.cpp
  USES engine)
