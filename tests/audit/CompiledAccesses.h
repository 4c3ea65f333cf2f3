#pragma once

#include "checks/model/result/Place.h"

#include <set>
#include <vector>

namespace llvm {
class Function;
} // namespace llvm

namespace indexlint {

/// The line of an instruction, and then those of the calls that lead to it.
using CallChain = std::vector<Place>;

/// Where a kernel's IR touches memory outside the thread. Inlines all that it calls.
std::set<CallChain> accessesIn(llvm::Function &kernel);

} // namespace indexlint
