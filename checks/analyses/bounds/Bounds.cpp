#include "checks/analyses/bounds/Bounds.h"

#include "checks/analyses/bounds/Carvings.h"
#include "checks/analyses/bounds/DataOverruns.h"
#include "checks/analyses/bounds/InferredExtents.h"
#include "checks/analyses/policy/Blame.h"
#include "checks/analyses/policy/OwnBuffers.h"
#include "checks/model/symbolic/ExprPool.h"

#include "checks/analyses/bounds/Reaches.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/SaveAndRestore.h"

namespace indexlint::analyses {
namespace {

constexpr Traits kOpaque = Traits::of(SymbolKind::Opaque);

class BoundsChecker {
public:
  explicit BoundsChecker(Inspection &inspection)
      : inspection(inspection), launch(inspection.launch), prover(inspection.prover),
        form(prover.normalForm()) {}

  Bounds run() {
    // Writes first: where a line both reads and writes out of bounds, the write is the news.
    for (const bool isReading : {false, true}) {
      for (const Access &access : launch.accesses) {
        if ((access.kind == AccessKind::Read) != isReading ||
            inspection.proved.contains(access.range))
          continue;
        BoundsVerdict &verdict = bounds.verdicts[access.range];
        const BoundsVerdict own = verdict != BoundsVerdict::Refuted ? judge(access) : verdict;
        verdict = std::max(verdict, own);
        inspection.noteVerdictAt(access.range, own);
        if (own != BoundsVerdict::Proved && !launch.is(LaunchKind::Assumed) &&
            !bounds.beyondContract.contains(access.range) && !reaches.isUnderContract(access))
          bounds.beyondContract.insert(access.range);
      }
    }
    for (Overrun &overrun : findClobberedParts(inspection))
      if (BoundsVerdict &verdict = bounds.verdicts[overrun.access->range];
          verdict != BoundsVerdict::Refuted && add(std::move(overrun)))
        verdict = BoundsVerdict::Refuted;
    for (const BlindSpot &spot : launch.blindSpots)
      if (const auto known = bounds.verdicts.find(spot.range);
          (known == bounds.verdicts.end() || known->second < spot.cause) && mayBeReached(spot))
        bounds.verdicts[spot.range] = spot.cause;
    for (const BlindSpot &spot : launch.blindSpots)
      if (spot.cause != BoundsVerdict::CounterMayWrap)
        bounds.beyondContract.insert(spot.range);
    return std::move(bounds);
  }

private:
  bool mayBeReached(const BlindSpot &spot) {
    const prover::Question question{inspection.pool.allOf(spot.path), {}};
    return !inspection.mayAsk(spot.range, launch.range) || !prover.isImpossible(question) ||
           !prover.isImpossibleAtAnySize(question);
  }

  BoundsVerdict verdictOnProof(const prover::Question &question) {
    if (launch.doubts.has(Doubt::AssumedTypes) || launch.doubts.has(Doubt::AssumedNumbers))
      return BoundsVerdict::NotEveryWay;
    // An assumed launch proves nothing anyway.
    if (question.claim.isFalse() || launch.is(LaunchKind::Assumed))
      return BoundsVerdict::Proved;
    if (!launch.staleValues.empty()) {
      const ExprSet used = symbolsOf({question.claim, inspection.pool.allOf(question.conditions),
                                      launch.grid.volume(), launch.block.volume()});
      if (llvm::any_of(launch.staleValues, [&](Expr value) { return used.contains(value); }))
        return BoundsVerdict::OpaqueSize;
    }
    return prover.isImpossibleAtAnySize(question) ? BoundsVerdict::Proved
                                                  : BoundsVerdict::OrdinarySizesOnly;
  }

