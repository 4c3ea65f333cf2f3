#include "checks/analyses/bounds/Hardening.h"

#include "checks/analyses/bounds/Reaches.h"
#include "checks/model/symbolic/ExprPool.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::analyses {
namespace {

/// Lower bounds on the memory that the launch needs.
std::vector<Expr> demandsOf(const Launch &launch) {
  Reaches reaches(launch);
  // Each block is taken to have at least a word of its own.
  std::vector<Expr> demands{launch.grid.volume() * kInt32.bytes()};
  for (const Access &access : launch.accesses) {
    const Buffer &buffer = launch.bufferOf(access);
    if (buffer.space != MemorySpace::Global)
      continue;
    if (buffer.bytes)
      demands.push_back(*buffer.bytes);
    else if (const std::optional<Reach> reach = reaches.of(access))
      demands.push_back(reach->end);
  }
  return demands;
}

/// The sizes that it is computed from, without those that only go into an opaque choice.
ExprSet decidingSizesOf(Expr value) {
  ExprSet sizes;
  walkInPart(value, [&](Expr node, std::vector<Expr> &branches) {
    if (node.is(ExprKind::Symbol) && node.has(Traits::sizes()))
      sizes.insert(node);
    const bool isOpaqueChoice =
        node.is(ExprKind::Select) && node.operand(0).has(SymbolKind::Opaque);
    if (isOpaqueChoice)
      llvm::append_range(branches, node.operands().drop_front());
    return !isOpaqueChoice && !node.is(ExprKind::Symbol);
  });
  return sizes;
}

/// Among dozens of sizes a search loses its way, so one size of an ordinary run is made large.
std::optional<prover::Witness> byGrowingOneSize(Inspection &inspection, prover::Question question) {
  const std::optional<prover::Witness> typical = inspection.prover.typicalRun();
  if (!typical)
    return std::nullopt;
  const Expr wanted = question.claim && question.claim.pool().allOf(question.conditions);
  const ExprSet sizes = decidingSizesOf(question.claim);
  for (const unsigned bits : {16U, 20U, 24U, 27U})
    for (const Expr size : sizes) {
      prover::Witness grown = *typical;
      grown.values[size] = powerOfTwo(bits);
      if (!size.range().contains(powerOfTwo(bits)) || grown.valueOf(wanted) != 1)
        continue;
      for (const Expr each : sizes)
        question.conditions.push_back(equal(each, grown[each]));
      question.sizes = prover::Sizes::Round;
      return inspection.extremeProver().findWitness(question);
    }
  return std::nullopt;
}

} // namespace

std::optional<prover::Witness> findFittingWitness(Inspection &inspection,
                                                  prover::Question question) {
  constexpr int kMostAttempts = 3;
  std::vector<Expr> demands;
  for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
    auto [isImpossible, witness] = inspection.extremeProver().ask(question);
    if (!isImpossible && !witness && !question.claim.has(Traits::varying()))
      witness = byGrowingOneSize(inspection, question);
    if (!witness)
      return std::nullopt;
    if (demands.empty())
      demands = demandsOf(inspection.launch);
    const Expr largest =
        std::ranges::max(demands, {}, [&](Expr demand) { return (*witness)[demand]; });
    if ((*witness)[largest] <= inspection.gpuBytes())
      return witness;
    question.conditions.push_back(largest <= inspection.gpuBytes());
  }
  return std::nullopt;
}

std::optional<prover::Witness> findHugeGrid(Inspection &inspection, unsigned axis) {
  const Launch &launch = inspection.launch;
  const Expr blocks = launch.grid[axis];
  if (blocks.range().hi <= kMaxGridExtent[axis] ||
      !inspection.mayAsk(launch.kernel->range, launch.range))
    return std::nullopt;
  return findFittingWitness(inspection,
                            {blocks > kMaxGridExtent[axis] && blocks <= INT32_MAX, {}, false});
}

void blameLauncher(const Inspection &inspection, Finding &finding) {
  if (const Function *launcher = inspection.launch.launcher)
    finding.cause = text("{0} {1} {2}", finding.rule, finding.replay.launch.file, launcher->name);
}

} // namespace indexlint::analyses
