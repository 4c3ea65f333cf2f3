#pragma once

#include "checks/execute/code/Bytecode.h"

#include <deque>
#include <functional>

namespace indexlint::execute {

/// Numbers the functions and the globals that runs meet, and compiles each function when it is
/// first called.
class CodeTable {
public:
  struct GlobalPlace {
    size_t unit;
    uint32_t index;
  };

  /// `leadsToLaunch` tells the functions that a run of the host should make its way to.
  explicit CodeTable(link::Linker &linker,
                     std::function<bool(const Function &)> leadsToLaunch = nullptr)
      : linker(linker), leadsToLaunch(std::move(leadsToLaunch)) {}

  Word pointerTo(link::Routine routine);
  /// Null unless the word is the address of a function.
  const link::Routine *routineAt(Word pointer) const;
  /// For the address of one that is defined.
  Bytecode &codeAt(Word pointer);
  uint32_t numberOf(GlobalPlace global);

  link::Linker &linker;
  const std::function<bool(const Function &)> leadsToLaunch;
  std::vector<GlobalPlace> globals;

private:
  std::deque<Bytecode> codes;
  llvm::DenseMap<const Function *, uint32_t> functionNumbers;
  llvm::DenseMap<const Global *, uint32_t> globalNumbers;
};

} // namespace indexlint::execute
