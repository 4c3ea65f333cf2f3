#pragma once

#include "checks/link/Linker.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"

#include <vector>

namespace indexlint::link {

/// The functions that lead to the launches of one file: in that file, and in the files that call
/// it, directly or not.
class LaunchPaths {
public:
  LaunchPaths(Linker &linker, size_t unit);

  bool leadsToLaunch(const Function &function) const { return leading.contains(&function); }
  /// Those functions, in a fixed order.
  std::vector<Routine> routines() const;
  llvm::ArrayRef<Routine> callersOf(const Function &function) const;

private:
  void addUsersOf(Routine routine);
  void addCallsIn(size_t unit);
  void markCallers(Routine routine);

  Linker &linker;
  size_t home;
  llvm::DenseSet<size_t> scannedUnits;
  llvm::DenseMap<const Function *, std::vector<Routine>> callers;
  llvm::MapVector<const Function *, size_t> leading;
};

} // namespace indexlint::link
