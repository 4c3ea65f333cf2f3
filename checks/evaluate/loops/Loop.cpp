#include "checks/evaluate/loops/Loop.h"

#include "checks/evaluate/loops/Induction.h"
#include "checks/evaluate/loops/LoopProbe.h"
#include "checks/evaluate/loops/LoopShape.h"
#include "checks/evaluate/loops/Recurrences.h"
#include "checks/evaluate/machine/Machine.h"
#include "checks/model/symbolic/Comparison.h"
#include "checks/model/symbolic/ExprWalk.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace indexlint::evaluate {
namespace {

constexpr unsigned kLongestGeometricLoop = 31;
constexpr unsigned kLongestUnrolledLoop = 8;
constexpr unsigned kLongestUnrolledInKernel = 4;
constexpr unsigned kOpenRoundsWithLaunches = 1;
constexpr unsigned kMostUnrolledBodies = 160;
constexpr Int kLargestTable = 256;
constexpr Int kLongestMemberArray = 4096;
constexpr Int kMostIterations = powerOfTwo(40);

/// Whether a test that has failed can hold again, because its arithmetic wraps.
bool mayHoldAgain(Expr test) {
  bool wraps = false;
  walk(test, [&](Expr node) {
    const bool moves = node.has(Traits::of(Opacity::Carried)) && !node.is(ExprKind::Symbol);
    wraps |=
        moves && node.type().isUnsigned() && (node.is(ExprKind::Cast) || node.is(ExprKind::Binary));
    return moves;
  });
  return wraps;
}

bool stepsUnderTest(const Variant &variant) {
  return !variant.step && variant.initial.type.isInteger() &&
         variant.initial.value.has(Traits::coordinates()) &&
         variant.atEnd.unnamed().is(ExprKind::Select) &&
         !variant.atEnd.influences().hasAny(Traits::of(Opacity::Loaded) |
                                            Traits::of(Opacity::Exchanged));
}

/// Runs a loop: step by step where that pays, and else as one iteration with a counter.
class Loop : LoopProbe {
public:
  Loop(Machine &machine, LoopHints &hints, const Node &node) : LoopProbe(machine, hints, node) {}

  void run() {
    const std::vector<Expr> entryPath = state.path;
    const size_t departuresBefore = machine.departureCount();
    std::vector<State> outerBreaks = std::exchange(departures.breaks, {});
    // A `do` is left out, since most are a macro's and run once.
    const llvm::SaveAndRestore outerBranches(machine.branchesOutsideLoop,
                                             node.detail == 0 && running != nullptr
                                                 ? machine.branches.size()
                                                 : machine.branchesOutsideLoop);
    if (node.detail != 0)
      runBody();
    if (isGeometric(*machine.frame->routine.function, node))
      unroll(kLongestGeometricLoop);
    if (state.isLive && !endsAtOnce())
      summarise();
    llvm::append_range(exits, std::exchange(departures.breaks, std::move(outerBreaks)));
    exits.push_back(std::move(state));
    state = merge(memory, std::move(exits));
    if (state.isLive && machine.departureCount() == departuresBefore)
      state.path = entryPath;
  }

private:
  Expr peekAtTest() {
    const llvm::SaveAndRestore unchanged(state);
    const llvm::SaveAndRestore quiet(machine.probeDepth, machine.probeDepth + 1);
    return test();
  }

  bool endsAtOnce() {
    if (!peekAtTest().isFalse())
      return false;
    test();
    return true;
  }

  void unroll(unsigned iterations) {
    const unsigned outerFactor = machine.unrollFactor;
    const llvm::SaveAndRestore restored(machine.unrollFactor);
    const size_t launchesBefore = machine.launchesMet;
    for (unsigned done = 0; done < iterations && state.isLive; ++done) {
      const Expr next = peekAtTest();
      machine.unrollFactor = outerFactor * (next.isConstant() ? done + 1 : iterations);
      if (next.has(SymbolKind::Opaque) || machine.isOverBudget() ||
          machine.unrollFactor > kMostUnrolledBodies)
        return;
      // Each round would be another way to reach its launches.
      if (done >= kOpenRoundsWithLaunches && !next.isConstant() &&
          machine.launchesMet != launchesBefore)
        return;
      exits.push_back(machine.branch(test()));
      runBody();
    }
  }

