#include "checks/contracts/TakeSamples.h"

#include "checks/analyses/alone/Cut.h"
#include "checks/analyses/alone/Rounding.h"
#include "checks/analyses/bounds/Reaches.h"
#include "checks/analyses/inspection/MakeReplay.h"
#include "checks/analyses/threads/Gaps.h"
#include "checks/contracts/Handles.h"
#include "checks/contracts/SampleRun.h"
#include "checks/model/symbolic/ExprPool.h"
#include "checks/prover/Facts.h"
#include "checks/prover/search/Search.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include <set>

namespace indexlint::contracts {
namespace {

constexpr size_t kMostLaunchesSampled = 12;
constexpr size_t kMostVariedSizes = 12;
constexpr int64_t kEffort = 20'000;
/// Past the limits of a block, of a grid's later axes in blocks of any size, and of 32 bits.
constexpr std::array<Int, 5> kSingleValues{0, 1501, 70'001, 70'000'128, 4'500'000'768};
/// Two of these make more than 2^31.
constexpr Int kHalfOfTooMuch = 50'021;

/// Whether the launch's shape and arguments come out as they are meant to, with nothing cut off.
bool keepsItsSizes(const Launch &launch, const prover::Witness &sizes) {
  std::vector<Expr> given = analyses::scalarsGivenTo(launch);
  llvm::append_values(given, launch.grid.volume(), launch.block.volume());
  bool isKept = true;
  walk(given, [&](Expr node) {
    if (node.type().isInteger() && node.type().bits == kInt32.bits && !node.isConstant() &&
        (node.is(ExprKind::Cast) || node.is(Operator::Multiply)))
      isKept &= sizes
                    .valueOf(node.is(ExprKind::Cast) ? node.operand(0)
                                                     : node.operand(0) * node.operand(1))
                    .value_or(0) <= node.type().range().hi;
    return isKept && !node.is(ExprKind::Symbol) && !node.is(ExprKind::Select);
  });
  return isKept;
}

/// Whether the access's guard admits more than the grid is made for. What such a call writes is an
/// accident of the block's size.
bool outrunsGrid(const Launch &launch, const Access &access, const prover::Witness &sizes,
                 prover::NormalForm &form) {
  return llvm::any_of(launch.blockIdx.axes, [&](Expr block) {
    if (!analyses::isGuardedOn(access, block))
      return false;
    const Int blocks = sizes[launch.extentOf(block)];
    const Expr thread = launch.threadIdx[block.symbol().axis];
    return llvm::any_of(analyses::roundingsOf(launch.extentOf(block), form),
                        [&](const analyses::Rounding &rounding) {
                          const bool hasSpareThreads =
                              sizes[rounding.extent] < blocks * sizes[rounding.perBlock];
                          prover::Witness spare = sizes;
                          spare.values[block] = hasSpareThreads ? blocks - 1 : blocks;
                          spare.values[thread] =
                              hasSpareThreads ? sizes[launch.extentOf(thread)] - 1 : 0;
                          return spare.meets(access.path) == true;
                        });
  });
}

/// `n / d + 1` is one way to round up, and says nothing of an empty call.
bool hasBlockToSpare(const Launch &launch) {
  return llvm::any_of(launch.grid.axes, [](Expr blocks) {
    return blocks.core().is(Operator::Add) &&
           llvm::any_of(blocks.core().operands(), [](Expr side) { return side.isConstant(1); });
  });
}

class Sampler {
public:
  Sampler(const Entry &entry, const Sampling &sampling, EntrySamples &taken, int64_t &workLeft)
      : entry(entry), sampling(sampling), taken(taken), workLeft(workLeft) {
    for (const Expr size : sizesOf(entry))
      positions[size] = add(taken.sizes, handleOf(entry, size));
    for (const Launch &launch : entry.launches)
      reaches.push_back(std::make_unique<analyses::Reaches>(launch));
  }

