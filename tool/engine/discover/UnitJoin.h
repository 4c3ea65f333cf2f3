#pragma once

#include "tool/engine/discover/Neighbours.h"
#include "tool/engine/discover/UnitPool.h"

namespace indexlint::engine {

/// From a unit to its definers, to theirs, and to theirs. Callers are followed to the last.
constexpr int kRoundsOfDefiners = 3;

/// Fills in `joined` for each unit that needs analysis, and lowers the files that this adds: those
/// that call its launchers or launch its kernels, and those that define what they all use on the
/// way. The choice depends only on the unit and its repository, not on the other units.
void joinUnits(UnitPool &pool, Neighbours &neighbours);

} // namespace indexlint::engine
