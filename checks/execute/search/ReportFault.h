#pragma once

#include "checks/execute/ProgramRun.h"

namespace indexlint::execute {

/// The name of the rule that speaks of it.
llvm::StringRef ruleOf(const ProgramRun::Seen &seen);
Doubts doubtsOf(const ProgramRun::Seen &seen);
/// All of a finding but its replay.
Finding reportFault(const ProgramRun::Seen &seen, llvm::ArrayRef<std::string> files);

} // namespace indexlint::execute
