#pragma once

#include "checks/rules/RuleTable.h"

namespace indexlint::outcome {

/// Reported like a rule, but it judges comments, not launches, and so is not in the rule table.
inline constexpr RuleInfo kUnusedNolint{"unused-nolint", RuleGroup::Default,
                                        "a suppression comment has nothing to suppress",
                                        R"(# unused-nolint

A suppression comment names a rule that has no finding where the comment applies.

Such a comment would hide the next bug in that place. It is reported only under
`--report-unused-nolint`.

Fix: remove the rule's name, or the comment if that is its only name.
)"};

} // namespace indexlint::outcome
