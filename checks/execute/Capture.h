#pragma once

#include "checks/execute/ProgramRun.h"

// Between a machine's memory and a `Replay`, in both directions.

namespace indexlint::execute {

/// The launch as it stands before it runs. `regions` gets the region of each of its buffers.
Replay captureLaunch(Machine &machine, const ProgramRun::Made &made,
                     std::vector<RegionId> &regions);

/// Makes the replay's buffers, in their order, and gives its launch. Bytes that it leaves open are
/// unknown.
Grid restoreLaunch(Machine &machine, link::Routine kernel, const Replay &replay);

} // namespace indexlint::execute
