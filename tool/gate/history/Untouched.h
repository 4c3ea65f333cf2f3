#pragma once

#include "tool/engine/Engine.h"
#include "tool/gate/history/BaseRevision.h"

#include <set>
#include <string>

namespace indexlint::gate {

/// The inputs whose analysis sees no file that differs from a base, and so can find nothing new.
/// None if a changed file may be read in a way that the sources' text does not show.
std::set<std::string> findUntouched(llvm::ArrayRef<BaseRevision> bases, engine::Engine &engine,
                                    const Selection &selection);

} // namespace indexlint::gate
