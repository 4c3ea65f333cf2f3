#include "checks/picture/draw/Scene.h"

#include "checks/analyses/inspection/Wording.h"
#include "checks/analyses/speed/Warps.h"
#include "checks/picture/draw/Extent.h"
#include "checks/rules/RuleTable.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::picture {
namespace {

using Fault = Replay::Fault;

/// Each unrolled round of a loop is an access of its own.
constexpr size_t kMostLayers = 256;

llvm::StringRef participleOf(AccessKind kind) {
  if (kind == AccessKind::Atomic)
    return "updated";
  return kind == AccessKind::Read ? "read" : "written";
}

class Director {
public:
  Director(const Launch &launch, prover::Solver &solver, const Finding &finding,
           const analyses::Evidence &evidence, const sweep::LaunchShape &shape)
      : launch(launch), solver(solver), finding(finding), witness(evidence.witness),
        expected(evidence.expectation), picture(scene.picture), legend(picture.legend),
        thread{analyses::valuesOf(launch.blockIdx, witness),
               analyses::valuesOf(launch.threadIdx, witness)} {
    scene.launch = &launch;
    scene.sizes = sizesOf(witness);
    scene.threads = shape.whole();
    picture.shape = shape;
    picture.isAssumed = launch.is(LaunchKind::Assumed);
  }

  std::optional<Scene> direct() && {
    if (expected.fault == Fault::DivergentBarrier) {
      showBarrier();
      return std::move(scene);
    }
    const Access *access = centralAccess();
    if (access == nullptr || launch.bufferOf(*access).isIndirect)
      return std::nullopt;
    legend.name = indexedName(launch, *access);
    legend.participle = participleOf(access->kind);
    const bool isAboutSpeed = rules::findRule(finding.rule)->group == RuleGroup::Speed;
    if (isAboutSpeed)
      showWarp(*access);
    else
      showAccesses(*access);
    if (!measure(*access))
      return std::nullopt;
    if (isAboutSpeed)
      layOutWarp(*access);
    return std::move(scene);
  }

private:
  bool isAtSite(const Access &access) const {
    return llvm::is_contained(expected.sites, access.range);
  }

  const Access *centralAccess() const {
    if (expected.access != nullptr)
      return expected.access;
    const Access *last = nullptr;
    for (const Access &access : launch.accesses)
      last = isAtSite(access) ? &access : last;
    return last;
  }

  /// The path, in the iteration of each loop that the witness is in.
  std::vector<Expr> inWitnessIteration(std::vector<Expr> path) const {
    for (const Expr counter : symbolsOf(path, Traits::of(SymbolKind::Counter)))
      path.push_back(equal(counter, witness[counter]));
    return path;
  }

  void keepToBlock() {
    scene.threads = picture.shape.blockOf(thread);
    if (picture.shape.whole().volume() != scene.threads.volume())
      legend.caveats.emplace_back("Only one block is drawn.");
  }

  void showBarrier() {
    keepToBlock();
    for (const Barrier &barrier : launch.barriers) {
      if (llvm::is_contained(expected.sites, barrier.range) &&
          llvm::all_of(barrier.path, [&](Expr test) { return witness.valueOf(test) != 0; })) {
        scene.layers = {{launch.threadRank(), 1, inWitnessIteration(barrier.path), false}};
        break;
      }
    }
    scene.hasUnseenAccesses = scene.layers.empty();
    legend.name = "the threads of one block";
    legend.never = "not at this barrier";
    legend.once = "waiting at this barrier";
    legend.fault = CellState::Never;
    const sweep::LaunchShape &shape = picture.shape;
    picture.size = shape.numberStep(kAxes);
    picture.rowLength = shape.block[1] > 1 ? shape.block[0] : static_cast<int64_t>(kWarpSize);
    if (picture.rowLength >= picture.size)
      picture.rowLength = 0;
    picture.focus = shape.numberOf(finding.witness.threads.back()) % picture.size;
  }

