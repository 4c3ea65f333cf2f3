#include "checks/analyses/bounds/Bounds.h"

#include "checks/analyses/bounds/InferredExtents.h"
#include "checks/analyses/bounds/Overshoot.h"
#include "checks/model/symbolic/ExprPool.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"

namespace indexlint::analyses {
namespace {

constexpr Traits kOpaque = Traits::of(SymbolKind::Opaque);

/// The parameters of a size, without those that it is divided by: a tile's side is no free count.
std::vector<Expr> countsIn(Expr size) {
  ExprSet counts = symbolsOf(size, Traits::contractual());
  walk(size, [&](Expr node) {
    if (node.is(Operator::Divide) || node.is(Operator::CeilDivide))
      counts.set_subtract(symbolsOf(node.operand(1)));
    return !node.is(ExprKind::Symbol);
  });
  return {counts.begin(), counts.end()};
}

class BoundsChecker {
public:
  explicit BoundsChecker(Inspection &inspection)
      : inspection(inspection), launch(inspection.launch), prover(inspection.prover),
        form(prover.normalForm()) {}

  Bounds run() {
    // Writes first: where a line both reads and writes out of bounds, the write is the news.
    for (const bool isReading : {false, true}) {
      for (const Access &access : launch.accesses) {
        if ((access.kind == AccessKind::Read) != isReading)
          continue;
        BoundsVerdict &verdict = bounds.verdicts[access.range];
        if (verdict != BoundsVerdict::Refuted)
          verdict = std::max(verdict, judge(access));
      }
    }
    for (const BlindSpot &spot : launch.blindSpots)
      if (const auto known = bounds.verdicts.find(spot.range);
          (known == bounds.verdicts.end() || known->second < spot.cause) && mayBeReached(spot))
        bounds.verdicts[spot.range] = spot.cause;
    return std::move(bounds);
  }

private:
  bool mayBeReached(const BlindSpot &spot) {
    const prover::Question question{inspection.pool.allOf(spot.path), {}};
    return !inspection.mayAsk(spot.range, launch.range) || !prover.isImpossible(question) ||
           !prover.isImpossibleAtAnySize(question);
  }

  BoundsVerdict verdictOnProof(const prover::Question &question) {
    // An assumed launch proves nothing anyway.
    if (question.claim.isFalse() || launch.isAssumed)
      return BoundsVerdict::Proved;
    return prover.isImpossibleAtAnySize(question) ? BoundsVerdict::Proved
                                                  : BoundsVerdict::OrdinarySizesOnly;
  }

  BoundsVerdict judge(const Access &access) {
    const std::optional<Expr> bytes = launch.bufferOf(access).bytes;
    if (!bytes) {
      bool isReported = false;
      inferred.findOverruns(access,
                            [&](Overrun overrun) { return isReported = add(std::move(overrun)); });
      return isReported ? BoundsVerdict::Refuted : BoundsVerdict::UnknownSize;
    }
    const BoundsVerdict pastEnd = judge(access, *bytes, false);
    return pastEnd == BoundsVerdict::Refuted ? pastEnd
                                             : std::max(pastEnd, judge(access, *bytes, true));
  }

  BoundsVerdict causeOfDoubt(const Access &access, Expr bytes) const {
    const Traits shape =
        bytes.traits() | launch.grid.volume().traits() | launch.block.volume().traits();
    if (access.offset.has(kOpaque))
      return BoundsVerdict::OpaqueIndex;
    if (shape.hasAny(kOpaque))
      return BoundsVerdict::OpaqueSize;
    if ((shape | access.offset.traits() | traitsOf(access.path)).hasAny(Traits::contractual()))
      return BoundsVerdict::DependsOnParameters;
    return traitsOf(access.path).hasAny(kOpaque) ? BoundsVerdict::OpaqueCondition
                                                 : BoundsVerdict::TooHard;
  }

  BoundsVerdict judge(const Access &access, Expr bytes, bool isBeforeStart) {
    prover::Question question{
        isBeforeStart ? access.offset < 0 : access.offset + access.width > bytes, access.path};
    if (form.formula(question.claim) == prover::NormalForm::kFalse)
      return verdictOnProof(question);
    const std::vector<prover::FormulaId> key = prover.keyOf(question);
    if (const auto known = settled.find(key); known != settled.end())
      return known->second == BoundsVerdict::Proved ? verdictOnProof(question) : known->second;
    if (!inspection.mayAsk(access.range, launch.range))
      return inspection.isOutOfWork() ? BoundsVerdict::OutOfWork : causeOfDoubt(access, bytes);

    const bool isNoteAtMost = !llvm::set_is_subset(symbolsOf(access.offset, Traits::contractual()),
                                                   symbolsOf(bytes, Traits::contractual()));
    prover::Answer answer = isNoteAtMost && !inspection.wantsNotes()
                                ? prover::Answer{prover.isImpossible(question), std::nullopt}
                                : prover.ask(question);
    if (answer.isImpossible) {
      settled[key] = BoundsVerdict::Proved;
      return verdictOnProof(question);
    }
    if (!answer.witness && inspection.wantsNotes()) {
      question.mayChooseOpaque = true;
      answer.witness = prover.findWitness(question);
    }
    if (!answer.witness)
      return settled[key] = causeOfDoubt(access, bytes);
    Overrun overrun{
        &access, question, *answer.witness, doubtsOf(*answer.witness), {}, isBeforeStart, {}, {}};
    if (overrun.witness.basis.hasAny(Traits::contractual()))
      gradeParameters(overrun, bytes);
    return add(std::move(overrun)) ? BoundsVerdict::Refuted : causeOfDoubt(access, bytes);
  }

