#include "checks/analyses/speed/SlowAccesses.h"

#include "checks/analyses/threads/Collisions.h"
#include "checks/model/symbolic/ExprPool.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <map>

namespace indexlint::analyses {
namespace {

/// A loop this short is unrolled, as over a pixel's channels.
constexpr Int kMostUnrolledRounds = 4;

bool dependsOnData(Expr test) {
  return llvm::any_of(symbolsOf(test, Traits::of(SymbolKind::Opaque)),
                      [](Expr symbol) { return symbol.has(Traits::perThread()); });
}

class WarpSampler {
public:
  explicit WarpSampler(Inspection &inspection)
      : inspection(inspection), launch(inspection.launch), form(inspection.prover.normalForm()) {}

  std::optional<WarpSample> sample(const Access &access, prover::Sizes plan) {
    const std::optional<prover::Witness> &witness = witnessFor(access, plan);
    const std::optional<Lanes> lanes =
        witness ? lanesAt(launch, *witness, access.offset, access.path) : std::nullopt;
    if (!lanes)
      return std::nullopt;
    return WarpSample{&access, *witness, *lanes, neighboursOf(access, *witness)};
  }

private:
  // A size that neither the launch nor a guard mentions comes out as 1, as a stride well may be.
  const std::optional<prover::Witness> &witnessFor(const Access &access, prover::Sizes plan) {
    prover::Question reached{inspection.pool.boolean(true), conjunctsOf(access.path)};
    reached.sizes = plan;
    llvm::erase_if(reached.conditions, dependsOnData);
    // A block that the caller chooses is taken to be a usual one.
    for (const auto [axis, extent] : llvm::enumerate(launch.block.axes)) {
      if (extent.has(Traits::sizes() | Traits::of(SymbolKind::Opaque)))
        reached.conditions.push_back(
            extent >= (axis == 0 ? kWarpSize / 2 : 1) &&
            equal(constantBeside(extent, kMaxThreadsPerBlock) % extent, 0));
    }
    const auto [entry, isNew] =
        witnesses.try_emplace({form.formula(inspection.pool.allOf(reached.conditions)), plan});
    if (isNew && inspection.mayAsk()) {
      reached.mayChooseOpaque =
          (launch.grid.volume() * launch.block.volume()).has(SymbolKind::Opaque);
      entry->second = inspection.prover.findWitness(reached);
    }
    return entry->second;
  }

  std::vector<std::pair<Int, Int>> neighboursOf(const Access &access,
                                                const prover::Witness &witness) {
    std::set<std::pair<Int, Int>> found{{0, access.width}};
    const auto add = [&](Int distance, Int width) {
      if (absolute(distance) < kSectorBytes)
        found.emplace(distance, width);
    };
    for (const Access &other : launch.accesses) {
      if (other.buffer != access.buffer || other.kind != access.kind)
        continue;
      const prover::Polynomial distance =
          form.polynomial(other.offset) - form.polynomial(access.offset);
      if (distance.isConstant())
        add(distance.constantTerm(), other.width);
      else if (const auto there = witness.valueOf(other.offset);
               there && other.path == access.path && other.range != access.range)
        add(*there - witness[access.offset], other.width);
    }
    for (const Expr counter : symbolsOf(access.offset, Traits::of(SymbolKind::Counter))) {
      prover::Witness later = witness;
      // A counter's range ends at the number of rounds.
      const Int rounds = counter.range().hi;
      for (Int round = 0; round < rounds && rounds <= kMostUnrolledRounds; ++round) {
        later.values[counter] = round;
        add(later[access.offset] - witness[access.offset], access.width);
      }
    }
    return {found.begin(), found.end()};
  }

  Inspection &inspection;
  const Launch &launch;
  prover::NormalForm &form;
  std::map<std::pair<prover::FormulaId, prover::Sizes>, std::optional<prover::Witness>> witnesses;
};

} // namespace

std::vector<std::vector<WarpSample>> findSlowAccesses(Inspection &inspection, MemorySpace space,
                                                      Slowness slownessOf) {
  WarpSampler sampler(inspection);
  std::vector<std::pair<Int, WarpSample>> slow;
  for (const Access *access : distinctAccesses(inspection, [&](const Access &each) {
         return inspection.launch.bufferOf(each).space == space && isOneInstruction(each) &&
                each.offset.has(SymbolKind::ThreadIdx);
       })) {
    const std::optional<WarpSample> round = sampler.sample(*access, prover::Sizes::Round);
    if (!round || slownessOf(*round) <= 1)
      continue;
    const std::optional<WarpSample> uneven = sampler.sample(*access, prover::Sizes::Alike);
    if (const Int slowness = uneven ? slownessOf(*uneven) : 1; slowness > 1)
      slow.emplace_back(slowness, *uneven);
  }
  std::ranges::stable_sort(slow, std::greater{}, [](const auto &each) { return each.first; });

  std::map<BufferId, std::vector<WarpSample>> byBuffer;
  std::set<std::pair<BufferId, SourceRange>> places;
  for (WarpSample &sample : llvm::make_second_range(slow)) {
    if (places.emplace(sample.access->buffer, sample.access->range).second)
      byBuffer[sample.access->buffer].push_back(std::move(sample));
  }
  const auto groups = llvm::make_second_range(byBuffer);
  return {groups.begin(), groups.end()};
}

Finding &reportSlowAccesses(Inspection &inspection, llvm::ArrayRef<WarpSample> samples,
                            std::string message) {
  const Launch &launch = inspection.launch;
  const WarpSample &worst = samples.front();
  const Access &access = *worst.access;
  std::vector<Expr> subjects;
  if (access.offset.has(Traits::sizes()))
    subjects.push_back(access.offset);
  Finding &finding = inspection.report({{},
                                        access.range,
                                        std::move(message),
                                        worst.witness,
                                        std::move(subjects),
                                        {Replay::Fault::None, {access.range}, &access, {}}});
  // Two buffers on one line each have a pattern of their own.
  finding.cause += " " + bufferName(launch, access);
  finding.witness.threads = {inspection.thread(worst.witness)};

  constexpr size_t kLanesListed = 3;
  std::vector<std::string> elements;
  for (const std::optional<Int> &offset : worst.lanes) {
    if (offset && elements.size() < kLanesListed)
      elements.push_back(elementName(launch, access, *offset));
  }
  inspection.note(finding, access.range,
                  text("{0}neighbouring threads {1} {2:$[, ]}, ...", withValues(finding.witness),
                       verbOf(access.kind), llvm::make_range(elements.begin(), elements.end())));
  if (access.offset.has(SymbolKind::Opaque))
    inspection.note(finding, launch.gridRange, "the sizes are not modelled, so these are examples");
  inspection.noteCalls(finding, access);
  for (const WarpSample &other : samples.drop_front())
    inspection.note(finding, other.access->range, "this access is slow in the same way");
  return finding;
}

} // namespace indexlint::analyses
