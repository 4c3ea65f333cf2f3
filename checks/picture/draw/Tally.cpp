#include "checks/picture/draw/Tally.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>

namespace indexlint::picture {
namespace {

/// Past this many groups of threads at one element, their count is a lower bound.
constexpr size_t kMostGroups = 64;

/// The distinct threads at one element.
struct Visitors {
  std::vector<sweep::ThreadBox> groups;
  bool isComplete = true;

  void add(const sweep::ThreadBox &threads) {
    const auto met =
        llvm::find_if(groups, [&](const sweep::ThreadBox &group) { return group.meets(threads); });
    if (met == groups.end() && groups.size() < kMostGroups)
      groups.push_back(threads);
    else if (met == groups.end() || !met->contains(threads))
      isComplete = false;
  }

  void countInto(PictureCell &cell) const {
    sweep::ThreadBox all = groups.front();
    Int threads = 0;
    for (const sweep::ThreadBox &group : groups) {
      threads += group.volume();
      all = hull(all, group);
    }
    cell.threads = std::max(cell.threads, static_cast<int64_t>(threads));
    if (!isComplete)
      cell.crowd = Crowd::AtLeast;
    else
      cell.crowd = all.volume() == threads ? Crowd::Box : Crowd::Counted;
  }
};

/// Gathers what patches do to a run of elements.
class Window {
public:
  Window(const Scene &scene, int64_t begin, int64_t end, bool countsThreads, int64_t &workLeft)
      : scene(scene), shape(scene.picture.shape), begin(begin), workLeft(workLeft),
        marks(end - begin), doubtsBegun(end - begin + 1),
        visitors(countsThreads ? end - begin : 0) {}

  void add(const Layer &layer, const sweep::Patch &patch) {
    Int touches = llvm::divideCeil(layer.width, scene.unit);
    for (const sweep::Patch::Step &step : patch.steps)
      touches = std::min(touches * (step.bytes != 0 ? step.count : 1), sweep::kLargestDrawnNumber);
    const Int work = touches * (visitors.empty() ? 1 : kMostGroups);
    if (patch.isCertain && work > workLeft)
      workLeft = 0;
    if (!patch.isCertain || workLeft <= 0) {
      doubt({patch.offsets.lo, patch.offsets.hi + layer.width - 1});
      return;
    }
    workLeft -= static_cast<int64_t>(work);
    current = &layer;
    loops.clear();
    // The threads that differ only in coordinates that the index ignores go to each element
    // together.
    ThreadId span;
    for (const auto [position, step] : llvm::enumerate(patch.steps)) {
      const bool isCoordinate = position < sweep::kCoordinates;
      if (step.bytes != 0)
        loops.push_back({step.count, step.bytes, isCoordinate ? shape.numberStep(position) : 0});
      else if (isCoordinate)
        (position < kAxes ? span.threadIdx : span.blockIdx)[position % kAxes] = step.count - 1;
    }
    sharers = sweep::ThreadBox::of(span);
    sharersSpan = shape.numberOf(span);
    run(loops, patch.start, shape.numberOf(patch.threads.first()));
  }

  void forEachCell(llvm::function_ref<void(const PictureCell &)> visit) const {
    int doubts = scene.hasUnseenAccesses ? 1 : 0;
    for (const auto [at, mark] : llvm::enumerate(marks)) {
      PictureCell cell;
      doubts += doubtsBegun[at];
      cell.element = begin + static_cast<int64_t>(at);
      if (mark.first <= mark.last) {
        cell.firstThread = mark.first;
        cell.lastThread = mark.last;
        cell.threads = mark.first == mark.last ? 1 : 2;
        cell.crowd = mark.first == mark.last ? Crowd::Box : Crowd::AtLeast;
        if (!visitors.empty())
          visitors[at].countInto(cell);
      }
      if (doubts != 0)
        cell.crowd = Crowd::AtLeast;
      cell.state = stateOf(cell, mark.isExclusive, doubts != 0);
      visit(cell);
    }
  }

private:
  struct Mark {
    int64_t first = INT64_MAX;
    int64_t last = -1;
    bool isExclusive = false;
  };
  struct Loop {
    int64_t count;
    int64_t bytes;
    int64_t threads;
  };