  // A launcher answers for the sizes that it allocates or rounds up itself, and for no others.
  void gradeParameters(Overrun &overrun, Expr bytes) {
    const Access &access = *overrun.access;
    const bool ignoresSizes =
        bytes.isConstant() && launch.block.volume().isConstant() &&
        symbolsOf(access.offset) == symbolsOf(access.offset, Traits::of(SymbolKind::ThreadIdx));
    std::vector<Expr> own = countsIn(bytes);
    // A size that only the allocation mentions is the caller's to get right.
    std::vector<Expr> demand = access.path;
    llvm::append_values(demand, access.offset, launch.grid.volume(), launch.block.volume());
    const ExprSet demanding = symbolsOf(demand, Traits::contractual());
    llvm::erase_if(own, [&](Expr count) { return !demanding.contains(count); });
    if (ignoresSizes)
      own = {launch.grid.volume()};
    std::vector<prover::Question> attempts{overrun.question};
    attempts.back().sizes = prover::Sizes::Round;
    for (unsigned axis = 0; axis < kAxes; ++axis) {
      for (const Tiling &tiling : inspection.tilings(axis)) {
        if (const auto overshoot = overshootOf(launch, access, axis, tiling, form)) {
          attempts.push_back(overrun.question);
          attempts.back().sizes = prover::Sizes::Alike;
          attempts.back().conditions.push_back(overshoot->isBeyond);
        }
      }
    }
    for (const prover::Question &attempt : attempts) {
      const std::optional<prover::Witness> witness = prover.findWitness(attempt);
      if (witness && needsOnlyParametersOf(*witness, own)) {
        overrun.witness = *witness;
        overrun.doubts = doubtsOfFreeSizes(*witness);
        return;
      }
    }
  }

  void classify(Overrun &overrun) const {
    const Access &access = *overrun.access;
    const Traits coordinates = access.offset.traits() & Traits::coordinates();
    const Traits blocks = coordinates & Traits::of(SymbolKind::BlockIdx);
    const bool isGlobal = launch.bufferOf(access).space == MemorySpace::Global && !launch.isAssumed;
    for (const Expr condition : conjunctsOf(access.path)) {
      if (isGlobal && condition.has(blocks.isEmpty() ? coordinates : blocks))
        overrun.guard = condition;
    }
    overrun.cause = OverrunCause::Other;
    if (overrun.guard)
      overrun.cause = OverrunCause::WrongGuard;
    else if (isGlobal && !coordinates.isEmpty() && !overrun.isBeforeStart)
      overrun.cause = OverrunCause::MissingGuard;
  }

  bool shareCause(const Overrun &a, const Overrun &b) const {
    if (isFirm(a.doubts) != isFirm(b.doubts))
      return false;
    const auto happensIn = [&](const Overrun &overrun, const prover::Witness &witness) {
      return witness[overrun.question.claim &&
                     inspection.pool.allOf(overrun.question.conditions)] != 0;
    };
    return a.access->range.line == b.access->range.line || a.access->buffer == b.access->buffer ||
           (a.cause == b.cause && a.cause != OverrunCause::Other) || happensIn(b, a.witness) ||
           happensIn(a, b.witness);
  }

  /// Whether it is more than a note.
  bool add(Overrun overrun) {
    classify(overrun);
    overrun.doubts |= launch.doubts;
    const bool isSerious = isFirm(overrun.doubts);
    // It may turn out to be the link between groups that seemed apart.
    std::vector<Overrun> joined;
    llvm::erase_if(bounds.causes, [&](const std::vector<Overrun> &group) {
      const bool isLinked =
          llvm::any_of(group, [&](const Overrun &each) { return shareCause(each, overrun); });
      if (isLinked)
        llvm::append_range(joined, group);
      return isLinked;
    });
    joined.push_back(std::move(overrun));
    std::ranges::stable_sort(joined, isFirmer, &Overrun::doubts);
    bounds.causes.push_back(std::move(joined));
    return isSerious;
  }

  Inspection &inspection;
  const Launch &launch;
  prover::Prover &prover;
  prover::NormalForm &form;
  Bounds bounds;
  InferredExtents inferred{inspection};
  /// At ordinary sizes.
  std::map<std::vector<prover::FormulaId>, BoundsVerdict> settled;
};

} // namespace

const Bounds &boundsOf(Inspection &inspection) {
  return inspection.rememberBounds([&] { return BoundsChecker(inspection).run(); });
}

} // namespace indexlint::analyses
