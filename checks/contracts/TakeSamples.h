#pragma once

#include "checks/contracts/Samples.h"
#include "checks/model/symbolic/Entry.h"

namespace indexlint::contracts {

/// Calls the entry point at small awkward sizes, at the limits that it states, at 0 and at sizes as
/// large as a GPU holds, and keeps the calls that it handles.
EntrySamples takeSamples(const Entry &entry, const std::string &file, int64_t &workLeft);

} // namespace indexlint::contracts