  BoundsVerdict judge(const Access &access) {
    const Buffer &buffer = launch.bufferOf(access);
    if (launch.is(LaunchKind::Prepared) &&
        (!buffer.bytes || buffer.space != MemorySpace::Global || buffer.isGiven))
      return BoundsVerdict::UnknownSize;
    // A tensor holds whatever its accessor's axes admit.
    const bool isByAccessor = !buffer.shape.empty() && !access.subobjects.empty() &&
                              access.subobjects.front().kind == SubobjectKind::Axis;
    BoundsVerdict verdict = isByAccessor ? BoundsVerdict::Proved : judgeInBuffer(access);
    for (const Subobject &subobject : access.subobjects)
      if (verdict != BoundsVerdict::Refuted)
        verdict = std::max(verdict, judge(access, subobject.extent, subobject));
    if (verdict != BoundsVerdict::Refuted && verdict != BoundsVerdict::Proved &&
        (!buffer.bytes || buffer.isGiven))
      inferred.findOverruns(access, [&](Overrun overrun) {
        verdict = add(std::move(overrun)) ? BoundsVerdict::Refuted : verdict;
        return verdict == BoundsVerdict::Refuted;
      });
    return verdict;
  }

  BoundsVerdict judgeInBuffer(const Access &access) {
    const Buffer &buffer = launch.bufferOf(access);
    if (!buffer.bytes)
      return BoundsVerdict::UnknownSize;
    if (buffer.isGiven && !inspection.wantsNotes() && isUnrelated(launch, access, *buffer.bytes))
      return causeOfDoubt(access, *buffer.bytes);
    return judge(access, *buffer.bytes, std::nullopt);
  }

  BoundsVerdict judge(const Access &access, Expr extent,
                      const std::optional<Subobject> &subobject) {
    const BoundsVerdict pastEnd = judge(access, extent, subobject, false);
    return pastEnd == BoundsVerdict::Refuted
               ? pastEnd
               : std::max(pastEnd, judge(access, extent, subobject, true));
  }

  /// After other questions have used up the share, only a proof is tried, and only for an access
  /// that has had one wherever it was asked. Any other stays undecided, whatever this launch shows.
  BoundsVerdict judgeInHaste(const Access &access, const prover::Question &question,
                             const std::vector<prover::FormulaId> &key, BoundsVerdict doubt) {
    if (const std::optional<BoundsVerdict> earlier = inspection.earlierDoubtAt(access.range))
      return *earlier;
    if (launch.is(LaunchKind::Cut) || !inspection.mayAskBriefly())
      return BoundsVerdict::OutOfWork;
    const llvm::SaveAndRestore whole(prover.effort, prover::kFullEffort);
    const bool isProved = prover.isImpossible(question);
    settled[key] = isProved ? BoundsVerdict::Proved : doubt;
    return isProved ? verdictOnProof(question) : doubt;
  }

  BoundsVerdict causeOfDoubt(const Access &access, Expr bytes) const {
    const Expr shape = bytes + launch.grid.volume() + launch.block.volume();
    if (access.offset.has(kOpaque))
      return BoundsVerdict::OpaqueIndex;
    if (shape.has(kOpaque))
      return BoundsVerdict::OpaqueSize;
    if (mayObeyContract(shape + access.offset) || llvm::any_of(access.path, mayObeyContract))
      return BoundsVerdict::DependsOnParameters;
    return traitsOf(access.path).hasAny(kOpaque) ? BoundsVerdict::OpaqueCondition
                                                 : BoundsVerdict::TooHard;
  }