  CellState stateOf(const PictureCell &cell, bool isExclusive, bool isDoubted) const {
    const Picture &picture = scene.picture;
    const bool isInside = cell.element >= 0 && (cell.element < picture.size ||
                                                picture.sizing == Replay::Sizing::Unknown);
    if (cell.threads > 0 && !isInside)
      return CellState::Outside;
    if (cell.threads > 1 && isExclusive)
      return CellState::Many;
    if (isDoubted && (cell.threads == 0 || mayConflict))
      return CellState::Unknown;
    if (cell.threads > 0)
      return CellState::Once;
    return isInside && cell.element < picture.size ? CellState::Never : CellState::Beyond;
  }

  void doubt(Interval bytes) {
    const Interval positions = intersect(
        {floorDivide(bytes.lo, scene.unit) - begin, floorDivide(bytes.hi, scene.unit) - begin},
        {0, static_cast<Int>(marks.size()) - 1});
    if (positions.isEmpty())
      return;
    ++doubtsBegun[static_cast<size_t>(positions.lo)];
    --doubtsBegun[static_cast<size_t>(positions.hi) + 1];
  }

  void run(llvm::ArrayRef<Loop> remaining, int64_t offset, int64_t thread) {
    if (remaining.empty())
      return touch(offset, thread);
    const Loop &loop = remaining.back();
    for (int64_t round = 0; round < loop.count; ++round)
      run(remaining.drop_back(), offset + (round * loop.bytes), thread + (round * loop.threads));
  }

  void touch(int64_t offset, int64_t thread) {
    const int64_t from = offset - (begin * scene.unit);
    for (int64_t at = std::max<int64_t>(from, 0) / scene.unit;
         at < std::ssize(marks) && at * scene.unit < from + current->width; ++at) {
      Mark &mark = marks[at];
      mark.first = std::min(mark.first, thread);
      mark.last = std::max(mark.last, thread + sharersSpan);
      mark.isExclusive |= current->isExclusive;
      if (visitors.empty())
        continue;
      sweep::ThreadBox threads = sweep::ThreadBox::of(shape.threadAt(thread));
      for (auto [range, span] : llvm::zip_equal(threads.ranges, sharers.ranges))
        range.hi += span.hi;
      visitors[at].add(threads);
    }
  }

  const Scene &scene;
  const sweep::LaunchShape &shape;
  int64_t begin;
  int64_t &workLeft;
  const bool mayConflict = llvm::any_of(scene.layers, std::mem_fn(&Layer::isExclusive));
  std::vector<Mark> marks;
  /// How many more uncertain patches cover each element than the one before it.
  std::vector<int> doubtsBegun;
  std::vector<Visitors> visitors;

  // Of the patch that is being added.
  const Layer *current = nullptr;
  llvm::SmallVector<Loop, 8> loops;
  sweep::ThreadBox sharers;
  int64_t sharersSpan = 0;
};

} // namespace

Tally::Tally(const Scene &scene) : scene(scene) {
  for (const Layer &layer : scene.layers)
    sweeps.emplace_back(*scene.launch, scene.sizes, scene.threads, layer.offset, layer.path,
                        workLeft);
}

bool Tally::hasOverflowed() const {
  return llvm::any_of(sweeps, std::mem_fn(&sweep::Sweep::hasOverflowed));
}

void Tally::forEachCell(int64_t begin, int64_t end, bool countsThreads,
                        llvm::function_ref<void(const PictureCell &)> visit) {
  Window window(scene, begin, end, countsThreads, workLeft);
  // Cutting a patch to a wide window costs more than passing over what sticks out.
  const Int slack = countsThreads ? 0 : Int{end - begin} * scene.unit;
  for (auto [layer, sweep] : llvm::zip_equal(scene.layers, sweeps))
    sweep.run({(Int{begin} * scene.unit) - layer.width + 1, (Int{end} * scene.unit) - 1}, slack,
              [&](const sweep::Patch &patch) { window.add(layer, patch); });
  window.forEachCell(visit);
}

Interval Tally::reach() {
  Interval elements{kInfinity, -kInfinity};
  for (auto [layer, sweep] : llvm::zip_equal(scene.layers, sweeps)) {
    if (const std::optional<sweep::Touch> low = sweep.lowest().touch)
      elements.lo = std::min(elements.lo, floorDivide(low->offset, scene.unit));
    if (const std::optional<sweep::Touch> high = sweep.highest().touch)
      elements.hi = std::max(elements.hi, floorDivide(high->offset + layer.width - 1, scene.unit));
  }
  return elements;
}

} // namespace indexlint::picture
