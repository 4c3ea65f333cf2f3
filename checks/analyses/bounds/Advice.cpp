#include "checks/analyses/bounds/Advice.h"

#include "checks/analyses/bounds/SafeGuards.h"
#include "checks/analyses/bounds/SpellSize.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace indexlint::analyses {
namespace {

/// A variable of the kernel that should stay below one of its arguments.
struct Bound {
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

/// One for each axis that is rounded up from an argument.
std::vector<Bound> guardsByAxis(Inspection &inspection, const Access &access, Depth depth) {
  const Launch &launch = inspection.launch;
  std::vector<Bound> guards;
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    const Expr along = launch.blockIdx[axis] * launch.block[axis] + launch.threadIdx[axis];
    const std::optional<Expr> position = positionVariable(access.offset, depth, [&](Expr node) {
      return node.has(Traits::blockIdx(axis)) && inspection.prover.areEqual(node, along);
    });
    for (const Rounding &rounding : inspection.roundings(axis)) {
      const Argument *extent = argumentFor(launch, rounding.extent, [&](Expr value) {
        return inspection.prover.areEqual(rounding.extent, value);
      });
      if (position && extent != nullptr && rounding.roundsUp) {
        guards.push_back({*position, extent});
        break;
      }
    }
  }
  return guards;
}

/// The first thread to overrun is at the extent, which an argument that sizes the buffer may name.
std::vector<Bound> guardsByWitness(const Launch &launch, const Overrun &overrun, Depth depth) {
  const auto positionAt = [&](Expr value) {
    const std::optional<Int> extent = overrun.witness.valueOf(value);
    return positionVariable(overrun.access->offset, depth, [&](Expr node) {
      return extent && overrun.witness.valueOf(node) == extent;
    });
  };
  const std::optional<Expr> size =
      overrun.inferredExtent ? overrun.inferredExtent : launch.bufferOf(*overrun.access).bytes;
  const Argument *extent =
      size ? argumentFor(launch, *size, [&](Expr value) { return positionAt(value).has_value(); })
           : nullptr;
  if (extent == nullptr)
    return {};
  return {{*positionAt(extent->contents.begin()->second.value), extent}};
}

void offer(Inspection &inspection, Finding &finding, const Overrun &overrun,
           llvm::ArrayRef<Bound> guards, bool mayLeave) {
  const Launch &launch = inspection.launch;
  std::vector<SourceRange> places;
  std::vector<Remedy::Bound> bounds;
  std::vector<Expr> conditions;
  std::vector<std::string> tests;
  for (const Bound &guard : guards) {
    places.push_back(guard.position.place());
    bounds.push_back({guard.position.name().str(), guard.extent->name});
    conditions.push_back(guard.position < guard.extent->contents.begin()->second.value);
    tests.push_back(text("{0} >= {1}", guard.position.name(), guard.extent->name));
  }
  if (guards.empty())
    return;
  std::vector<SourceRange> obstacles = writesAtStake(inspection, overrun, conditions);
  if (mayLeave && obstacles.empty() && !finding.help && !launch.lastSync)
    inspection.help(finding, std::ranges::max(places),
                    text("add 'if ({0}) return;'", llvm::join(tests, " || ")));
  // What an idle thread hands to the others is the author's choice.
  for (const Access &access : launch.accesses)
    if (!mayLeave && access.kind != AccessKind::Read &&
        launch.bufferOf(access).space != MemorySpace::Global)
      obstacles.push_back(access.range);
  inspection.remedy(finding, mayLeave ? Remedy::Kind::InsertGuard : Remedy::Kind::EncloseWrites,
                    places, std::move(bounds), obstacles);
}

/// A number that the host holds in a variable goes by that variable's name.
std::optional<std::string> spell(const Launch &launch, Expr value) {
  std::optional<Expr> named = outermostNamed(value);
  while (named && named->id() > launch.threadIdx[0].id())
    named = outermostNamed(named->operand(0));
  return named && launch.launcher != nullptr && named->place().file == launch.range.file &&
                 named->place().line >= launch.launcher->range.line &&
                 named->place().line <= launch.range.line
             ? named->name().str()
             : spellInLauncher(launch, value);
}

} // namespace

void adviseGuard(Inspection &inspection, Finding &finding, const Overrun &overrun) {
  // An early return would starve a barrier or a shuffle.
  const Launch &launch = inspection.launch;
  const Access &access = *overrun.access;
  const bool isAfterSyncs =
      std::cmp_greater_equal(&access - launch.accesses.data(), launch.lastSync.value_or(0)) &&
      !access.phase[Scope::Warp].has(SymbolKind::Counter);
  if (!launch.runsUnseenCode) {
    for (const Depth depth : {Depth::Innermost, Depth::Outermost}) {
      offer(inspection, finding, overrun, guardsByAxis(inspection, access, depth), isAfterSyncs);
      offer(inspection, finding, overrun, guardsByWitness(launch, overrun, depth), isAfterSyncs);
    }
  }
  if (!finding.help)
    inspection.help(finding, overrun.access->range,
                    "compare the index with the number of elements before this access");
}

std::string adviceOnGrid(const Launch &launch, unsigned axis, Expr extent, Expr perBlock) {
  const std::optional<std::string> count = spell(launch, extent);
  const std::optional<std::string> each = spellInLauncher(launch, perBlock);
  const std::optional<std::string> spare = spellInLauncher(launch, perBlock - 1);
  if (!count || !each || !spare)
    return text("make grid.{0} the guard's limit divided by the block's share, rounding up",
                kAxisNames[axis]);
  if (*each == "1")
    return text("make grid.{0} '{1}'", kAxisNames[axis], *count);
  return text(each->find(' ') == std::string::npos ? "make grid.{0} '({1} + {2}) / {3}'"
                                                   : "make grid.{0} '({1} + {2}) / ({3})'",
              kAxisNames[axis], *count, *spare, *each);
}

void adviseSmallerGrid(Inspection &inspection, Finding &finding, const Overrun &overrun) {
  const Launch &launch = inspection.launch;
  Statements &said = inspection.statements();
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    const std::optional<Expr> perThread =
        said.strideOf(overrun.access->offset, launch.threadIdx[axis]);
    const std::optional<Expr> perBlock =
        said.strideOf(overrun.access->offset, launch.blockIdx[axis]);
    if (!perThread || !perBlock || said.polynomial(*perThread).isZero() ||
        !said.areSame(*perThread * launch.block[axis], *perBlock))
      continue;
    for (const Rounding &rounding : inspection.roundings(axis))
      if (overrun.witness[rounding.condition && rounding.perBlock < launch.block[axis]] != 0)
        return inspection.help(
            finding, launch.gridRange,
            text("the grid is made for blocks of {0}, but they have {1}; {2}, and guard the last",
                 overrun.witness[rounding.perBlock], overrun.witness[launch.block[axis]],
                 adviceOnGrid(launch, axis, rounding.extent, launch.block[axis])));
  }
}

} // namespace indexlint::analyses
