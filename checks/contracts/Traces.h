#pragma once

#include "checks/contracts/Narrowing.h"
#include "checks/execute/code/Compile.h"

// The gate's second way to compare: both revisions are run on a few small calls.

namespace indexlint::contracts {

void takeTraces(const Entry &entry, execute::CodeTable &table, EntrySamples &taken);

/// Its `shortfall` is empty.
EntryVerdict compareTraces(const Entry &entry, const EntrySamples &before, bool isHostSame,
                           execute::CodeTable &table, prover::Solver &solver);

} // namespace indexlint::contracts
