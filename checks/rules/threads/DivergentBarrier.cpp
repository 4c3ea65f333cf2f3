#include "checks/analyses/policy/Ragged.h"
#include "checks/analyses/threads/Collisions.h"
#include "checks/analyses/threads/Gaps.h"
#include "checks/model/symbolic/ExprPool.h"
#include "checks/rules/Rules.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::rules {
namespace {

/// One thread waits at the barrier; another of its block, in the same iteration, does not get
/// there.
class Divergence {
public:
  Divergence(Inspection &inspection, const Barrier &barrier)
      : inspection(inspection), launch(inspection.launch), prover(inspection.prover),
        pool(inspection.pool), barrier(barrier) {
    const Expr reaches = pool.allOf(barrier.path);
    conditions = barrier.path;
    conditions.push_back(!prover.inOtherThread(reaches));
    if (barrier.scope == Scope::Block)
      conditions.push_back(analyses::inSameBlock(inspection));
    for (const Expr counter : symbolsOf(reaches, Traits::of(SymbolKind::Counter)))
      conditions.push_back(equal(counter, prover.inOtherThread(counter)));
  }

  bool check() {
    if (!inspection.mayAsk(barrier.range) || !prover.ask({pool.boolean(true), conditions}).witness)
      return false;
    // A thread that has ended does not count as having come to a grid's barrier.
    if (barrier.scope == Scope::Grid) {
      const std::optional<Witness> witness = ask(pool.boolean(true), {});
      if (witness)
        inspection.help(
            report(*witness, "only some threads of the grid come to this barrier"), barrier.range,
            "let every thread of every block get here, and guard only the work around it");
      return witness.has_value();
    }
    return checkOtherBarriers() || checkLaterAccesses() || checkUnfilledMemory() ||
           checkLaterRounds();
  }

private:
  std::optional<Witness> ask(Expr claim, llvm::ArrayRef<Expr> path) {
    prover::Question question{claim, conditions};
    llvm::append_range(question.conditions, path);
    return inspection.mayAsk() ? prover.ask(question).witness : std::nullopt;
  }

  Finding &report(const Witness &witness, llvm::StringRef message) {
    Finding &finding = inspection.report(
        {analyses::doubtsOfPartBlock(inspection, witness),
         barrier.range,
         message.str(),
         witness,
         barrier.path,
         {Replay::Fault::DivergentBarrier, {barrier.range}, nullptr, std::nullopt}});
    Example &example = finding.witness;
    example.threads = {inspection.thread(witness), inspection.otherThread(witness)};
    inspection.note(finding, barrier.range,
                    text("{0}{1} waits here, but {2} never comes", analyses::withValues(example),
                         analyses::describe(example.threads[0], example),
                         analyses::describe(example.threads[1], example)));
    inspection.help(finding, barrier.range,
                    "let every thread of the block get here, and guard only the work around it");
    if (analyses::isFirm(finding.doubts))
      inspection.explainAllBuffers();
    return finding;
  }

  bool checkOtherBarriers() {
    return llvm::any_of(launch.barriers, [&](const Barrier &other) {
      const Expr isSameWait =
          equal(barrier.phase[Scope::Block], prover.inOtherThread(other.phase[Scope::Block]));
      const std::optional<Witness> witness =
          other.range == barrier.range || isSameWait.isFalse()
              ? std::nullopt
              : ask(isSameWait, prover.inOtherThread(other.path));
      if (witness)
        inspection.note(report(*witness, "threads of one block wait at different barriers"),
                        other.range, "the other thread waits here");
      return witness.has_value();
    });
  }

  bool checkLaterAccesses() {
    const auto later = llvm::ArrayRef(launch.accesses).drop_front(barrier.position);
    return llvm::any_of(later, [&](const Access &access) {
      const Expr hasSkipped =
          prover.inOtherThread(access.phase[Scope::Block]) <= barrier.phase[Scope::Block];
      if (launch.bufferOf(access).space == MemorySpace::Local || hasSkipped.isFalse())
        return false;
      const std::optional<Witness> witness = ask(hasSkipped, prover.inOtherThread(access.path));
      if (witness)
        inspection.note(report(*witness, "some threads of the block skip this barrier and go on"),
                        access.range, "the other thread goes on to here");
      return witness.has_value();
    });
  }

  /// The other thread fails the test of an `if` in the loop's first round, and so goes round again.
  bool checkLaterRounds() {
    const auto isEarlier = [&](const Barrier &other) {
      return &other < &barrier && other.range == barrier.range;
    };
    if (barrier.branches.empty() || llvm::any_of(launch.barriers, isEarlier))
      return false;
    std::vector<Expr> others;
    for (const Expr condition : barrier.path)
      if (!llvm::is_contained(barrier.branches, condition))
        others.push_back(prover.inOtherThread(condition));
    for (const Expr counter : symbolsOf(barrier.path, Traits::of(SymbolKind::Counter)))
      others.push_back(equal(counter, 0));
    const std::optional<Witness> witness = ask(pool.boolean(true), others);
    if (witness)
      report(*witness, "some threads of the block skip this barrier and go round the loop")
          .replay.goesRoundLoop = true;
    return witness.has_value();
  }

  bool checkUnfilled(const Access &write, const Access &read) {
    const Expr skipped = prover.inOtherThread(write.offset);
    // An index loaded from memory may name any element.
    const Expr isRead = read.offset.has(Traits::of(Opacity::Loaded)) ? pool.boolean(true)
                                                                     : equal(read.offset, skipped);
    const std::optional<Witness> witness =
        ask(isRead && !prover.inOtherThread(pool.allOf(write.path)), read.path);
    const std::optional<Int> offset = witness ? witness->valueOf(skipped) : std::nullopt;
    if (!offset)
      return false;
    std::vector<Expr> thatBlock = witness->pinnedSizes();
    for (const Expr coordinate : launch.blockIdx.axes)
      thatBlock.push_back(equal(coordinate, (*witness)[coordinate]));
    if (!analyses::isNeverWritten(inspection, write.buffer, *offset, thatBlock))
      return false;
    Finding &finding = report(*witness, text("threads leave before they fill their part of '{0}', "
                                             "which others read after this barrier",
                                             analyses::bufferName(launch, write)));
    inspection.note(finding, write.range,
                    text("so {0} is never written", analyses::elementName(launch, write, *offset)));
    inspection.note(finding, read.range, "and may be read here");
    return true;
  }

  bool checkUnfilledMemory() {
    const llvm::ArrayRef<Access> accesses(launch.accesses);
    return llvm::any_of(accesses.take_front(barrier.position), [&](const Access &write) {
      return write.kind == AccessKind::Write &&
             launch.bufferOf(write).space == MemorySpace::Shared &&
             llvm::any_of(accesses.drop_front(barrier.position), [&](const Access &read) {
               return read.kind == AccessKind::Read && read.buffer == write.buffer &&
                      checkUnfilled(write, read);
             });
    });
  }

  Inspection &inspection;
  const Launch &launch;
  prover::Prover &prover;
  ExprPool &pool;
  const Barrier &barrier;
  std::vector<Expr> conditions;
};

} // namespace

void checkDivergentBarrier(Inspection &inspection) {
  for (const Barrier &barrier : inspection.launch.barriers) {
    if (inspection.pool.allOf(barrier.path)
            .has(barrier.scope == Scope::Grid ? Traits::coordinates()
                                              : Traits::of(SymbolKind::ThreadIdx)) &&
        Divergence(inspection, barrier).check())
      return;
  }
}

} // namespace indexlint::rules
