#pragma once

#include "checks/model/symbolic/Entry.h"

namespace indexlint::contracts {

/// The entry point with its launches cut out of it, so that what its host leaves unknown is a size
/// that both revisions can be given.
/// With `isHostSame`, so is a count of blocks that the kernel is not told of.
Entry cutOut(Entry entry, bool isHostSame = false);

/// Without the tests of sizes that no launch is made from. Where those are too tangled to pass, the
/// launches can still be compared, as if one call made them all.
Entry withOwnTests(Entry entry);

} // namespace indexlint::contracts
