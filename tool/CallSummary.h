#pragma once

#include "checks/model/Program.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace indexlint {

/// Which of a program's functions mention which: enough to tell what other files it needs.
struct CallSummary {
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
    std::vector<uint32_t> callees;

    auto fields() {
      return std::tie(linkName, isDefined, isKernel, hasLaunch, takesSizes, givesValue, callees);
    }
  };

  /// As in the program.
  std::vector<Entry> entries;

  llvm::BitVector select(llvm::function_ref<bool(const Entry &)> isWanted) const;
  /// A set of entries together with all that call them, or that they call, directly or not.
  llvm::BitVector withCallers(llvm::BitVector set) const;
  llvm::BitVector withCallees(llvm::BitVector set) const;

  auto fields() { return std::tie(entries); }
};

CallSummary summariseCalls(const Program &program);

} // namespace indexlint
