#pragma once

#include "checks/frontend/Parse.h"
#include "checks/frontend/build/Reading.h"
#include "checks/frontend/parse/Dependencies.h"
#include "checks/link/Outline.h"
#include "checks/support/bytes/Digest.h"

#include "llvm/Support/Error.h"

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace indexlint::engine {

/// What parsing and lowering make of a file.
struct LoweredFile {
  frontend::ParseOutcome outcome;
  /// What was chosen beyond the file's flags.
  frontend::Reading reading;
  link::Outline outline;
  bool hasKernelsOrLaunches = false;
  bool hasWholeFunction = false;

  /// The program's table of files is kept apart, so that they can be renamed without unpacking it.
  std::vector<std::string> files;
  /// Compressed: every worker starts as a copy of the process that holds all of them.
  std::string packedProgram;
  uint64_t unpackedBytes = 0;

  Program unpack() const;
  /// Of all that an analysis can see of the file.
  support::Digest digest() const {
    return support::digestOfAll(outline, files, support::digestOf(packedProgram));
  }

  auto fields() {
    return std::tie(outcome, reading, outline, hasKernelsOrLaunches, hasWholeFunction, files,
                    packedProgram, unpackedBytes);
  }
};

llvm::Expected<LoweredFile> lowerFile(frontend::Compilation compilation,
                                      frontend::Dependencies &dependencies);

} // namespace indexlint::engine