  void sample(const Launch &launch) {
    std::vector<Expr> used{launch.grid.volume() * launch.block.volume()};
    for (const Access &access : launch.accesses) {
      used.push_back(access.offset);
      llvm::append_range(used, access.path);
    }
    for (const Launch &copy : entry.transfers)
      llvm::append_values(used, copy.transfer.offset, copy.transfer.bytes);
    const ExprSet sizes = symbolsOf(used, Traits::sizes());
    std::vector<Expr> conditions;
    for (const Expr fact : llvm::concat<const Expr>(launch.facts, entry.returning))
      llvm::append_range(conditions, conjunctsOf(prover::withoutUnrelatedTests(fact, {})));
    // The search gives values only to the sizes that it meets.
    for (const Expr size : sizes)
      conditions.push_back(size + 1 > size);
    const prover::Domains domains(launch, prover::SizeRange::Ordinary);
    std::vector<Values> bases;
    for (const prover::Sizes plan : {prover::Sizes::Awkward, prover::Sizes::Unequal})
      prover::Search(launch, domains, conditions)
          .run(plan, kEffort, [&](const prover::Assignment &chosen) {
            bases.push_back(valuesOf(chosen));
            return false;
          });
    if (bases.empty())
      bases.push_back(valuesOf(prover::Assignment()));
    std::vector<uint32_t> varied;
    for (const Expr size : sizes)
      if (!size.type().isBool() && varied.size() < kMostVariedSizes)
        varied.push_back(positions.lookup(size));
    for (Values &base : bases)
      spread(base, varied, launch);
    bases.push_back(shrunk(bases.front(), sizes, launch));
    for (const Values &base : bases)
      call(base);
    const auto volume = [&](const Values &values) {
      double product = 1;
      for (const uint32_t position : varied)
        product *= static_cast<double>(std::max<int64_t>(values[position], 2));
      return product;
    };
    vary(*std::ranges::min_element(bases, {}, volume), varied);
  }

private:
  using Values = std::vector<int64_t>;

  static uint32_t add(std::vector<Handle> &known, const Handle &handle) {
    const auto same = llvm::find_if(known, [&](const Handle &each) {
      return each.route == handle.route && each.name == handle.name &&
             !(handle.route + handle.name).empty();
    });
    if (same != known.end())
      return same - known.begin();
    known.push_back(handle);
    return known.size() - 1;
  }

  Values valuesOf(const prover::Assignment &chosen) const {
    constexpr Int kUsual = 37;
    Values values(taken.sizes.size());
    for (const bool isChosen : {false, true})
      for (const auto &[size, position] : positions)
        if (chosen.contains(size) == isChosen)
          values[position] = static_cast<int64_t>(chosen.lookup_or(
              size,
              size.type().isBool() ? 0 : std::clamp(kUsual, size.range().lo, size.range().hi)));
    return values;
  }

  prover::Witness witnessOf(const Values &values) const {
    prover::Witness sizes;
    for (const auto &[size, position] : positions)
      sizes.values[size] = values[position];
    return sizes;
  }

  bool reachesLaunch(const Values &values, const Launch &launch) const {
    const prover::Witness sizes = witnessOf(values);
    return sizes.meets(launch.facts) == true && sizes.meets(entry.returning) == true;
  }

  /// Half a dozen axes of an ordinary size would fit no GPU.
  Values shrunk(Values values, const ExprSet &sizes, const Launch &launch) const {
    std::vector<int64_t> small{3, 5, 2, 7, 4, 6};
    for (const Expr size : sizes) {
      int64_t &value = values[positions.lookup(size)];
      const int64_t old = value;
      const auto fitting = llvm::find_if(small, [&](int64_t each) {
        value = each;
        return each < old && !size.is(SymbolKind::Device) && size.range().contains(each) &&
               reachesLaunch(values, launch);
      });
      if (fitting == small.end())
        value = old;
      else
        std::rotate(fitting, fitting + 1, small.end());
    }
    return values;
  }

  /// Sizes that are equal would hide a mix-up of the two.
  void spread(Values &values, llvm::ArrayRef<uint32_t> varied, const Launch &launch) const {
    for (const auto [rank, position] : llvm::enumerate(varied)) {
      if (llvm::none_of(varied.take_front(rank),
                        [&](uint32_t earlier) { return values[earlier] == values[position]; }))
        continue;
      Values other = values;
      other[position] +=
          values[position] % kWarpSize == 0 ? values[position] : static_cast<int64_t>(rank);
      if (reachesLaunch(other, launch))
        values = std::move(other);
    }
  }

