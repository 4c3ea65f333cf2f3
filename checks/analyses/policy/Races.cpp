#include "checks/analyses/policy/Races.h"

#include "checks/model/symbolic/ExprPool.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::analyses {
namespace {

/// The index is the same in both threads whatever the parameters are: all else in it agrees.
Expr agreesWithoutParameters(prover::Prover &prover, Expr index) {
  Expr agrees = index.pool().boolean(true);
  walk(index, [&](Expr node) {
    if (!node.has(Traits::perThread()))
      return false;
    // To divide a position by a size says that several share one element.
    const bool isWhole =
        !mayObeyContract(node) || (node.is(Operator::Divide) && !mayObeyContract(node.operand(0)));
    if (isWhole)
      agrees = agrees && equal(node, prover.inOtherThread(node));
    return !isWhole;
  });
  return agrees;
}

/// Whether parameters have a say in how far apart two threads' accesses are. Where a part of shared
/// memory begins has none.
bool isApartByParameters(prover::Prover &prover, const Access &first, const Access &second) {
  if (!mayObeyContract(first.offset + second.offset))
    return false;
  prover::NormalForm &form = prover.normalForm();
  const prover::Polynomial &distance =
      form.polynomial(first.offset - prover.inOtherThread(second.offset));
  return llvm::any_of(distance.atoms(), [&](prover::AtomId id) {
    const std::optional<Expr> source = form.atom(id).source;
    return !source || mayObeyContract(*source);
  });
}

/// The sizes that only decide that there is enough to do, such as a second tile. No contract would
/// keep the work that small.
std::vector<Expr> amountsOfWorkIn(const prover::Witness &witness, const prover::Domains &sizes) {
  constexpr Int kAmple = 256;
  std::vector<Expr> amounts;
  llvm::copy_if(witness.needs, std::back_inserter(amounts), [&](Expr needed) {
    return witness[needed] >= kAmple || sizes.isSingledOut(needed, witness[needed]);
  });
  return amounts;
}

/// A loop up to a caller's size that moves the index may be short by contract.
Expr staysEarly(const Access &access) {
  Expr isEarly = access.offset.pool().boolean(true);
  for (const Guard &guard : guardsOf(access))
    for (const Expr counter : roundsIn(guard.position))
      if (mayObeyContract(guard.limit) && roundsIn(access.offset).contains(counter))
        isEarly = isEarly && counter <= 1;
  return isEarly;
}

} // namespace

std::vector<Expr> contractOnUnusedAxes(const Launch &launch, Traits used) {
  std::vector<Expr> conditions;
  for (const Expr coordinate :
       llvm::concat<const Expr>(launch.threadIdx.axes, launch.blockIdx.axes))
    if (const Expr extent = launch.extentOf(coordinate);
        coordinate.symbol().axis != 0 &&
        !used.hasAny(coordinate.traits() & Traits::coordinates()) &&
        extent.core().is(ExprKind::Symbol) && mayObeyContract(extent))
      conditions.push_back(equal(extent, 1));
  return conditions;
}

std::optional<Judged> findOwnCollision(Inspection &inspection, const Access &first,
                                       const Access &second, prover::Question question) {
  const Launch &launch = inspection.launch;
  prover::Prover &prover = inspection.prover;
  const Expr both = first.offset + second.offset;
  const bool isShared = launch.bufferOf(first).space == MemorySpace::Shared;
  const bool hasParameters =
      isShared ? isApartByParameters(prover, first, second) : mayObeyContract(both);
  Expr isSameIndex = inspection.pool.boolean(!first.offset.has(SymbolKind::Counter));
  for (const Expr coordinate :
       llvm::concat<const Expr>(launch.threadIdx.axes, launch.blockIdx.axes)) {
    if (isShared && coordinate.is(SymbolKind::BlockIdx))
      continue;
    if (both.has(coordinate.traits() & Traits::coordinates()))
      isSameIndex = isSameIndex && equal(coordinate, prover.inOtherThread(coordinate));
  }
  llvm::append_range(
      question.conditions,
      contractOnUnusedAxes(launch, isShared ? both.traits() | Traits::of(SymbolKind::BlockIdx)
                                            : both.traits()));
  for (const Expr block : launch.blockIdx.axes)
    if (hasParameters && isShared)
      question.conditions.push_back(equal(block, prover.inOtherThread(block)));
  if (hasParameters)
    question.conditions.push_back(
        agreesWithoutParameters(prover, first.offset) &&
        inspection.pool.boolean(prover.areEqual(first.offset, second.offset)));
  const prover::Sizes plan = isShared ? prover::Sizes::Ample : prover::Sizes::Round;
  if (sparingCallers(inspection, question).sizes != question.sizes)
    question.sizes = plan;
  const std::optional<prover::Witness> witness = prover.ask(question).witness;
  if (!witness)
    return std::nullopt;
  question.sizes = plan;
  llvm::append_values(question.conditions, staysEarly(first),
                      prover.inOtherThread(staysEarly(second)));
  // Three round sizes make more threads than 32 bits can number, which is for the hardening rules.
  for (const Expr block : {launch.blockIdx[0], prover.inOtherThread(launch.blockIdx[0])})
    if (!isShared)
      question.conditions.push_back(block <= INT32_MAX / kMaxThreadsPerBlock);
  if (const auto round = restsOnCaller(*witness) ? prover.findWitness(question) : std::nullopt) {
    std::vector<Expr> own{launch.grid.volume()};
    if ((*round)[isSameIndex] != 0)
      llvm::append_range(own, round->needs);
    else if ((isShared || second.kind == AccessKind::Read) && !hasParameters)
      llvm::append_range(own, amountsOfWorkIn(*round, prover.sizes()));
    // A block's side that the host looks up may be the only one that the kernel is written for.
    auto allowed = callersSizesIn(own).takeVector();
    for (const Expr side : launch.block.axes)
      if (launch.is(LaunchKind::Cut) && side.core().is(ExprKind::Symbol) &&
          !side.core().symbol().isOfTensor)
        llvm::erase(allowed, side.core());
    if (const Doubts doubts = doubtsAllowing(*round, allowed); isFirm(doubts))
      return Judged{*round, doubts};
  }
  return Judged{*witness, doubtsOf(*witness)};
}

} // namespace indexlint::analyses
