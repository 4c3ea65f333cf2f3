#pragma once

#include "checks/model/result/Census.h"
#include "tool/gate/history/BaseRevision.h"
#include "tool/gate/spots/Fingerprint.h"

namespace indexlint::gate {

/// Those of the occurrences' spots that the base revision had too: by their text, or else because
/// their witnesses go wrong there in the same way.
llvm::Expected<std::set<Spot>> findOldSpots(const BaseRevision &base, const engine::Engine &engine,
                                            llvm::ArrayRef<Occurrence> occurrences,
                                            CodeIndexes &tokens, std::vector<Problem> &problems);

} // namespace indexlint::gate