  /// An unsigned counter that goes down wraps at 0, unless the test stops it exactly there.
  bool mayWrap(const Variant &variant, Expr step) const {
    if (!variant.initial.type.isUnsigned())
      return false;
    if (step.range().lo >= 0)
      return variant.initial.value.isConstant() && variant.initial.value.value() > INT32_MAX;
    const std::optional<Comparison> test = comparisonOf(probeTest);
    const bool stopsAtZero = test && test->high.unnamed() == variant.placeholder &&
                             (test->kind == Comparison::Kind::Less ||
                              (test->kind == Comparison::Kind::NotEqual && test->low.isFalse()));
    return !stopsAtZero || !step.isConstant(-1);
  }

  /// The variant after `count` iterations, of which `hasRun` says that there was at least one.
  Expr valueAfter(const Variant &variant, Expr count, Expr hasRun) {
    const Cell &cell = variant.initial;
    if (variant.step && variant.step->isConstant(0))
      return cell.value;
    if (const std::optional<Expr> closed = recurrences.valueAfter(variant, count))
      return *closed;
    if (!variant.step) {
      if (variant.isRetargeted || !variant.movesWithinObject())
        for (const Expr pointer : {cell.value, variant.atEnd})
          memory.markEscaped(state.store, pointer);
      const Expr later =
          variant.movesWithinObject()
              ? pool.moved(cell.value, values.opaque(kExact, Opacity::Carried, {variant.atEnd}))
              : machine.unknownOf(cell.type, Opacity::Carried,
                                  {cell.value, variant.atEnd, probeTest});
      return pool.select(hasRun, later, cell.value);
    }
    const Expr advance = count * *variant.step;
    if (variant.movesWithinObject())
      return pool.moved(cell.value, cell.value.operand(0) + advance);
    if (mayWrap(variant, *variant.step))
      return pool.cast(cell.type, cell.value + advance);
    // The name goes to the sum, or a witness would give the counter its starting value.
    const bool isNamed = cell.value.is(ExprKind::Named);
    const Expr sum = pool.binary(Operator::Add, cell.type.isSigned() ? cell.type : kExact,
                                 isNamed ? cell.value.operand(0) : cell.value, advance);
    return isNamed ? pool.named(cell.value.name(), cell.value.place(), sum) : sum;
  }

  /// Turns what the probe found, in terms of placeholders, into the same for one iteration.
  Rewriter atIteration(Expr count) {
    llvm::DenseMap<Expr, Expr> replacements;
    for (const Variant &variant : llvm::make_second_range(variants)) {
      const Expr value = valueAfter(variant, count, count > 0);
      if (!value.type().isPointer())
        replacements[variant.placeholder] = value;
      else if (value.is(ExprKind::Address))
        replacements[variant.placeholder] = value.operand(0);
    }
    return substituting(std::move(replacements));
  }

  bool leavesEarly() const { return probeDepartures.count() != 0; }

  /// For the search for a logarithm, which on the host may also end with a bare `break`.
  bool findLogarithmicCount() {
    const auto changesNothing = [&](const State &leaving) {
      return !values.isInKernel && leaving.store == probeStart;
    };
    if (!probeEnd.isLive || probeDepartures.count() != probeDepartures.breaks.size() ||
        !llvm::all_of(probeDepartures.breaks, changesNothing))
      return false;
    const auto goesOn = llvm::ArrayRef(probeEnd.path).drop_front(entry.path.size());
    needsExactHit = llvm::any_of(llvm::make_second_range(variants), [&](const Variant &variant) {
      if (variant.step && variant.step->isConstant(1) && variant.initial.value.isConstant())
        tripCount = roundsToReach(goesOn, variant.placeholder, variant.initial.value.value(),
                                  values.loopDepth);
      return tripCount.has_value();
    });
    if (tripCount)
      probeDepartures.breaks.clear();
    return tripCount.has_value();
  }

