#pragma once

#include "checks/execute/ProgramRun.h"

namespace indexlint::execute {

inline constexpr llvm::StringRef kStreamRace = "stream-race";

/// `buffer` is the one that both touch, and `doubts` are the run's.
Finding reportStreamRace(const StreamRace &race, const Allocation &buffer, Doubts doubts,
                         llvm::ArrayRef<std::string> files);

} // namespace indexlint::execute
