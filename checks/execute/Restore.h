#pragma once

#include "checks/execute/machine/Machine.h"

namespace indexlint::execute {

/// Makes the replay's buffers, whose regions go to `regions`, and gives its launch. Those of
/// unknown size are open.
Grid restoreLaunch(Machine &machine, link::Routine kernel, const Replay &replay,
                   std::vector<RegionId> &regions);

} // namespace indexlint::execute
