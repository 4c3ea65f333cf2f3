#pragma once

#include "checks/model/symbolic/Launch.h"
#include "llvm/ADT/DenseMap.h"

namespace indexlint {

/// A function that callers out of sight may call, with all that it launches for any arguments.
struct Entry {
  const Function *function = nullptr;
  std::vector<Launch> launches;
  std::vector<Expr> arguments;
  /// The conditions under which it returns.
  std::vector<Expr> returning;
  /// How unknowns and buffers are reached from the arguments, whatever their names are.
  llvm::DenseMap<Expr, llvm::StringRef> routes;
  std::map<BufferId, llvm::StringRef> bufferRoutes;
  /// The copies and the calls that were not followed, any of which may write buffers too.
  size_t otherEffects = 0;
  /// Whether all its launches are here.
  bool isWhole = true;
};

} // namespace indexlint
