#pragma once

#include "checks/link/Linker.h"
#include "checks/model/symbolic/Entry.h"
#include "checks/support/bytes/Digest.h"

namespace indexlint::contracts {

/// The same in both revisions if the kernel's code is, and its grid, block and arguments are made
/// from the call in the same way. Absent if some of that code has errors.
std::optional<support::Digest> digestOf(const Entry &entry, const Launch &launch,
                                        link::Linker &linker);

} // namespace indexlint::contracts