  void findTripCount() {
    Rewriter first = atIteration(pool.constant(0));
    firstTest = first(probeTest);
    if (findLogarithmicCount())
      return;
    const std::optional<Countdown> countdown = asCountdown(probeTest, steps, values.loopDepth);
    const bool wraps = llvm::any_of(llvm::make_second_range(variants), [&](const Variant &variant) {
      return variant.step && mayWrap(variant, *variant.step);
    });
    if (!countdown || wraps)
      return;
    const Expr gap = first(countdown->gap);

    needsExactHit = countdown->needsExactHit;
    if (mayHoldAgain(probeTest))
      firstGap = Countdown{gap, countdown->rate};
    // A `!=` loop that starts past its end, or steps over it, runs on until something overflows.
    const Expr fewest = needsExactHit ? pool.select(gap < 0 || !equal(gap % countdown->rate, 0),
                                                    countdown->rate * kMostIterations, gap)
                                      : pool.binary(Operator::Max, kExact, gap, pool.constant(0));
    tripCount = countdown->rate.isConstant(1)
                    ? fewest
                    : pool.binary(Operator::CeilDivide, kExact, fewest, countdown->rate);
  }

  /// A short loop on the host that fills or reads a table of buffers or sizes is followed step by
  /// step, as is one in a kernel that steps an index under a test.
  bool isWorthUnrolling() {
    if (!tripCount || !tripCount->isConstant() || tripCount->value() > kLongestUnrolledLoop)
      return false;
    if (values.isInKernel)
      return tripCount->value() <= kLongestUnrolledInKernel &&
             llvm::any_of(llvm::make_second_range(variants), stepsUnderTest);
    const auto isTable = [&](const auto &each) {
      const std::optional<Expr> bytes = memory[each.first].bytes;
      return memory[each.first].hasGrown || (bytes && bytes->range().hi <= kLargestTable);
    };
    return memory.tableReads != tableReadsBefore || llvm::any_of(scrambled, isTable) ||
           llvm::any_of(llvm::make_second_range(variants), [](const Variant &variant) {
             return !variant.step && !variant.initial.type.isFloat();
           });
  }

  /// The probe's index could be anything, so filling one array of a struct seemed to overwrite all
  /// its members. With the counter's range known, one more run tells which it really reaches.
  void narrowScrambling() {
    // A kernel has many such loops, so there it is done only where values are at stake.
    const auto isWorthIt = [&](ObjectId object) {
      return !values.isInKernel ||
             (memory[object].space == MemorySpace::Local &&
              llvm::any_of(memory.contents(entry.store, object).cells, [](const Cell &cell) {
                return !cell.value.isConstant() && !cell.value.real();
              }));
    };
    if (llvm::none_of(llvm::make_first_range(scrambled), isWorthIt) || !tripCount ||
        leavesEarly() || !Interval{1, kLongestMemberArray}.contains(tripCount->range().hi))
      return;
    const llvm::SaveAndRestore quiet(machine.probeDepth, machine.probeDepth + 1);
    const llvm::SaveAndRestore outerDepartures(departures, Departures{});
    const Expr counter =
        values.unknown(SymbolKind::Counter, kExact, {}, {}, {0, tripCount->range().hi - 1});
    enterWith([&](const Variant &variant) { return valueAfter(variant, counter, counter > 0); });
    remeasureScrambling();
  }

  /// The conditions under which iteration `counter` begins, beyond its own test.
  void assumeReached(Expr counter) {
    if (tripCount) {
      state.assume(firstTest);
      if (needsExactHit)
        state.assume(counter < *tripCount);
      else if (firstGap)
        state.assume(counter * firstGap->rate < firstGap->gap);
      if (!leavesEarly())
        return;
    }
    Expr goesOn = probeEnd.isLive ? probeTest : pool.boolean(false);
    if (probeEnd.isLive && leavesEarly())
      goesOn = pool.allOf(llvm::ArrayRef(probeEnd.path).drop_front(entry.path.size()));
    state.assume(pool.everyEarlier(counter, counter, atIteration(counter)(goesOn)));
    if (!goesOn.has(Traits::of(Opacity::Loaded)) && !goesOn.has(Traits::of(Opacity::Polled)))
      state.assume(equal(counter, 0) || atIteration(counter - 1)(goesOn));
  }

