#include "checks/analyses/bounds/ReportOverruns.h"
#include "checks/rules/Rules.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace indexlint::rules {
namespace {

/// A variable of the kernel that should stay below one of its arguments.
struct Guard {
  Expr position;
  const Argument *extent;
};

/// A position may pass through several variables, of which only some are the kernel's own.
enum class Depth : uint8_t { Outermost, Innermost };

/// A variable in the index that holds a thread's position and is the one wanted.
std::optional<Expr> positionVariable(Expr index, Depth depth,
                                     llvm::function_ref<bool(Expr)> isWanted) {
  std::optional<Expr> found;
  walk(index, [&](Expr node) {
    if ((!found || depth == Depth::Innermost) && node.is(ExprKind::Named) &&
        node.has(SymbolKind::ThreadIdx) && isWanted(node))
      found = node;
    return node.has(Traits::coordinates()) && !node.is(ExprKind::Symbol);
  });
  return found;
}

std::optional<Expr> valueOf(const Argument &argument) {
  if (argument.contents.size() != 1 || !argument.contents.begin()->second.type.isInteger())
    return std::nullopt;
  return argument.contents.begin()->second.value;
}

/// One for each axis that is rounded up from an argument.
std::vector<Guard> guardsByAxis(Inspection &inspection, const Access &access, Depth depth) {
  const Launch &launch = inspection.launch;
  std::vector<Guard> guards;
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    const Expr along = launch.blockIdx[axis] * launch.block[axis] + launch.threadIdx[axis];
    const std::optional<Expr> position = positionVariable(access.offset, depth, [&](Expr node) {
      return node.has(Traits::blockIdx(axis)) && inspection.prover.areEqual(node, along);
    });
    const auto extent = llvm::find_if(launch.arguments, [&](const Argument &argument) {
      const std::optional<Expr> value = valueOf(argument);
      return value &&
             llvm::any_of(inspection.roundings(axis), [&](const analyses::Rounding &rounding) {
               return rounding.roundsUp && inspection.prover.areEqual(rounding.extent, *value);
             });
    });
    if (position && extent != launch.arguments.end())
      guards.push_back({*position, &*extent});
  }
  return guards;
}

/// The first thread to overrun is at the extent, so an argument of that value is its name.
std::vector<Guard> guardsByWitness(const Launch &launch, const analyses::Overrun &overrun,
                                   Depth depth) {
  for (const Argument &argument : launch.arguments) {
    const std::optional<Expr> value = valueOf(argument);
    const std::optional<Int> extent = value ? overrun.witness.valueOf(*value) : std::nullopt;
    const auto isAtExtent = [&](Expr node) {
      return extent && overrun.witness.valueOf(node) == extent;
    };
    if (const std::optional<Expr> position =
            positionVariable(overrun.access->offset, depth, isAtExtent))
      return {{*position, &argument}};
  }
  return {};
}

void offer(const Inspection &inspection, Finding &finding, llvm::ArrayRef<Guard> guards) {
  std::vector<SourceRange> places;
  std::vector<Remedy::Bound> bounds;
  std::vector<std::string> tests;
  for (const Guard &guard : guards) {
    places.push_back(guard.position.place());
    bounds.push_back({guard.position.name().str(), guard.extent->name});
    tests.push_back(text("{0} >= {1}", guard.position.name(), guard.extent->name));
  }
  inspection.remedy(finding, Remedy::Kind::InsertGuard, places, std::move(bounds));
  if (!guards.empty() && !finding.help && !inspection.launch.lastMeeting)
    inspection.help(finding, std::ranges::max(places),
                    text("add 'if ({0}) return;'", llvm::join(tests, " || ")));
}

void advise(Inspection &inspection, Finding &finding, const analyses::Overrun &overrun) {
  // An early return would starve a barrier or a shuffle.
  const Launch &launch = inspection.launch;
  const Access &access = *overrun.access;
  const bool isAfterMeetings =
      std::cmp_greater_equal(&access - launch.accesses.data(), launch.lastMeeting.value_or(0)) &&
      !access.phase[Scope::Warp].has(SymbolKind::Counter);
  if (isAfterMeetings && !launch.runsUnseenCode) {
    for (const Depth depth : {Depth::Innermost, Depth::Outermost}) {
      offer(inspection, finding, guardsByAxis(inspection, access, depth));
      offer(inspection, finding, guardsByWitness(launch, overrun, depth));
    }
  }
  if (!finding.help)
    inspection.help(finding, overrun.access->range,
                    "compare the index with the number of elements before this access");
}

} // namespace

void checkMissingGuard(Inspection &inspection) {
  analyses::reportOverruns(inspection, analyses::OverrunCause::MissingGuard,
                           [&](Finding &finding, const analyses::Overrun &overrun) {
                             advise(inspection, finding, overrun);
                           });
}

} // namespace indexlint::rules
