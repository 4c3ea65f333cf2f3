#pragma once

#include "checks/model/program/Program.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <map>

namespace indexlint::record {

/// What the sources said of a recorded kernel when it was recorded.
struct SealedKernel {
  /// One for each kernel of the sources that it may have been.
  std::vector<Signature> signatures;
  /// Whether another instantiation differed from it only in the text of a lambda.
  bool hadTwin = false;
};

/// What `--record` adds when its command has ended.
struct Seal {
  /// The lines of the journal after its first.
  uint64_t events = 0;
  /// By the names in the journal.
  std::map<std::string, SealedKernel> kernels;
};

llvm::Expected<Seal> parseSeal(llvm::StringRef text);
llvm::Error writeSeal(const Seal &seal, llvm::StringRef folder);

} // namespace indexlint::record
