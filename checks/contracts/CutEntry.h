#pragma once

#include "checks/model/symbolic/Entry.h"

namespace indexlint::contracts {

/// The entry point with its launches cut out of it, so that what its host leaves unknown is a size
/// that both revisions can be given.
/// With `isHostSame`, so is a count of blocks that the kernel is not told of.
Entry cutOut(Entry entry, bool isHostSame = false);

} // namespace indexlint::contracts
