indexlint_layer(report
  SOURCES JsonReport.cpp MarkedLine.cpp Printable.cpp Summary.cpp TextReport.cpp
  USES frontend model)
