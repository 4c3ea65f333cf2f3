#pragma once

#include "checks/execute/ProgramRun.h"

// From a run to a `Replay`, which the runtime mode can make again.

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

} // namespace indexlint::execute
