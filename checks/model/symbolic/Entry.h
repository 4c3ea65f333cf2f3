#pragma once

#include "checks/model/symbolic/Launch.h"
#include "llvm/ADT/DenseMap.h"

namespace indexlint {

/// A call that is not followed, and memory of the entry point's callers that it is given.
struct HandOver {
  SourceRange range;
  llvm::StringRef callee;
  BufferId buffer = 0;
  llvm::StringRef bufferName;
  bool isToLibrary = false;
  bool mayWrite = false;
  /// Whether its elements are of the size of numbers other than characters.
  bool isOfNumbers = false;
};

/// A function that callers out of sight may call, with all that it launches for any arguments.
struct Entry {
  const Function *function = nullptr;
  std::vector<Launch> launches;
  /// The ends of its copies and memsets that lie in the callers' buffers.
  std::vector<Launch> transfers;
  std::vector<HandOver> handOvers;
  /// The callers' buffers that its host code stores to.
  std::map<BufferId, llvm::StringRef> storedByHost;
  std::vector<Expr> arguments;
  /// The conditions under which it returns.
  std::vector<Expr> returning;
  /// How unknowns and buffers are reached from the arguments, whatever their names are.
  llvm::DenseMap<Expr, llvm::StringRef> routes;
  std::map<BufferId, llvm::StringRef> bufferRoutes;
  /// Whether all its launches are here.
  bool isWhole = true;
};

} // namespace indexlint
