indexlint_test(tool
  SOURCES CommandLineTest.cpp CensusTest.cpp ReportTest.cpp UnitChoiceTest.cpp VerifyTest.cpp
          WorkersTest.cpp
  USES cli)
