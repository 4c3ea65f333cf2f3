#pragma once

#include "checks/model/result/Finding.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <string>
#include <vector>

namespace indexlint::gate {

/// A finding at one launch, before those that share its cause are merged with it.
struct Occurrence {
  Finding finding;
  /// The file whose analysis made it.
  std::string unit;
};

/// Takes the accepted ones out of each occurrence's faulty places. An occurrence goes when it has
/// none left, and moves to the next when it loses its own, so that one bug never hides another.
void dropAccepted(std::vector<Occurrence> &occurrences,
                  llvm::function_ref<bool(const Finding &, const Place &)> isAccepted);

} // namespace indexlint::gate
