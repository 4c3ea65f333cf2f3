indexlint_layer(lower
  SOURCES Calls.cpp ContainerSummaries.cpp DeviceSummaries.cpp Expressions.cpp FunctionLowering.cpp
          HostSummaries.cpp MatrixSummaries.cpp Objects.cpp Statements.cpp UnitLowering.cpp ValueSummaries.cpp
  USES model static_clang)
