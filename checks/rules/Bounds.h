#pragma once

#include "checks/prover/Prover.h"
#include "checks/rules/CheckLaunch.h"

#include <map>
#include <optional>
#include <vector>

namespace indexlint {

class Inspection;

enum class OverrunCause : uint8_t { MissingGuard, WrongGuard, Other };

struct Overrun {
  const Access *access = nullptr;
  Question question;
  Witness witness;
  Severity severity = Severity::Note;
  OverrunCause cause = OverrunCause::Other;
  bool isBeforeStart = false;
  /// The extent that stood in for the size of the buffer.
  std::optional<Expr> inferredExtent;
  /// The last condition on the way that was meant to keep the index in bounds.
  std::optional<Expr> guard;
};

/// The bounds question, asked of every access of a launch.
struct Bounds {
  std::map<SourceRange, BoundsVerdict> verdicts;
  /// Overruns that share a cause; the first of each speaks for the rest.
  std::vector<std::vector<Overrun>> causes;
};

Bounds checkBounds(Inspection &inspection);

/// Reports the overruns with this cause, and lets `advise` add the rule's help.
void reportOverruns(Inspection &inspection, OverrunCause cause,
                    llvm::function_ref<void(Finding &, const Overrun &)> advise);

} // namespace indexlint
