#include "checks/analyses/policy/Ragged.h"
#include "checks/analyses/threads/Collisions.h"
#include "checks/model/symbolic/ExprPool.h"
#include "checks/rules/Rules.h"
#include "llvm/ADT/STLExtras.h"

namespace indexlint::rules {
namespace {

class MaskCheck {
public:
  MaskCheck(Inspection &inspection, const WarpCall &call)
      : inspection(inspection), launch(inspection.launch), prover(inspection.prover),
        pool(inspection.pool), call(call), rank(launch.threadRank()), lane(rank % kWarpSize),
        otherRank(prover.inOtherThread(rank)) {
    const Expr arrives = pool.allOf(call.path);
    isAbsent = analyses::inSameBlock(inspection) &&
               equal(rank / kWarpSize, otherRank / kWarpSize) && !prover.inOtherThread(arrives);
    for (const Expr counter : symbolsOf(arrives, Traits::of(SymbolKind::Counter)))
      isAbsent = isAbsent && equal(counter, prover.inOtherThread(counter));
    if (!arrives.has(SymbolKind::ThreadIdx))
      isAbsent = pool.boolean(false);
  }

  bool check() {
    if (const std::optional<Witness> witness = ask(!names(lane))) {
      report(*witness, "a lane makes this call with a mask that leaves it out",
             text("is lane {0}, but its mask is {1:x}", (*witness)[lane],
                  static_cast<uint32_t>((*witness)[call.mask])),
             "name the calling lanes in the mask, such as with __ballot_sync before the branch");
      return true;
    }
    const bool mayLackLane = ask(isAbsent).has_value();
    return (mayLackLane && checkWaitingLane()) || checkSource(mayLackLane);
  }

private:
  Expr names(Expr which) const {
    if (call.mask.isConstant(kUInt32.range().hi))
      return pool.boolean(true);
    return equal(
        pool.binary(Operator::ShiftRight, kUInt32, call.mask, pool.cast(kUInt32, which)) % 2, 1);
  }

  std::optional<Witness> ask(Expr claim) {
    return !claim.isFalse() && inspection.mayAsk(call.range)
               ? prover.ask({claim, call.path}).witness
               : std::nullopt;
  }

  /// As PTX's shfl.sync has it: a lane whose source lies outside its segment keeps its own value.
  Expr sourceLane() const {
    const Expr first = lane - (lane % call.width);
    const Expr delta = call.lane % kWarpSize;
    if (call.op == WarpOp::Index)
      return first + (call.lane % call.width);
    if (call.op == WarpOp::Up)
      return pool.select(lane - delta >= first, lane - delta, lane);
    const Expr source = call.op == WarpOp::Down
                            ? lane + delta
                            : pool.binary(Operator::BitXor, kUInt32, pool.cast(kUInt32, lane),
                                          pool.cast(kUInt32, delta));
    return pool.select(source < first + call.width, source, lane);
  }

  Finding &report(const Witness &witness, const std::string &message, const std::string &event,
                  const char *advice) {
    Finding &finding =
        inspection.report({analyses::doubtsOfPartBlock(inspection, witness),
                           call.range,
                           message,
                           witness,
                           call.path,
                           {Replay::Fault::WarpMask, {call.range}, nullptr, std::nullopt}});
    Example &example = finding.witness;
    example.threads = {inspection.thread(witness)};
    inspection.note(finding, call.range,
                    text("{0}{1} {2}", analyses::withValues(example),
                         analyses::describe(example.threads[0], example), event));
    inspection.help(finding, call.range, advice);
    return finding;
  }

  /// A lane that has ended holds nobody up, but one that waits for the block does.
  bool checkWaitingLane() {
    return llvm::any_of(launch.barriers, [&](const Barrier &barrier) {
      const Expr isNext =
          equal(call.phase[Scope::Block], prover.inOtherThread(barrier.phase[Scope::Block]));
      const std::optional<Witness> witness =
          ask(isNext && isAbsent && names(otherRank % kWarpSize) &&
              prover.inOtherThread(pool.allOf(barrier.path)));
      if (witness)
        inspection.note(report(*witness, "the mask names a lane that never makes this call",
                               text("waits for lane {0}", (*witness)[otherRank % kWarpSize]),
                               "let the whole warp make the call, or name only the lanes that do"),
                        barrier.range, "which waits at this barrier instead");
      return witness.has_value();
    });
  }

  /// An input that sets the block and no buffer's size: whoever runs the program picks whole warps.
  bool isBlockATuningKnob() const {
    const Expr threads = launch.block[0].core();
    return threads.is(SymbolKind::Input) &&
           llvm::none_of(llvm::make_second_range(launch.buffers), [&](const Buffer &buffer) {
             return buffer.space == MemorySpace::Global && buffer.bytes &&
                    symbolsOf(*buffer.bytes, Traits::of(SymbolKind::Input)).contains(threads);
           });
  }

  bool checkSource(bool mayLackLane) {
    if (call.op == WarpOp::Meet)
      return false;
    const Expr source = sourceLane();
    const Expr sourceRank = rank - lane + source;
    const Expr threads = launch.block.volume();
    const Expr isPastBlock = equal(threads % kWarpSize, 0).isTrue() || isBlockATuningKnob()
                                 ? pool.boolean(false)
                                 : sourceRank >= threads;
    std::optional<Witness> witness = ask(isPastBlock || !names(source));
    if (!witness && mayLackLane)
      witness = ask(isAbsent && equal(otherRank, sourceRank));
    if (witness)
      report(
          *witness,
          "this shuffle takes a value from a lane that is not there, and the result is used",
          text("reads lane {0}, which does not take part", (*witness)[source]),
          "keep the whole warp alive with a neutral value, or drop what comes from absent lanes");
    return witness.has_value();
  }

  Inspection &inspection;
  const Launch &launch;
  prover::Prover &prover;
  ExprPool &pool;
  const WarpCall &call;
  Expr rank;
  Expr lane;
  Expr otherRank;
  /// The other thread is of the same warp, and does not make the call.
  Expr isAbsent;
};

} // namespace

void checkWarpMask(Inspection &inspection) {
  std::set<SourceRange> reported;
  for (const WarpCall &call : inspection.launch.warpCalls) {
    if (inspection.isOutOfWork())
      return;
    if (call.mask.has(SymbolKind::Opaque) || reported.contains(call.range) ||
        !MaskCheck(inspection, call).check())
      continue;
    reported.insert(call.range);
    // The lanes that one call lacks, its neighbours lack too. Only a run tells which results are
    // used.
    inspection.findings.back().cause =
        text("{0} {1} {2}", inspection.currentRule, inspection.launch.kernel->name,
             inspection.findings.back().place.file);
  }
}

} // namespace indexlint::rules
