indexlint_layer(prover
  SOURCES Algebra.cpp Domains.cpp Elimination.cpp Facts.cpp Formulas.cpp NormalForm.cpp
          Polynomial.cpp Prover.cpp Search.cpp Solver.cpp System.cpp Valuation.cpp Witness.cpp
  USES model "${Z3_LIBRARY}")
target_include_directories(prover SYSTEM PRIVATE "${Z3_HEADER_DIR}")
