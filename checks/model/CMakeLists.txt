indexlint_layer(model
  SOURCES Expr.cpp ExprPool.cpp ExprWalk.cpp Finding.cpp Interval.cpp Operator.cpp
  USES LLVMSupport)
