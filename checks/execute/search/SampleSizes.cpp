#include "checks/execute/search/SampleSizes.h"

#include "checks/analyses/policy/Races.h"
#include "checks/analyses/threads/Collisions.h"
#include "checks/model/symbolic/Limits.h"
#include "checks/prover/Facts.h"
#include "checks/prover/search/Search.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::execute {
namespace {

constexpr int64_t kEffort = 5'000;
constexpr size_t kMostSizes = 40;

} // namespace

SampleSizes::SampleSizes(const Launch &launch, llvm::ArrayRef<Expr> further) : launch(launch) {
  std::vector<Expr> values{launch.block.volume(), launch.grid.volume(), launch.dynamicSharedBytes};
  for (const Access &access : launch.accesses) {
    values.push_back(access.offset);
    llvm::append_range(values, access.path);
  }
  for (const Argument &argument : launch.arguments)
    for (const Scalar &scalar : llvm::make_second_range(argument.contents))
      values.push_back(scalar.value);
  // Those of the shape come first. Past the limit they only need a value.
  sizes = symbolsOf(llvm::ArrayRef(values).take_front(3), Traits::sizes());
  ExprSet others;
  for (const Expr size : symbolsOf(values, Traits::sizes()))
    (sizes.size() < kMostSizes ? sizes : others).insert(size);
  for (const Expr fact : llvm::concat<const Expr>(launch.facts, further))
    llvm::append_range(conditions, conjunctsOf(prover::withoutUnrelatedTests(fact, {})));
  llvm::append_range(conditions,
                     analyses::contractOnUnusedAxes(launch, analyses::coordinatesUsedBy(launch)));
  std::vector<Expr> goals = conditions;
  // The search gives values only to the sizes that it meets.
  for (const Expr size : sizes)
    goals.push_back(size + 1 > size);
  goals.push_back(launch.block.volume() <= kMaxThreadsPerBlock);
  for (unsigned axis = 0; axis < kAxes; ++axis)
    llvm::append_values(goals, launch.block[axis] >= 1, launch.grid[axis] >= 1,
                        launch.grid[axis] <= kMaxGridExtent[axis]);
  const prover::Domains domains(launch, prover::SizeRange::Ordinary);
  noteModes(domains);
  if (const auto found =
          prover::Search(launch, domains, goals).run(prover::Sizes::Awkward, kEffort))
    base.emplace(*found);
  for (const Expr size : base ? others : ExprSet())
    base->values.try_emplace(size, std::clamp<Int>(2, size.range().lo, size.range().hi));
}

void SampleSizes::noteModes(const prover::Domains &domains) {
  std::vector<Expr> shaping{launch.block.volume(), launch.grid.volume(), launch.dynamicSharedBytes};
  for (const Access &access : launch.accesses)
    shaping.push_back(access.offset);
  const ExprSet counts = symbolsOf(shaping, Traits::sizes());
  for (const Expr size : sizes)
    if (const llvm::ArrayRef<Int> tested = domains.landmarks(size); size.type().isBool())
      modes[size] = 1;
    else if (!counts.contains(size) && !tested.empty() &&
             llvm::all_of(tested, [&](Int each) { return domains.isSingledOut(size, each); }))
      modes[size] = tested.front() != 0 ? tested.front() : 1;
}

bool SampleSizes::isAccepted(const prover::Witness &witness) const {
  const auto valueOf = [&](Expr value) { return witness.valueOf(value); };
  return witness.meets(conditions) == true && valueOf(launch.grid.volume()) &&
         valueOf(launch.block.volume()) && valueOf(launch.dynamicSharedBytes) &&
         !refusalOf(launch, valueOf);
}