  BoundsVerdict judge(const Access &access, Expr bytes, const std::optional<Subobject> &subobject,
                      bool isBeforeStart) {
    const Expr position = subobject ? subobject->position : access.offset;
    const Int width = subobject && subobject->kind == SubobjectKind::Axis ? 1 : access.width;
    prover::Question question{isBeforeStart ? position < 0 : position + width > bytes, access.path};
    // An empty buffer only shows that a call is missing from those that were assumed.
    if (launch.is(LaunchKind::Prepared))
      question.conditions.push_back(bytes > 0);
    if (form.formula(question.claim) == prover::NormalForm::kFalse)
      return verdictOnProof(question);
    const std::vector<prover::FormulaId> key = prover.keyOf(question);
    if (const auto known = settled.find(key); known != settled.end())
      return known->second == BoundsVerdict::Proved ? verdictOnProof(question) : known->second;
    const bool isNoteAtMost = isCallersToFit(inspection, access, position, bytes);
    if (!inspection.mayAsk(access.range, launch.range))
      return judgeInHaste(access, question, key, causeOfDoubt(access, bytes));
    prover::Answer answer = isNoteAtMost && !inspection.wantsNotes()
                                ? prover::Answer{prover.isImpossible(question), std::nullopt}
                                : prover.ask(question);
    if (answer.isImpossible) {
      settled[key] = BoundsVerdict::Proved;
      return verdictOnProof(question);
    }
    const Traits unknowns =
        question.claim.influences() | inspection.pool.allOf(access.path).influences();
    const bool restsOnData =
        unknowns.hasAny(Traits::of(Opacity::Loaded) | Traits::of(Opacity::Polled));
    if (!answer.witness && restsOnData && !isNoteAtMost && !launch.is(LaunchKind::Assumed) &&
        !isUnrelated(launch, access, bytes))
      if (std::optional<Overrun> overrun = findDataOverrun(
              inspection, inputs, {&access, question, {}, {}, {}, isBeforeStart, {}, {}, subobject},
              bytes))
        return add(std::move(*overrun)) ? BoundsVerdict::Refuted : causeOfDoubt(access, bytes);
    if (!answer.witness && !restsOnData && inspection.wantsNotes()) {
      question.mayChooseOpaque = true;
      answer.witness = prover.findWitness(question);
    }
    if (!answer.witness)
      return settled[key] = causeOfDoubt(access, bytes);
    Overrun overrun{
        &access, question, *answer.witness, doubtsOf(*answer.witness), {}, isBeforeStart,
        {},      {},       subobject};
    if (restsOnCaller(overrun.witness))
      gradeParameters(inspection, overrun, bytes);
    else if (launch.bufferOf(access).isDynamicShared && !subobject && !isBeforeStart &&
             isUnrelated(launch, access, bytes))
      overrun.doubts |= Doubt::UnseenCaller;
    return add(std::move(overrun)) ? BoundsVerdict::Refuted : causeOfDoubt(access, bytes);
  }

  void classify(Overrun &overrun) const {
    const Access &access = *overrun.access;
    const Traits coordinates = access.offset.traits() & overrun.along;
    const Traits blocks = coordinates & Traits::of(SymbolKind::BlockIdx);
    const bool isGlobal =
        launch.bufferOf(access).space == MemorySpace::Global && !launch.is(LaunchKind::Assumed);
    for (const Expr condition : conjunctsOf(access.path)) {
      if (isGlobal && condition.has(blocks.isEmpty() ? coordinates : blocks))
        overrun.guard = condition;
    }
    overrun.isByPosition =
        isGlobal && !coordinates.isEmpty() && !launch.kernel->isElementwise &&
        (!overrun.subobject || (overrun.subobject->kind != SubobjectKind::Member &&
                                overrun.subobject->position.has(Traits::coordinates())));
  }

  bool shareCause(const Overrun &a, const Overrun &b) const {
    if (isFirm(a.doubts) != isFirm(b.doubts))
      return false;
    const auto happensIn = [&](const Overrun &overrun, const prover::Witness &witness) {
      return witness[overrun.question.claim &&
                     inspection.pool.allOf(overrun.question.conditions)] != 0;
    };
    return prover.areEqual(a.access->offset * b.access->width,
                           b.access->offset * a.access->width) ||
           a.access->range.line == b.access->range.line || a.access->buffer == b.access->buffer ||
           (a.lacksGuard() && b.lacksGuard()) || (a.passesGuard() && b.passesGuard()) ||
           happensIn(b, a.witness) || happensIn(a, b.witness);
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
  DataInputs inputs{launch};
  Reaches reaches{launch};
  /// At ordinary sizes.
  std::map<std::vector<prover::FormulaId>, BoundsVerdict> settled;
};

} // namespace

const Bounds &boundsOf(Inspection &inspection) {
  return inspection.rememberBounds([&] { return BoundsChecker(inspection).run(); });
}

} // namespace indexlint::analyses
