indexlint_layer(evaluate
  SOURCES CallGraph.cpp Control.cpp Evaluate.cpp Evaluator.cpp Induction.cpp Launches.cpp Linker.cpp Loop.cpp
          LoopShape.cpp Memory.cpp Outline.cpp Pointers.cpp State.cpp Values.cpp
  USES model)
