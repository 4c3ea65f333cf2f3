#include "checks/analyses/threads/Shortfalls.h"

#include "checks/analyses/threads/Gaps.h"
#include "checks/model/symbolic/ExprPool.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::analyses {
namespace {

/// Data may turn any thread away, but no thread is sure to be.
std::vector<Expr> plainTestsOf(const Access &access) {
  std::vector<Expr> tests = conjunctsOf(access.path);
  llvm::erase_if(tests, [](Expr test) { return test.has(SymbolKind::Opaque); });
  return tests;
}

/// The accesses that may do the same work.
std::vector<const Access *> alliesOf(const Launch &launch, const Access &access) {
  std::vector<const Access *> allies;
  for (const Access &other : llvm::concat<const Access>(launch.accesses, launch.surfaceWrites))
    if ((other.buffer == access.buffer ||
         (launch.bufferOf(other).isIndirect && launch.bufferOf(access).isIndirect)) &&
        (other.kind == AccessKind::Read) == (access.kind == AccessKind::Read))
      allies.push_back(&other);
  return allies;
}

/// Whether all such work lies under guards of this limit, and no
/// thread has the position under any of them.
bool isNobodysPosition(Inspection &inspection, const Shortfall &shortfall) {
  const Guard &guard = shortfall.guard;
  return llvm::all_of(alliesOf(inspection.launch, *guard.access), [&](const Access *ally) {
    return llvm::any_of(guardsOf(*ally), [&](const Guard &own) {
      return inspection.statements().areSame(own.limit, guard.limit) && inspection.mayAsk() &&
             inspection.prover
                 .ask({equal(own.position, shortfall.position), shortfall.witness.pinnedSizes()})
                 .isImpossible;
    });
  });
}

} // namespace

std::optional<Shortfall> findShortfall(Inspection &inspection, const Guard &guard,
                                       const Promise &promise) {
  const Launch &launch = inspection.launch;
  const Access &access = *guard.access;
  llvm::DenseMap<Expr, Expr> next;
  for (const Expr own : symbolsOf(guard.position, Traits::perThread()))
    next[own] = own == promise.coordinate ? launch.extentOf(own) : constantBeside(own, 0);
  Rewriter oneFurther = substituting(std::move(next));
  const Expr position = oneFurther(guard.position);
  prover::Question question{guard.admits(position), oneFurther(plainTestsOf(access))};
  const Expr offset = oneFurther(access.offset);
  const std::optional<Expr> bytes = launch.bufferOf(access).bytes;
  if (!offset.has(SymbolKind::Opaque)) {
    if (!inspection.statements().follows(access.offset, guard.position))
      return std::nullopt;
    if (bytes && !bytes->has(SymbolKind::Opaque) && !launch.bufferOf(access).isGiven)
      question.conditions.push_back(offset + access.width <= *bytes);
  }
  if (promise.condition)
    question.conditions.push_back(*promise.condition);
  if (inspection.prover.isImpossible(question))
    return std::nullopt;
  const Expr all = question.claim && inspection.pool.allOf(question.conditions);
  const std::optional<Judged> found =
      findOwnWitness(inspection.prover, question, promise.sizes,
                     {all, launch.grid.volume(), launch.block.volume()});
  if (!found)
    return std::nullopt;
  Shortfall shortfall{*found, guard, promise, found->witness[position],
                      found->witness.valueOf(offset)};
  const std::vector<const Access *> allies = alliesOf(launch, access);
  // Rounds of a loop may be unrolled by hand, which only their addresses show.
  const bool isStrided = promise.cause == Promise::Cause::LongStride;
  if (!isStrided && !isNobodysPosition(inspection, shortfall))
    return std::nullopt;
  const bool isByAddress =
      shortfall.offset && !launch.bufferOf(access).isIndirect &&
      llvm::none_of(allies,
                    [](const Access *ally) { return ally->offset.has(SymbolKind::Opaque); }) &&
      isNeverWrittenBy(inspection, allies, *shortfall.offset, found->witness.pinnedSizes());
  if (!isByAddress && isStrided)
    return std::nullopt;
  if (!isByAddress)
    shortfall.offset.reset();
  // The guard alone says that the work is meant.
  if (!isByAddress || access.kind == AccessKind::Read)
    shortfall.doubts |= Doubt::GuessedIntent;
  return shortfall;
}