  void showWarp(const Access &access) {
    scene.threads = picture.shape.blockOf(thread);
    std::vector<Expr> path = inWitnessIteration(access.path);
    const Expr warp = launch.threadRank() / kWarpSize;
    path.push_back(equal(warp, witness[warp]));
    scene.layers = {{access.offset, access.width, std::move(path), false}};
    legend.never = "not touched by this warp";
    legend.once = legend.participle + " by one warp at once";
    legend.fault = CellState::Once;
  }

  /// In rows that put the lanes' distance, or the banks, on show.
  void layOutWarp(const Access &access) {
    if (launch.bufferOf(access).space == MemorySpace::Shared) {
      picture.rowLength =
          static_cast<int64_t>(analyses::kBanks * analyses::kBankBytes / scene.unit);
      legend.caveats.emplace_back(
          "A row is as wide as the 32 banks, so a column shares its banks.");
      return;
    }
    scene.framesWholeBuffer = false;
    legend.caveats.emplace_back("Only the part of the buffer that this warp spans is drawn.");
    const std::optional<analyses::Lanes> lanes =
        analyses::lanesAt(launch, witness, access.offset, access.path);
    const Int distance =
        lanes && lanes->at(0) && lanes->at(1) ? absolute(*lanes->at(1) - *lanes->at(0)) : 0;
    if (distance > analyses::kSectorBytes && distance / scene.unit < picture.size)
      picture.rowLength = static_cast<int64_t>(distance / scene.unit);
  }

  void showAccesses(const Access &central) {
    const MemorySpace space = launch.bufferOf(central).space;
    if (space == MemorySpace::Shared)
      keepToBlock();
    if (space == MemorySpace::Local) {
      scene.threads = sweep::ThreadBox::of(thread);
      legend.caveats.push_back(
          analyses::text("Only {0} is drawn.", analyses::describe(thread, finding.witness)));
    }
    const bool isRace = expected.fault == Fault::Race;
    const bool collides =
        isRace || expected.fault == Fault::Overlap || expected.fault == Fault::RepeatedWork;
    const bool showsAllWrites = space == MemorySpace::Global && central.kind != AccessKind::Read &&
                                !launch.is(LaunchKind::Assumed) && !launch.runsUnseenCode;
    const std::optional<Int> phase = witness.valueOf(central.phase[Scope::Block]);
    const bool keepsToPhase = collides && space == MemorySpace::Shared && phase;

    bool hasSharers = false;
    for (const Access &access : launch.accesses) {
      const bool reads = access.kind == AccessKind::Read;
      if (access.buffer != central.buffer || !(showsAllWrites || isAtSite(access)) ||
          (!isRace && reads != (central.kind == AccessKind::Read)))
        continue;
      if (scene.layers.size() == kMostLayers) {
        scene.hasUnseenAccesses = true;
        break;
      }
      const bool isExclusive = access.kind == AccessKind::Write ||
                               (!reads && (isRace || expected.fault == Fault::RepeatedWork));
      hasSharers |= !isExclusive;
      scene.layers.push_back({access.offset, access.width, access.path, isExclusive});
      if (keepsToPhase)
        scene.layers.back().path.push_back(equal(access.phase[Scope::Block], *phase));
    }
    scene.hasUnseenAccesses |= launch.isTruncated;
    if (keepsToPhase && !launch.barriers.empty())
      legend.caveats.emplace_back("Only what happens between two barriers is drawn.");

    if (isRace)
      legend.participle = "touched";
    const bool isOnlyWriter = expected.fault == Fault::Unwritten ||
                              (launch.siblings.size() == 1 &&
                               symbolsOf(launch.facts, Traits::of(SymbolKind::Counter)).empty());
    const char *never = isOnlyWriter ? "never {0}" : "not {0} by this launch";
    legend.never = analyses::text(showsAllWrites ? never : "not {0} here", legend.participle);
    legend.once = hasSharers ? legend.participle : legend.participle + " by one thread";
    legend.many = legend.participle + " by two or more threads";
    if (isRace) {
      legend.once = "touched by one thread, or only read";
      legend.many = "written by one thread and touched by another";
    }
    // An unsigned overflow comes without a fault, and a signed one without an access.
    if (collides)
      legend.fault = CellState::Many;
    else if (expected.fault == Fault::Unwritten || expected.fault == Fault::None)
      legend.fault = CellState::Never;
    else if (expected.access == nullptr)
      legend.fault = CellState::Unknown;
  }

