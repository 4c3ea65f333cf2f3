#pragma once

#include "checks/frontend/build/Compilation.h"
#include "checks/frontend/text/Conditions.h"

namespace indexlint::frontend {

/// What was chosen, for want of a build's flags, so that a file's kernels are kept and parse.
struct Reading {
  /// As NAME=VALUE.
  std::vector<std::string> macros;
  std::optional<Architecture> architecture;
  bool isCxx20 = false;

  bool isEmpty() const { return macros.empty() && !architecture && !isCxx20; }
  void append(const Reading &more);
  void applyTo(Compilation &compilation) const;
  /// As options of this program.
  std::string describe() const;

  auto fields() { return std::tie(macros, architecture, isCxx20); }
};

/// The least that makes a condition hold, beyond the macros that are known. Flags of the build or
/// the user are left as they are. Nothing if that is not enough.
std::optional<Reading> readingThatKeeps(llvm::StringRef condition, MacroTable known,
                                        const Compilation &compilation);

} // namespace indexlint::frontend