std::optional<Shortfall> findShortfall(Inspection &inspection,
                                       llvm::function_ref<bool(Promise::Cause)> isWanted) {
  const Launch &launch = inspection.launch;
  for (const Guard &guard : inspection.statements().guards()) {
    if (launch.isTruncated || inspection.explained.contains(guard.access->buffer) ||
        !inspection.mayAsk(guard.place, launch.range))
      continue;
    if (const std::optional<Promise> promise = promiseOf(inspection, guard);
        promise && isWanted(promise->cause))
      if (std::optional<Shortfall> shortfall = findShortfall(inspection, guard, *promise))
        return shortfall;
  }
  return std::nullopt;
}

Finding &reportShortfall(Inspection &inspection, const Shortfall &shortfall, std::string message) {
  const Launch &launch = inspection.launch;
  const Access &access = *shortfall.guard.access;
  Finding &finding = inspection.report(
      {shortfall.doubts,
       launch.range,
       std::move(message),
       shortfall.witness,
       {shortfall.guard.limit},
       shortfall.offset && access.kind != AccessKind::Read
           ? Expectation{Replay::Fault::Unwritten, {access.range}, &access, shortfall.offset}
           : Expectation{}});
  inspection.note(finding, shortfall.guard.place,
                  text("{0}this guard admits position {1}, which no thread has",
                       withValues(finding.witness), shortfall.position));
  inspection.note(finding, access.range,
                  shortfall.offset ? text("so no thread {0}s {1}", verbOf(access.kind),
                                          elementName(launch, access, *shortfall.offset))
                                   : text("so this {0} is not made for it", verbOf(access.kind)));
  inspection.noteCalls(finding, access);
  inspection.noteOrigin(finding, launch.extentOf(shortfall.promise.coordinate));
  inspection.explainAllBuffers();
  return finding;
}

std::string adviceOnStep(Expr outermost) {
  return text(outermost.is(SymbolKind::BlockIdx) ? "step by 'gridDim.{0} * blockDim.{0}'"
                                                 : "step by 'blockDim.{0}'",
              kAxisNames[outermost.symbol().axis]);
}

std::optional<Judged> findSharedPosition(Inspection &inspection, const Access &access,
                                         Expr position) {
  prover::Prover &prover = inspection.prover;
  Expr differ = inspection.pool.boolean(false);
  for (const Expr coordinate : symbolsOf(position, Traits::coordinates()))
    differ = differ || !equal(coordinate, prover.inOtherThread(coordinate));
  prover::Question question{equal(position, prover.inOtherThread(position)) && differ,
                            plainTestsOf(access)};
  if (!access.offset.has(SymbolKind::Opaque))
    question.conditions.push_back(equal(access.offset, prover.inOtherThread(access.offset)));
  llvm::append_range(question.conditions, prover.inOtherThread(plainTestsOf(access)));
  const Launch &launch = inspection.launch;
  return findOwnWitness(prover, question, {prover::Sizes::Round, prover::Sizes::Unequal},
                        {inspection.pool.allOf(question.conditions), position, launch.grid.volume(),
                         launch.block.volume()});
}

bool reportShortStride(Inspection &inspection, llvm::function_ref<bool(const Access &)> isWanted) {
  const Launch &launch = inspection.launch;
  for (const Guard &guard : inspection.statements().guards()) {
    const Access &access = *guard.access;
    const std::optional<StrideLoop> loop = isWanted(access) &&
                                                   !inspection.explained.contains(access.buffer) &&
                                                   inspection.mayAsk(guard.place, launch.range)
                                               ? strideLoopOf(inspection, guard)
                                               : std::nullopt;
    const std::optional<Judged> found =
        loop ? findSharedPosition(inspection, access, guard.position) : std::nullopt;
    if (!found || found->witness[loop->step < loop->span] == 0)
      continue;
    const prover::Witness &witness = found->witness;
    Finding &finding = inspection.report(
        {found->doubts.with(Doubt::GuessedIntent),
         guard.place,
         text("the threads start this loop on {0} positions, but step by {1}, so they repeat "
              "each other's work",
              witness[loop->span], witness[loop->step]),
         witness,
         {guard.limit},
         {access.kind == AccessKind::Read ? Replay::Fault::None : Replay::Fault::RepeatedWork,
          {access.range},
          &access,
          std::nullopt}});
    Example &example = finding.witness;
    example.threads = {inspection.thread(witness), inspection.otherThread(witness)};
    inspection.note(finding, access.range,
                    text("{0}{1} and {2} both {3} position {4}", withValues(example),
                         describe(example.threads[0], example),
                         describe(example.threads[1], example), verbOf(access.kind),
                         witness[guard.position]));
    inspection.noteCalls(finding, access);
    inspection.help(finding, guard.place, adviceOnStep(loop->outermost));
    inspection.explainAllBuffers();
    return true;
  }
  return false;
}

} // namespace indexlint::analyses
