#pragma once

#include "tool/report/Report.h"

#include <cstdint>

namespace indexlint {

enum class ExitStatus : uint8_t { Clean = 0, Findings = 1, Trouble = 2 };

/// Trouble outranks findings, so that a gate which tolerates status 1 still sees it.
ExitStatus exitStatusOf(const Report &report, bool isStrict);

} // namespace indexlint
