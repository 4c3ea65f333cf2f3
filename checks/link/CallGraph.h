#pragma once

#include "checks/model/program/Program.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace indexlint::link {

/// Which of a program's functions mention which. To mention a function counts as calling it.
struct CallGraph {
  struct Entry {
    /// Empty unless other files can refer to it.
    std::string linkName;
    bool isDefined = false;
    bool isKernel = false;
    bool hasLaunch = false;
    /// Whether its arguments may say more than that they are parameters.
    bool takesSizes = false;
    /// Whether the program calls it for a value.
    bool givesValue = false;
    /// Whether the program mentions it other than to call it.
    bool isHandedOut = false;
    std::vector<uint32_t> callees;
    std::optional<uint32_t> firstMethod = std::nullopt;
    std::vector<uint32_t> preparers = {};
    /// The globals that it does more with than to read them.
    std::vector<uint32_t> writtenGlobals;

    auto fields() {
      return std::tie(linkName, isDefined, isKernel, hasLaunch, takesSizes, givesValue, isHandedOut,
                      callees, firstMethod, preparers, writtenGlobals);
    }
  };

  /// As in the program.
  std::vector<Entry> entries;

  llvm::BitVector select(llvm::function_ref<bool(const Entry &)> isWanted) const;
  /// A set of entries together with all that call them, or that they call, directly or not.
  llvm::BitVector withCallers(llvm::BitVector set) const;
  llvm::BitVector withCallees(llvm::BitVector set) const;
  /// The functions that pick among dozens of other files' procedures, with their callers. What one
  /// of those does has no bearing on the next.
  llvm::BitVector dispatchers() const;

  auto fields() { return std::tie(entries); }
};

CallGraph callGraphOf(const Program &program);

/// Only then can a caller in another file tell more of a launcher than "a parameter".
bool takesSizes(const Function &function);

} // namespace indexlint::link
