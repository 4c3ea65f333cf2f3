#pragma once

#include "tool/outcome/Report.h"

#include <cstdint>
#include <optional>

namespace indexlint::cli {

enum class ExitStatus : uint8_t { Clean = 0, Findings = 1, Trouble = 2 };

/// Trouble outranks findings, so that a gate which tolerates status 1 still sees it. Findings fail
/// from `failLevel` up, and never if there is none.
ExitStatus exitStatusOf(const outcome::Report &report, bool isStrict,
                        std::optional<Severity> failLevel = Severity::Warning);

} // namespace indexlint::cli
