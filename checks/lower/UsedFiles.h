#pragma once

#include "checks/lower/UnitLowering.h"

namespace indexlint::lower {

/// Finds the project's files that a declaration's meaning rests on. A `Program` has no trace of a
/// macro or a type, and the functions that it calls have lists of their own.
class UsedFiles {
public:
  explicit UsedFiles(UnitLowering &unit) : unit(unit) {}

  /// Sorted.
  std::vector<uint32_t> of(const clang::Decl &declaration);

private:
  class Visitor;

  UnitLowering &unit;
  llvm::DenseMap<const clang::Decl *, std::vector<uint32_t>> known;
};

} // namespace indexlint::lower
