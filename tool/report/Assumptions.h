#pragma once

#include "checks/model/result/Finding.h"

#include <optional>
#include <string>

namespace indexlint::report {

/// The finding's doubts as one sentence, if it has any.
std::optional<std::string> assumptionsOf(const Finding &finding);

} // namespace indexlint::report
