#pragma once

#include "checks/frontend/build/Compilation.h"
#include "runtime-verify/record/Format.h"

#include "llvm/Support/Error.h"

namespace indexlint::record {

struct RecordOptions {
  std::string folder;
  std::vector<std::string> command;
  Budget budget;
};

/// Runs the command with the recorder in each of its processes, and gives its exit status as a
/// shell would. Fails before it runs anything if no launch could be recorded.
llvm::Expected<int> recordCommand(const RecordOptions &options,
                                  const std::optional<frontend::Toolkit> &toolkit);

} // namespace indexlint::record
