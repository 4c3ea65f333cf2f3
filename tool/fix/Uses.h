#pragma once

#include "tool/fix/Proposals.h"
#include "tool/fix/Vetting.h"

namespace indexlint::fix {

/// Whether the edited code has no use but those that the vetting saw. This goes by the text, so
/// that a use on the host, in another configuration or in an unused template counts too.
bool hasNoOtherUse(const Mark &mark, const Vetting &vetting, const Patch &patch, Sources &sources);

} // namespace indexlint::fix
