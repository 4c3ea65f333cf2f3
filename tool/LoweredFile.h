#pragma once

#include "checks/evaluate/Outline.h"
#include "checks/frontend/Digest.h"
#include "checks/frontend/Parse.h"
#include "tool/CallSummary.h"

#include "llvm/Support/Error.h"

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace indexlint {

/// What parsing and lowering make of a file.
struct LoweredFile {
  ParseOutcome outcome;
  Outline outline;
  CallSummary calls;
  bool hasKernelsOrLaunches = false;
  bool hasWholeFunction = false;

  /// The program's table of files is kept apart, so that they can be renamed without unpacking it.
  std::vector<std::string> files;
  /// Compressed: every worker starts as a copy of the process that holds all of them.
  std::string packedProgram;
  uint64_t unpackedBytes = 0;

  Program unpack() const;
  /// Of all that an analysis can see of the file.
  Digest digest() const { return digestOfAll(outline, files, digestOf(packedProgram)); }

  auto fields() {
    return std::tie(outcome, outline, calls, hasKernelsOrLaunches, hasWholeFunction, files,
                    packedProgram, unpackedBytes);
  }
};

llvm::Expected<LoweredFile> lowerFile(const Compilation &compilation, Dependencies &dependencies);

} // namespace indexlint
