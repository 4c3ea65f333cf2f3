#pragma once

#include "checks/link/CallGraph.h"

namespace indexlint::link {

/// The functions that write one global, themselves or through calls, by their indices.
struct GlobalWriters {
  /// Empty if there are none.
  llvm::BitVector all;
  /// Those that may be run through a pointer or by a library, and those that other files may call.
  std::vector<uint32_t> indirect;
  std::vector<uint32_t> exported;
  /// Whether any runs before `main`.
  bool runAtStartUp = false;

  bool includes(size_t function) const { return !all.empty() && all.test(function); }
};

/// One for each of the program's globals.
std::vector<GlobalWriters> findGlobalWriters(const Program &program, const CallGraph &calls);

} // namespace indexlint::link
