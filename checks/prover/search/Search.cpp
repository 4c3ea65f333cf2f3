#include "checks/prover/search/Search.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"

#include <algorithm>
#include <set>
#include <utility>

namespace indexlint::prover {
namespace {

constexpr int kStepsPerRound = 1200;
constexpr int kStepsForCounting = 6000;
constexpr int kTriesPerSize = 24;
constexpr int kSpareTries = 64;
constexpr size_t kMostUnfinishedRounds = 3;
constexpr Int kLargest = kInfinity;
constexpr Int kSmallest = -kInfinity;
constexpr Int kAllArgumentsGiven = 32;
constexpr Int kFewValues = 16;

/// What the first, second and later sizes would like to be, in one round.
using Preference = std::array<Int, 3>;

llvm::ArrayRef<Preference> roundsOf(Sizes plan) {
  static constexpr std::array<Preference, 13> kAwkward{{{1000, 100, 10},
                                                        {1000, 100, 10},
                                                        {37, 259, 5},
                                                        {259, 5, 37},
                                                        {5, 37, 259},
                                                        {1, 1, 1},
                                                        {2, 3, 2},
                                                        {4099, 33, 3},
                                                        {1024, 1024, 64},
                                                        {kLargest, 3, 3},
                                                        {3, kLargest, 3},
                                                        {kLargest, kLargest, kLargest},
                                                        {kSmallest, kSmallest, kSmallest}}};
  static constexpr std::array<Preference, 6> kAlike{{{1000, 1000, 1000},
                                                     {1000, 1000, 1000},
                                                     {100, 100, 100},
                                                     {37, 37, 37},
                                                     {5, 5, 5},
                                                     {4099, 4099, 4099}}};
  static constexpr std::array<Preference, 4> kAmple{
      {{4096, 4096, 4096}, {1024, 1024, 1024}, {256, 256, 256}, {32768, 256, 256}}};
  static constexpr std::array<Preference, 4> kUnequal{
      {{1024, 256, 64}, {64, 256, 1024}, {64, 256, 64}, {256, 64, 256}}};
  if (plan == Sizes::Unequal)
    return kUnequal;
  if (plan == Sizes::Awkward)
    return kAwkward;
  if (plan == Sizes::Alike)
    return kAlike;
  return llvm::ArrayRef(kAmple).drop_back(plan == Sizes::Round ? 1 : 0);
}

} // namespace

Search::Search(const Launch &launch, const Domains &domains, llvm::ArrayRef<Expr> conditions,
               bool mayChooseOpaque)
    : domains(domains) {
  for (const Expr condition : conditions) {
    valuation.add(condition);
    hasDeviceProperty |= condition.has(SymbolKind::Device);
  }
  // By index, since adding an axis's extent may add symbols.
  for (size_t at = 0; at < valuation.symbols().size(); ++at) {
    const auto [symbol, slot] = valuation.symbols()[at];
    Unknown unknown{symbol, slot, domains.forWitness(symbol), std::nullopt, 1};
    if (symbol.has(Traits::coordinates())) {
      const Dim3 &extents = symbol.is(SymbolKind::ThreadIdx) ? launch.block : launch.grid;
      unknown.extent = valuation.add(extents[symbol.symbol().axis]);
    }
    if (symbol.is(SymbolKind::Opaque) && !mayChooseOpaque)
      continue;
    if (symbol.is(SymbolKind::Opaque))
      unknown.domain = intersect(unknown.domain, {0, kLargestOrdinarySize});
    const bool isSize = symbol.has(Traits::sizes() | Traits::of(SymbolKind::ArgumentCount)) ||
                        (symbol.is(SymbolKind::Opaque) && !symbol.symbol().isPerThread);
    // A question may pin a size, and then running out of threads is a proof.
    for (const Expr condition : conditions) {
      if (condition.is(Operator::Equal) && condition.operand(0) == symbol &&
          condition.operand(1).isConstant() &&
          unknown.domain.contains(condition.operand(1).value()))
        unknown.domain = condition.operand(1).range();
    }
    (isSize ? sizes : threads).push_back(unknown);
  }
  llvm::stable_sort(sizes, [](const Unknown &a, const Unknown &b) {
    return a.symbol.is(SymbolKind::ArgumentCount) && !b.symbol.is(SymbolKind::ArgumentCount);
  });
  describeGoals(conditions);
}

void Search::describeGoals(llvm::ArrayRef<Expr> conditions) {
  const std::vector<SizeSet> sources =
      valuation.sourcesAmong(llvm::map_to_vector(sizes, std::mem_fn(&Unknown::slot)));
  for (const Expr condition : conditions) {
    const Valuation::Slot slot = valuation.add(condition);
    goals.push_back({slot, sources[slot], !condition.has(Traits::varying())});
    // The launch's extents limit the coordinates.
    for (const Unknown &thread : threads) {
      if (thread.extent && condition.has(thread.symbol.traits() & Traits::coordinates()))
        goals.back().sizes |= sources[*thread.extent];
    }
  }
  for (const auto &[left, right] : valuation.fixedEquations())
    equations.push_back({left, right, (sources[left] | sources[right]).find_last()});
}

int64_t Search::workDone() const {
  constexpr int64_t kStepsPerUnit = 40;
  return valuation.stepsRun() / kStepsPerUnit;
}

Interval Search::truth() const {
  Interval all = Interval::point(1);
  for (const Goal &goal : goals) {
    if (valuation[goal.slot].isFalse())
      return Interval::point(0);
    if (!valuation[goal.slot].isTrue())
      all = Interval::boolean();
  }
  return all;
}

std::vector<Int> Search::candidates(size_t position, Sizes plan, unsigned round) const {
  const Unknown &size = sizes[position];
  if (size.symbol.is(SymbolKind::ArgumentCount)) {
    if (round == 0)
      return {1, 2, 3, 4, 5, 6, 7, 8};
    return {kAllArgumentsGiven, 8, 7, 6, 5, 4, 3, 2, 1};
  }
  const Preference &wishes = roundsOf(plan)[round];
  const size_t rank = position - (sizes.front().symbol.is(SymbolKind::ArgumentCount) ? 1 : 0);
  const Int wish = wishes[std::min(rank, wishes.size() - 1)];
  std::vector<Int> wanted{std::clamp(wish, size.domain.lo, size.domain.hi)};
  if (size.symbol.type().isBool())
    wanted = {round % 2};
  for (const Int landmark : domains.landmarks(size.symbol))
    llvm::append_values(wanted, landmark, landmark + 1, landmark - 1);
  for (const Unknown &earlier : llvm::ArrayRef(sizes).take_front(position))
    wanted.push_back(valuation[earlier.slot].lo);
  const bool isRound = plan != Sizes::Awkward && plan != Sizes::Alike;
  if (!isRound)
    llvm::append_values(wanted, 1056, 96, 33, 3);
  // So that the difference of two sizes is odd in some round.
  if (!isRound && round % 2 == 1)
    wanted.insert(wanted.begin() + 1, wish - 1);
  llvm::append_values(wanted, 1024, 256, 64, 32, 4, 2, 1, 0);
  // Only where the source or the hardening rules allow for more than ordinary sizes.
  for (const unsigned bits : {16U, 20U, 24U, 27U, 30U, 31U, 33U})
    wanted.push_back(powerOfTwo(bits));
  std::vector<Int> distinct;
  for (const Int value : wanted) {
    if (size.domain.contains(value) && !llvm::is_contained(distinct, value))
      distinct.push_back(value);
  }
  // Of a few values, such as the ranks that a check admits, the smallest gets its turn too.
  if (size.symbol.symbol().isOfTensor && size.domain.hi <= kFewValues && round % 2 == 1)
    llvm::sort(distinct);
  return distinct;
}

// A goal that is still in doubt when all its sizes are chosen is at the mercy of an opaque value.
const Search::Goal *Search::failedGoal(size_t position) const {
  const auto *failed = llvm::find_if(llvm::ArrayRef(goals), [&](const Goal &goal) {
    const Interval holds = valuation[goal.slot];
    return holds.isFalse() || (!holds.isTrue() && goal.isOfSizesAlone &&
                               std::cmp_less_equal(goal.sizes.find_last(), position));
  });
  return failed != llvm::ArrayRef(goals).end() ? failed : nullptr;
}

// The values that meet the equations in which this size is the last unknown, if they are linear.
std::vector<Int> Search::solutionsFor(size_t position) {
  const auto own = llvm::make_filter_range(equations, [&](const Equation &equation) {
    return std::cmp_equal(equation.lastSize, position);
  });
  const auto gapsAt = [&](Int value) {
    valuation.set(sizes[position].slot, Interval::point(value));
    valuation.update();
    return llvm::map_to_vector(own, [&](const Equation &equation) {
      return valuation[equation.left] - valuation[equation.right];
    });
  };
  std::vector<Int> solutions;
  if (own.empty())
    return solutions;
  // Far apart and round, so that a division by a constant looks linear too.
  constexpr Int kStep = 4096;
  for (const auto [near, far] : llvm::zip(gapsAt(kStep), gapsAt(2 * kStep))) {
    if (!near.isPoint() || !far.isPoint() || near == far || !kInt64.range().contains(near))
      continue;
    const Int solution = kStep - (near.lo * kStep / (far.lo - near.lo));
    if (sizes[position].domain.contains(solution) && !llvm::is_contained(solutions, solution))
      solutions.push_back(solution);
  }
  return solutions;
}

std::optional<Search::SizeSet> Search::chooseSizes(size_t position, Sizes plan, unsigned round,
                                                   int &triesLeft) {
  if (position == sizes.size())
    return std::nullopt;
  SizeSet blamed(sizes.size());
  std::vector<Int> values = candidates(position, plan, round);
  for (size_t at = 0; at < values.size() && --triesLeft >= 0 && workDone() < workLimit; ++at) {
    valuation.set(sizes[position].slot, Interval::point(values[at]));
    resetThreads();
    const Goal *failed = failedGoal(position);
    const std::optional<SizeSet> culprits =
        failed != nullptr ? failed->sizes : chooseSizes(position + 1, plan, round, triesLeft);
    if (!culprits)
      return std::nullopt;
    // No other value of this size would help.
    if (!culprits->test(position)) {
      blamed = *culprits;
      break;
    }
    blamed |= *culprits;
    if (at == 0 && failed != nullptr)
      llvm::copy(solutionsFor(position), std::inserter(values, values.begin() + 1));
  }
  valuation.set(sizes[position].slot, sizes[position].domain);
  return blamed;
}

void Search::resetThreads() {
  for (const Unknown &thread : threads) {
    if (!thread.extent)
      valuation.set(thread.slot, thread.domain);
  }
  valuation.update();
  for (const Unknown &thread : threads) {
    if (thread.extent)
      valuation.set(thread.slot,
                    {0, std::clamp<Int>(valuation[*thread.extent].hi - 1, 0, thread.domain.hi)});
  }
  valuation.updateVarying();
}

// Bisecting what moves an index most comes first, as in reading a number from its left.
void Search::weighThreads() {
  constexpr Int kStride = 64;
  const auto sides = valuation.comparisons();
  const auto gaps = [&] {
    valuation.updateVarying();
    std::vector<Interval> result;
    result.reserve(sides.size());
    for (const auto &[left, right] : sides)
      result.push_back(valuation[left] - valuation[right]);
    return result;
  };
  for (const Unknown &thread : threads)
    valuation.set(thread.slot, Interval::point(1));
  const std::vector<Interval> origin = gaps();
  for (Unknown &thread : threads) {
    valuation.set(thread.slot, Interval::point(1 + kStride));
    thread.weight = 1;
    for (const auto [before, after] : llvm::zip(origin, gaps())) {
      if (before.isPoint() && after.isPoint())
        thread.weight =
            std::max(thread.weight, static_cast<double>(absolute(after.lo - before.lo)));
    }
    valuation.set(thread.slot, Interval::point(1));
  }
  resetThreads();
}

Search::Unknown *Search::widest() {
  Unknown *best = nullptr;
  double bestSpan = 0;
  for (Unknown &thread : threads) {
    const Interval range = valuation[thread.slot];
    if (const double span = thread.weight * static_cast<double>(range.hi - range.lo);
        span > bestSpan) {
      best = &thread;
      bestSpan = span;
    }
  }
  return best;
}

Search::Outcome Search::findThread() {
  if (workDone() >= workLimit)
    stepsLeft = 0;
  if (--stepsLeft < 0)
    return Outcome::GaveUp;
  valuation.updateVarying();
  const Interval verdict = truth();
  if (verdict.isTrue() || verdict.isFalse())
    return verdict.isTrue() ? Outcome::Found : Outcome::Impossible;
  const Unknown *split = widest();
  if (split == nullptr)
    return Outcome::GaveUp;
  const Interval whole = valuation[split->slot];
  // Most loops end early, so a vast range is cut near its start.
  constexpr Int kVast = 1 << 16;
  const Int middle = whole.hi - whole.lo > kVast * kVast && whole.lo < kVast
                         ? kVast
                         : floorDivide(whole.lo + whole.hi, 2);
  Outcome outcome = Outcome::Impossible;
  for (const Interval half : {Interval{whole.lo, middle}, Interval{middle + 1, whole.hi}}) {
    valuation.set(split->slot, half);
    const Outcome inHalf = findThread();
    if (inHalf == Outcome::Found)
      return inHalf;
    if (inHalf == Outcome::GaveUp)
      outcome = inHalf;
  }
  valuation.set(split->slot, whole);
  return outcome;
}

Assignment Search::snapshot(bool withThreads) const {
  Assignment values;
  for (const Unknown &size : sizes)
    values[size.symbol] = valuation[size.slot].lo;
  for (const Unknown &thread : llvm::ArrayRef(threads).take_front(withThreads ? threads.size() : 0))
    values[thread.symbol] = valuation[thread.slot].lo;
  return values;
}

std::optional<Assignment> Search::run(Sizes plan, int64_t effort,
                                      llvm::function_ref<bool(const Assignment &)> accepts) {
  workLimit = workDone() + effort;
  std::set<std::vector<Int>> tried;
  const bool areSizesFixed = llvm::all_of(sizes, [&](const Unknown &size) {
    // A witness's domain may be narrower than what a proof must cover.
    return size.domain.isPoint() &&
           (domains.forProof(size.symbol).isPoint() || !domains.forWitness(size.symbol).isPoint());
  });
  const size_t rounds = areSizesFixed ? 1 : roundsOf(plan).size();
  for (unsigned round = 0;
       round < rounds && workDone() < workLimit && unfinishedSizes.size() < kMostUnfinishedRounds;
       ++round) {
    for (const Unknown &size : sizes)
      valuation.set(size.slot, size.domain);
    int triesLeft = kSpareTries + (kTriesPerSize * static_cast<int>(sizes.size()));
    if (!areSizesFixed && chooseSizes(0, plan, round, triesLeft).has_value())
      continue;
    std::vector<Int> chosen;
    chosen.reserve(sizes.size());
    for (const Unknown &size : sizes)
      chosen.push_back(valuation[size.slot].lo);
    if (!tried.insert(chosen).second)
      continue;
    resetThreads();
    weighThreads();
    stepsLeft = kStepsPerRound;
    const Outcome outcome = findThread();
    if (outcome == Outcome::Found && (!accepts || accepts(snapshot(true))))
      return snapshot(true);
    if (stepsLeft < 0)
      unfinishedSizes.push_back(snapshot(false));
    isExhaustive = outcome == Outcome::Impossible && areSizesFixed && !hasDeviceProperty;
  }
  return std::nullopt;
}

std::optional<Int> Search::count() {
  valuation.updateVarying();
  const Interval verdict = truth();
  Int total = verdict.isTrue() ? 1 : 0;
  if (verdict.isPoint()) {
    for (const Unknown &thread : threads)
      total *= valuation[thread.slot].hi - valuation[thread.slot].lo + 1;
    return total;
  }
  const Unknown *split = widest();
  if (split == nullptr || --stepsLeft < 0)
    return std::nullopt;
  const Interval whole = valuation[split->slot];
  const Int middle = floorDivide(whole.lo + whole.hi, 2);
  for (const Interval half : {Interval{whole.lo, middle}, Interval{middle + 1, whole.hi}}) {
    valuation.set(split->slot, half);
    const std::optional<Int> inHalf = count();
    if (!inHalf)
      return std::nullopt;
    total += *inHalf;
  }
  valuation.set(split->slot, whole);
  return total;
}

std::optional<Int> Search::countThreads(const Assignment &fixed) {
  if (llvm::any_of(threads, [](const Unknown &thread) { return !thread.extent; }))
    return std::nullopt;
  for (const Unknown &size : sizes)
    valuation.set(size.slot, Interval::point(fixed.lookup_or(size.symbol, size.domain.lo)));
  resetThreads();
  weighThreads();
  stepsLeft = kStepsForCounting;
  return count();
}

} // namespace indexlint::prover
