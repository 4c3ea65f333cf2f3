#pragma once

#include "checks/model/symbolic/Entry.h"

namespace indexlint::contracts {

/// The entry point with its launches cut out of it, so that what its host leaves unknown is a size
/// that both revisions can be given.
Entry cutOut(Entry entry);

} // namespace indexlint::contracts