  std::optional<Int> inferBytes(const Access &access) {
    const bool isGap = expected.fault == Fault::Unwritten;
    std::optional<Int> bytes;
    if (isGap)
      bytes = bytesAdmitted(launch, scene.sizes, picture.shape, access);
    else if (expected.fault == Fault::OutOfBounds && expected.access != nullptr)
      bytes = bytesBeforeRounding(launch, solver, scene.sizes, picture.shape, access);
    if (bytes)
      legend.caveats.push_back(analyses::text(
          "No allocation is in sight: the size is inferred from {0}.",
          isGap ? "the kernel's guard" : "the count that the grid is rounded up from"));
    return bytes;
  }

  /// False if the numbers are too large to draw.
  bool measure(const Access &access) {
    const Int focus = expected.offset.value_or(witness[access.offset]);
    Int unit = focus;
    for (const Layer &layer : scene.layers)
      unit = greatestCommonDivisor(unit, layer.width);
    scene.unit = static_cast<int64_t>(unit);
    if (unit != access.width)
      legend.caveats.push_back(
          analyses::text("The accesses differ in width, so an element here is {0}.",
                         analyses::counted(unit, "byte")));

    const std::optional<Expr> allocated = launch.bufferOf(access).bytes;
    std::optional<Int> bytes = allocated ? scene.sizes.valueOf(*allocated) : std::nullopt;
    if (!bytes) {
      bytes = inferBytes(access);
      picture.sizing = bytes ? Replay::Sizing::Inferred : Replay::Sizing::Unknown;
    }
    if (!bytes) {
      bytes = std::max(bytesTouched(launch, scene.sizes, scene.threads, access).value_or(0),
                       focus + access.width);
      legend.caveats.emplace_back(
          "The buffer's size is unknown: it is drawn as far as it is used.");
    }
    if (std::max(*bytes, absolute(focus)) >= sweep::kLargestDrawnNumber / 4)
      return false;
    picture.size = static_cast<int64_t>(std::max<Int>(*bytes, 0) / unit);
    picture.focus = static_cast<int64_t>(focus / unit);
    picture.rowLength =
        rowLengthOf(launch, scene.sizes, picture.shape, access, scene.unit, picture.size);
    return true;
  }

  const Launch &launch;
  prover::Solver &solver;
  const Finding &finding;
  const prover::Witness &witness;
  const analyses::Expectation &expected;
  Scene scene;
  Picture &picture;
  Legend &legend;
  ThreadId thread;
};

} // namespace

prover::Witness sizesOf(const prover::Witness &witness) {
  prover::Witness sizes(witness.values);
  for (const Expr symbol : llvm::make_first_range(witness.values)) {
    if (symbol.has(Traits::perThread() | Traits::of(SymbolKind::Opaque)))
      sizes.values.erase(symbol);
  }
  return sizes;
}

std::optional<sweep::LaunchShape> shapeAt(const Launch &launch, const prover::Witness &sizes) {
  if (!llvm::all_of(llvm::concat<const Expr>(launch.grid.axes, launch.block.axes),
                    [&](Expr extent) { return sizes.valueOf(extent).has_value(); }))
    return std::nullopt;
  return sweep::LaunchShape{analyses::valuesOf(launch.grid, sizes),
                            analyses::valuesOf(launch.block, sizes)};
}

std::optional<Scene> sceneOf(const Launch &launch, prover::Solver &solver, const Finding &finding,
                             const analyses::Evidence &evidence, sweep::LaunchShape shape) {
  if (launch.is(LaunchKind::Assumed)) {
    shape = {{1, 1, 1}, {1, 1, 1}};
    for (const ThreadId &thread : finding.witness.threads) {
      for (auto [extent, position] : llvm::zip_equal(shape.block, thread.threadIdx))
        extent = std::max(extent, position + 1);
    }
  }
  if (!shape.isRunnable())
    return std::nullopt;
  return Director(launch, solver, finding, evidence, shape).direct();
}

} // namespace indexlint::picture