  void vary(const Values &base, llvm::ArrayRef<uint32_t> varied) {
    for (const auto [rank, position] : llvm::enumerate(varied)) {
      Values values = base;
      for (const Int value : kSingleValues) {
        values[position] = static_cast<int64_t>(value);
        call(values, value == 0);
      }
      values[position] = kHalfOfTooMuch;
      for (const uint32_t other : varied.drop_front(rank + 1)) {
        Values pair = values;
        pair[other] = kHalfOfTooMuch;
        call(pair);
      }
    }
  }

  /// An end with a remainder or a rounding in it may be an overrun, which a fix is right to cut
  /// short.
  static bool isTidy(analyses::Reaches &bounds, Expr end) {
    const prover::Polynomial &value = bounds.form.polynomial(end);
    return value.isValid() && (value.constantTerm() == 0 || value.isConstant()) &&
           llvm::all_of(value.atoms(), [&](prover::AtomId id) {
             return bounds.form.atom(id).kind == prover::Atom::Kind::Symbol;
           });
  }

  Footprint &footprintOf(const Launch &launch, BufferId buffer,
                         std::map<uint32_t, Footprint> &footprints) {
    const uint32_t position = add(taken.buffers, handleOf(entry, launch, buffer));
    Footprint &footprint = footprints.try_emplace(position, Footprint{position, {}}).first->second;
    footprint.elementBytes =
        static_cast<int64_t>(launch.buffers.at(buffer).elementBytes.value_or(1));
    return footprint;
  }

  static void extend(Footprint &footprint, Interval reach) {
    footprint.reach = {
        static_cast<int64_t>(std::min<Int>(footprint.reach.begin, reach.lo)),
        static_cast<int64_t>(std::clamp<Int>(reach.hi, footprint.reach.end, INT64_MAX))};
  }

  /// False if no GPU holds what it touches.
  bool addFootprint(const Launch &copy, const prover::Witness &sizes,
                    std::map<uint32_t, Footprint> &footprints) {
    const std::optional<bool> isMade = sizes.meets(copy.facts);
    const Transfer &transfer = copy.transfer;
    if (isMade == false || !isOfCaller(copy.buffers.at(transfer.buffer)))
      return true;
    Footprint &footprint = footprintOf(copy, transfer.buffer, footprints);
    footprint.isReadLast |= !transfer.isWrite;
    const std::optional<ByteRange> bytes = bytesOf(copy, sizes);
    extend(footprint, bytes ? Interval{bytes->begin, bytes->end} : kInt64.range());
    if (isMade && bytes && bytes->begin < bytes->end && transfer.isWrite && !transfer.hasGaps) {
      footprint.set.push_back(*bytes);
      normalise(footprint.set);
    }
    return !bytes || std::cmp_less_equal(bytes->end, sampling.gpuBytes);
  }

  /// False unless the launch is known to go well.
  bool addFootprints(const Launch &launch, analyses::Reaches &bounds, const prover::Witness &sizes,
                     std::map<uint32_t, Footprint> &footprints) {
    SampleRun trial(launch, sizes, workLeft);
    if (!trial.isKnown() || !trial.refusal().empty())
      return false;
    for (const Access &access : launch.accesses) {
      if (!isOfCaller(launch.bufferOf(access)))
        continue;
      Footprint &footprint = footprintOf(launch, access.buffer, footprints);
      footprint.isReadLast = !launch.writes(access.buffer);
      const SampleRun::Extent extent = trial.extentOf(access);
      if (extent.overflows || workLeft <= 0)
        return false;
      Interval reach{extent.lowest ? extent.lowest->first.offset : 0,
                     extent.highest ? extent.highest->first.offset + access.width : 0};
      // So far before a buffer, an index has been narrowed to 32 bits.
      if (reach.hi > sampling.gpuBytes || reach.lo <= INT32_MIN)
        return false;
      const std::optional<analyses::Reach> promised = bounds.of(access);
      if (promised)
        reach.hi = std::max(reach.hi, sizes[promised->end]);
      // With nothing to bound an index from memory, any reach may be what the data means.
      if (extent.isOpen || !launch.seesAllAccesses() ||
          (!promised && access.offset.has(SymbolKind::Opaque)))
        reach = kInt64.range();
      extend(footprint, reach);
      if (std::vector<ByteRange> written; access.kind != AccessKind::Read && promised &&
                                          isTidy(bounds, promised->end) &&
                                          !outrunsGrid(launch, access, sizes, bounds.form) &&
                                          trial.addWritten(access, false, written)) {
        llvm::append_range(footprint.written, written);
        normalise(footprint.written);
      }
    }
    return true;
  }

