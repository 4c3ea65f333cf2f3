indexlint_layer(report
  SOURCES Excerpt.cpp JsonReport.cpp Printable.cpp Summary.cpp TextReport.cpp
  USES frontend model)