  void recordIteration() {
    const llvm::SaveAndRestore outerDepartures(departures, Departures{});
    const Int most = tripCount ? std::min(tripCount->range().hi, kMostIterations) : kMostIterations;
    const Expr counter = values.unknown(SymbolKind::Counter, kExact, {}, {}, {0, most});
    enterWith([&](const Variant &variant) { return valueAfter(variant, counter, counter > 0); });
    assumeReached(counter);
    state.assume(test());
    const size_t firstAccess = running != nullptr ? running->accesses.size() : 0;
    const std::vector<Expr> path = state.path;
    runBody();
    if (running != nullptr)
      noteWrapping(counter, path, firstAccess);
  }

  /// Counters are taken not to wrap. Where one may, the accesses that follow it are not proved.
  void noteWrapping(Expr counter, llvm::ArrayRef<Expr> path, size_t firstAccess) {
    for (const Variant &variant : llvm::make_second_range(variants)) {
      const Cell &cell = variant.initial;
      // To step by one under a strict test cannot pass the limit that it tests.
      const std::optional<Comparison> limit = comparisonOf(probeTest);
      if (!variant.step || !cell.type.isInteger() || cell.type.bits > kInt32.bits ||
          variant.step->isConstant(0) || mayWrap(variant, *variant.step) ||
          !symbolsOf(probeTest).contains(variant.placeholder) ||
          (Interval{-1, 1}.contains(variant.step->range()) && limit &&
           limit->kind != Comparison::Kind::LessEqual))
        continue;
      const Expr next = cell.value + (counter + 1) * *variant.step;
      std::vector<Expr> wraps = path;
      wraps.push_back(next > cell.type.range().hi || next < cell.type.range().lo);
      std::set<SourceRange> places;
      for (const Access &access : llvm::drop_begin(running->accesses, firstAccess))
        if (!wraps.back().isFalse() && access.offset.has(SymbolKind::Counter) &&
            symbolsOf(access.offset, Traits::of(SymbolKind::Counter)).contains(counter) &&
            places.insert(access.range).second)
          running->blindSpots.push_back({access.range, BoundsVerdict::CounterMayWrap, wraps});
    }
  }

  /// Makes opaque what `other` has changed since the start of the iteration.
  void blurChanges(const Store &other, Expr mayHaveHappened) {
    for (const auto &[object, old, contents] : memory.changes(probeStart, other)) {
      if (!outlivesIteration(object))
        continue;
      if (contents.regions != old.regions)
        memory.fill(state.store, object, {}, std::nullopt, Filling::Opaque);
      for (const Cell &cell : contents.cells) {
        if (const Cell *same = old.cellAt(cell.offset);
            same != nullptr && same->value == cell.value)
          continue;
        memory.markEscaped(other, cell.value);
        const Expr changed = cell.value.loopDepth() <= values.loopDepth && !cell.type.isPointer()
                                 ? cell.value
                                 : machine.unknownOf(cell.type, Opacity::Carried, {cell.value});
        const Expr kept =
            memory.read(object, memory.contents(state.store, object), cell.offset, cell.type);
        memory.write(state.store, object,
                     {cell.offset, cell.type, pool.select(mayHaveHappened, changed, kept)});
      }
    }
  }

  /// Sends a path that left the loop early on its way, in some iteration that is not known.
  State departure(const State &leaving) {
    const Expr happens =
        firstTest &&
        values.opaque(kBool, Opacity::Carried,
                      {pool.allOf(llvm::ArrayRef(leaving.path).drop_front(entry.path.size()))});
    State staying = machine.branch(happens);
    blurChanges(leaving.store, pool.boolean(true));
    return std::exchange(state, std::move(staying));
  }