  /// On buffers that are just as large as the whole call needs.
  Replay replayOf(const Launch &launch, const prover::Witness &sizes,
                  const std::map<uint32_t, Footprint> &footprints) {
    Launch sized = launch;
    for (auto &[id, buffer] : sized.buffers)
      if (const auto position = find(taken.buffers, handleOf(entry, launch, id));
          position && footprints.contains(*position) &&
          footprints.at(*position).reach.end != INT64_MAX) {
        buffer.bytes =
            launch.dynamicSharedBytes.pool().constant(footprints.at(*position).reach.end);
        buffer.isGiven = false;
      }
    return analyses::makeReplay(sized, sampling.files, sizes, {});
  }

  /// A call with an empty axis that still touches memory is none that a
  /// caller makes.
  void call(const Values &values, bool mustBeIdle = false) {
    const prover::Witness sizes = witnessOf(values);
    if (workLeft <= 0 || !tried.insert(values).second || sizes.meets(entry.returning) != true ||
        llvm::any_of(sizes.values,
                     [](const auto &each) { return !each.first.range().contains(each.second); }))
      return;
    std::map<uint32_t, Footprint> footprints;
    for (const auto [launch, bounds] : llvm::zip_equal(entry.launches, reaches)) {
      const std::optional<bool> isMade = sizes.meets(launch.facts);
      if (isMade == false)
        continue;
      if (!isMade || !keepsItsSizes(launch, sizes) || (mustBeIdle && hasBlockToSpare(launch)) ||
          !addFootprints(launch, *bounds, sizes, footprints))
        return;
    }
    if (mustBeIdle && llvm::any_of(llvm::make_second_range(footprints),
                                   [](const Footprint &each) { return each.reach.end > 0; }))
      return;
    if (!llvm::all_of(entry.transfers,
                      [&](const Launch &copy) { return addFootprint(copy, sizes, footprints); }))
      return;
    Sample &sample = taken.samples.emplace_back();
    sample.values = values;
    llvm::append_range(sample.footprints, llvm::make_second_range(footprints));
    for (const Launch &launch : entry.launches)
      if (sampling.keepsLaunches && sizes.meets(launch.facts) == true)
        sample.launches.push_back(replayOf(launch, sizes, footprints));
  }

  const Entry &entry;
  const Sampling &sampling;
  EntrySamples &taken;
  int64_t &workLeft;
  llvm::MapVector<Expr, uint32_t> positions;
  std::vector<std::unique_ptr<analyses::Reaches>> reaches;
  std::set<Values> tried;
};

} // namespace

EntrySamples takeSamples(const Entry &entry, const Sampling &sampling, int64_t &workLeft) {
  EntrySamples taken{sampling.file,
                     identityOf(entry),
                     signatureOf(*entry.function),
                     parameterNamesOf(*entry.function),
                     std::nullopt,
                     unseenWritersOf(entry),
                     {},
                     {},
                     {}};
  if (!entry.isWhole)
    return taken;
  Sampler sampler(entry, sampling, taken, workLeft);
  // One instantiation of a kernel stands for the others.
  std::set<std::pair<SourceRange, SourceRange>> seen;
  for (const Launch &launch : entry.launches)
    if (seen.size() < kMostLaunchesSampled &&
        seen.emplace(launch.chevrons, launch.kernel->range).second)
      sampler.sample(launch);
  return taken;
}

} // namespace indexlint::contracts