llvm::ArrayRef<int64_t> SampleSizes::candidatesOf(SizePlan plan) {
  static constexpr int64_t kSmall[] = {7, 2, 5, 3, 11, 13, 8, 32, 64, 128};
  static constexpr int64_t kRagged[] = {37, 6, 301, 3, 43, 7, 11, 40, 64, 128};
  static constexpr int64_t kRound[] = {64, 32, 16, 8, 128, 256, 4, 2, 1 << 14, 1 << 20};
  static constexpr int64_t kAmple[] = {1024, 512, 256,  128,  64,      32,
                                       16,   8,   2048, 4096, 1 << 14, 1 << 22};
  static constexpr int64_t kLeast[] = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024};
  switch (plan) {
  case SizePlan::Small:
    return kSmall;
  case SizePlan::Ragged:
    return kRagged;
  case SizePlan::Ample:
    return kAmple;
  case SizePlan::Least:
    return kLeast;
  default:
    return kRound;
  }
}

// Of the sizes that add blocks, the one that adds fewest leaves most to each.
std::optional<prover::Witness> SampleSizes::withManyBlocks(const prover::Witness &witness) const {
  const Expr blocks = launch.grid.volume();
  std::optional<prover::Witness> best;
  for (prover::Witness &tried : withOneOf(witness, sizes, 1 << 17))
    if (tried[blocks] > witness[blocks] && (!best || tried[blocks] < (*best)[blocks]))
      best = std::move(tried);
  return best;
}

std::vector<prover::Witness> SampleSizes::withOneOf(const prover::Witness &witness,
                                                    const ExprSet &among, Int value) const {
  std::vector<prover::Witness> found;
  for (const Expr size : among) {
    prover::Witness tried = witness;
    tried.values[size] = value;
    if (!size.is(SymbolKind::Device) && !modes.contains(size) && size.range().contains(value) &&
        isAccepted(tried))
      found.push_back(std::move(tried));
  }
  return found;
}

std::optional<prover::Witness> SampleSizes::pick(SizePlan plan, bool flags) const {
  const llvm::ArrayRef<int64_t> candidates = candidatesOf(plan);
  const bool rotates = plan == SizePlan::Small || plan == SizePlan::Ragged;
  if (!base)
    return std::nullopt;
  prover::Witness witness = *base;
  ExprSet done;
  size_t next = 0;
  for (const Expr size : sizes) {
    if (size.is(SymbolKind::Device) || done.contains(size))
      continue;
    // Sizes that a check ties together move together.
    std::vector<Expr> equals{size};
    for (size_t at = 0; at < equals.size(); ++at)
      for (const Expr condition : conditions)
        if (const ExprSet tied = symbolsOf(condition, Traits::sizes());
            !condition.is(Operator::Less) && !condition.is(Operator::LessEqual) &&
            tied.contains(equals[at]))
          for (const Expr other : tied)
            if (witness[other] == witness[size] && !llvm::is_contained(equals, other))
              equals.push_back(other);
    const auto takes = [&](llvm::ArrayRef<Expr> group, Int value) {
      prover::Witness tried = witness;
      for (const Expr each : group)
        tried.values[each] = value;
      if (!llvm::all_of(group, [&](Expr each) { return each.range().contains(value); }) ||
          !isAccepted(tried))
        return false;
      witness = std::move(tried);
      done.insert_range(group);
      return true;
    };
    if (modes.contains(size)) {
      takes(size, flags ? modes.lookup(size) : 0);
      continue;
    }
    for (size_t at = next; at < next + candidates.size(); ++at)
      if (const Int value = candidates[at % candidates.size()];
          takes(size, value) || (equals.size() > 1 && takes(equals, value))) {
        next = rotates ? at + 1 : 0;
        break;
      }
    // A plan that cannot move a size off its ragged value says nothing of round ones.
    if (const Int kept = witness[size];
        !rotates && !done.contains(size) && (takes(size, kept + 1) || takes(size, kept - 1)))
      return std::nullopt;
  }
  if (!isAccepted(witness))
    return std::nullopt;
  return plan == SizePlan::ManyBlocks ? withManyBlocks(witness) : witness;
}

} // namespace indexlint::execute
