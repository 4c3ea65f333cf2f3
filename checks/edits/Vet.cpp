#include "checks/edits/Vet.h"

#include "checks/edits/ChangedShapes.h"
#include "checks/edits/ChangedTests.h"
#include "checks/edits/Switches.h"
#include "checks/edits/Widening.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::edits {
namespace {

ExprSet nodesAt(const EditedLaunch &edited, const EditMark &mark, llvm::ArrayRef<Expr> values) {
  ExprSet nodes;
  walk(values, [&](Expr node) {
    if (edited.covers(mark, node.place()))
      nodes.insert(node);
    return true;
  });
  return nodes;
}

/// Nothing if the edit does not bear on the launch.
std::optional<bool> isHarmless(EditedLaunch &edited, const EditMark &mark) {
  const Launch &launch = edited.launch;
  std::optional<bool> verdict;
  const auto add = [&](bool holds) { verdict = verdict.value_or(true) && holds; };
  switch (mark.kind) {
  case EditMark::Kind::Guard:
  case EditMark::Kind::Strictness:
    break;
  case EditMark::Kind::Barrier:
    for (const Barrier &barrier : launch.barriers)
      if (edited.covers(mark, barrier.range))
        add(llvm::none_of(barrier.path, [](Expr test) {
          return test.influences().hasAny(Traits::of(SymbolKind::ThreadIdx));
        }));
    break;
  case EditMark::Kind::Swap:
    if (edited.covers(mark, launch.gridRange))
      add(toleratesSwap(edited));
    break;
  case EditMark::Kind::RoundUp:
    for (unsigned axis = 0; axis < kAxes; ++axis)
      if (!nodesAt(edited, mark, launch.grid[axis]).empty())
        add(toleratesMoreBlocks(edited, axis));
    break;
  case EditMark::Kind::Widen:
  case EditMark::Kind::Retype:
    ExprSet widened = nodesAt(edited, mark, edited.allValues());
    widened.remove_if(
        [](Expr node) { return !node.type().isInteger() || node.type().bits != kInt64.bits; });
    if (!widened.empty())
      add(staysWide(edited, widened, mark.kind == EditMark::Kind::Retype));
    break;
  }
  return verdict;
}

} // namespace

std::map<uint32_t, bool> vet(const Launch &launch, llvm::ArrayRef<std::string> files,
                             llvm::ArrayRef<EditMark> marks, prover::Solver &solver) {
  std::map<uint32_t, bool> verdicts;
  if (launch.is(LaunchKind::Copy))
    return verdicts;
  EditedLaunch edited(launch, files, solver);
  walk(edited.allValues(), [&](Expr node) {
    if (const std::optional<uint32_t> fix = fixSwitchedBy(node))
      verdicts[*fix] = true;
    return node.influences().hasAny(Traits::of(SymbolKind::Opaque));
  });
  if (!verdicts.empty() && (launch.isTruncated || launch.runsUnseenCode ||
                            launch.launchesChildren || !keepsValidWork(edited)))
    for (bool &verdict : llvm::make_second_range(verdicts))
      verdict = false;
  for (const EditMark &mark : marks)
    if (const std::optional<bool> verdict = isHarmless(edited, mark))
      verdicts.try_emplace(mark.fix, true).first->second &= *verdict;
  return verdicts;
}

} // namespace indexlint::edits