  void leave() {
    if (firstTest.loopDepth() > values.loopDepth)
      firstTest = values.opaque(kBool, Opacity::Carried, {firstTest});
    Expr count =
        values.fresh({.name = {}, .range = {0, kMostIterations}, .opacity = Opacity::Carried},
                     kExact, {probeTest});
    if (tripCount)
      count = leavesEarly() ? pool.binary(Operator::Min, kExact, *tripCount, count) : *tripCount;
    count = tripCount ? count : pool.select(firstTest, count, pool.constant(0));
    enterWith([&](const Variant &variant) { return valueAfter(variant, count, firstTest); });
    blurChanges(afterTest, pool.boolean(true));
    for (const State &leaving : probeDepartures.returns)
      departures.returns.push_back(departure(leaving));
    for (const State &leaving : probeDepartures.throws)
      departures.throws.push_back(departure(leaving));
    for (const auto &[label, leaving] : probeDepartures.gotos)
      departures.gotos.emplace(label, departure(leaving));
    for (const State &leaving : probeDepartures.breaks)
      blurChanges(leaving.store, firstTest && values.opaque(kBool, Opacity::Carried));
    if (probeTest.isTrue() && probeDepartures.breaks.empty())
      state = State::dead();
    // It may have acquired what any thread has released, which only a run can tell.
    if (state.isLive && polls())
      machine.blurPhase(Scope::Grid);
  }

  bool polls() const {
    const auto isPolled = [](Expr value) {
      return value.influences().hasAny(Traits::of(Opacity::Polled));
    };
    // What it polls may reach its test only in the next round.
    const auto passesPollOn = [&](const Variant &variant) {
      return probeEnd.isLive && !tripCount && isPolled(variant.atEnd) &&
             symbolsOf(probeEnd.path).contains(variant.placeholder);
    };
    return values.isInKernel && (llvm::any_of(probeEnd.path, isPolled) ||
                                 llvm::any_of(llvm::make_second_range(variants), passesPollOn));
  }

  /// A loop that does nothing but poll is a wait.
  void markWait(size_t firstAccess) {
    const auto own = llvm::drop_begin(machine.running->accesses, firstAccess);
    if (llvm::none_of(own, [](const Access &each) { return each.kind == AccessKind::Write; }))
      for (Access &access : own)
        access.isAwaited = true;
  }

  void summariseRest() {
    Loop rest(machine, hints, node);
    rest.wasUnrolled = true;
    rest.summarise();
  }

  void summarise() {
    entry = state;
    firstInnerObject = memory.objectCount();
    const size_t launchesBefore = machine.launchesMet;
    const size_t copiesBefore = machine.copiesMet;
    {
      const llvm::SaveAndRestore inner(values.loopDepth,
                                       static_cast<uint16_t>(values.loopDepth + 1));
      probe();
      findSteps();
      recurrences.find(*this);
      findTripCount();
      narrowScrambling();
    }
    // A loop whose body never ends is an `if`: `while (!holds) Fatal()` is a check.
    if (!probeEnd.isLive && !leavesEarly() && !wasUnrolled) {
      state = std::move(entry);
      exits.push_back(machine.branch(test()));
      runBody();
      if (state.isLive)
        summariseRest();
      return;
    }
    // A host loop such as `while (side * side < 1500)` has no formula, but is quick to run.
    const bool isSearch = !values.isInKernel && !tripCount && firstTest.isTrue() &&
                          !probeTest.isTrue() && !leavesEarly() &&
                          machine.launchesMet == launchesBefore;
    if (!wasUnrolled && (isSearch || isWorthUnrolling())) {
      state = std::move(entry);
      unroll(isSearch ? kLongestGeometricLoop : kLongestUnrolledLoop);
      if (state.isLive && !endsAtOnce())
        summariseRest();
      return;
    }
    if (machine.isRecording() && (values.isInKernel || machine.launchesMet != launchesBefore ||
                                  machine.copiesMet != copiesBefore)) {
      const llvm::SaveAndRestore inner(values.loopDepth,
                                       static_cast<uint16_t>(values.loopDepth + 1));
      const size_t firstAccess = polls() ? machine.running->accesses.size() : 0;
      recordIteration();
      if (polls())
        markWait(firstAccess);
    }
    leave();
  }

  Recurrences recurrences;
  std::vector<State> exits;
  size_t tableReadsBefore = memory.tableReads;
  bool wasUnrolled = false;

  Expr firstTest;
  std::optional<Expr> tripCount;
  bool needsExactHit = false;
  /// Only where a round's own test does not show that the earlier ones passed theirs.
  std::optional<Countdown> firstGap;
};

} // namespace

void runLoop(Machine &machine, LoopHints &hints, const Node &loop) {
  Loop(machine, hints, loop).run();
}

} // namespace indexlint::evaluate
