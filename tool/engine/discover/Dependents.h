#pragma once

#include "tool/engine/discover/Neighbours.h"
#include "tool/engine/discover/UnitPool.h"

#include <set>
#include <string>

namespace indexlint::engine {

/// The sources, by their names in reports, whose analysis sees one of `sources`, those included. It
/// follows calls outwards from them, and so lowers few other files.
std::set<std::string> findDependents(const std::set<std::string> &sources, const Inputs &inputs,
                                     SourceIndex &index, LowerUnits lower);

} // namespace indexlint::engine
