#pragma once

#include "tool/fix/Trials.h"
#include "tool/fix/Vetting.h"
#include "tool/fix/edits/Replacement.h"
#include "tool/outcome/Report.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

#include <cstddef>
#include <string>
#include <vector>

namespace indexlint::fix {

struct ContentChange {
  std::string before;
  Replacements replacements;
};

/// A file with every fix made.
struct FixedFile {
  std::string path;
  /// Decoded.
  ContentChange text;
  /// In the file's own encoding.
  ContentChange bytes;
  /// The findings that the change to this file helps to cure, as indices into the report's.
  std::vector<size_t> findings;
};

/// Gives a `fix` to each finding for which analysing the fixed text shows it gone, no new finding
/// and no less understood, and the edits harmless at every use. The fixes hold one by one and all
/// together. Writes nothing.
llvm::Expected<std::vector<FixedFile>> findFixes(outcome::Report &report, Relint relint, Vet vet);

struct FixOutcome {
  size_t findings = 0;
  size_t files = 0;
  /// An error for each file that could not be replaced or has changed since it was read.
  std::vector<Problem> problems;
};

/// Replaces each file atomically. A fix that spans files is made in all of them or in none.
FixOutcome applyFixes(llvm::ArrayRef<FixedFile> files);

/// Prints a patch for `git apply` or `patch -p1`. A terminal gets printable text instead.
void writeDiff(llvm::ArrayRef<FixedFile> files, llvm::raw_ostream &out);

} // namespace indexlint::fix
