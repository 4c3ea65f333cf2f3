#pragma once

#include "checks/execute/ProgramRun.h"

// Between a machine's memory and a `Replay`, in both directions.

namespace indexlint::execute {

/// The launch as it stands before it runs, with the data that it will choose. `regions` gets the
/// region of each of its buffers.
Replay captureLaunch(Machine &machine, const ProgramRun::Made &made,
                     llvm::ArrayRef<ChosenElement> chosen, std::vector<RegionId> &regions);

/// In these two, `regions` has the region of each of the replay's buffers.
void addChosenData(llvm::ArrayRef<ChosenElement> chosen, llvm::ArrayRef<RegionId> regions,
                   Replay &replay);
/// Has the replay expect the fault.
void aimAt(const Fault &fault, llvm::ArrayRef<RegionId> regions, llvm::ArrayRef<std::string> files,
           Replay &replay);

/// Makes the replay's buffers, whose regions go to `regions`, and gives its launch. Those of
/// unknown size are open.
Grid restoreLaunch(Machine &machine, link::Routine kernel, const Replay &replay,
                   std::vector<RegionId> &regions);

} // namespace indexlint::execute
