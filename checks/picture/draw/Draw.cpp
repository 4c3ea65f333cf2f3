#include "checks/picture/draw/Draw.h"

#include "checks/analyses/inspection/Wording.h"
#include "checks/picture/draw/Tally.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>

namespace indexlint::picture {
namespace {

struct Resolution {
  int64_t rows;
  int64_t columns;
};

constexpr Resolution kLineOverview{1, 256};
constexpr Resolution kPlaneOverview{64, 64};
constexpr Resolution kLineCloseUp{1, 36};
constexpr Resolution kPlaneCloseUp{24, 36};
/// With room in each cell for the number of its threads.
constexpr Resolution kCrowdedCloseUp{9, 9};
constexpr int64_t kMostTalliedElements = int64_t{1} << 24;
constexpr int64_t kElementsAtOnce = int64_t{1} << 21;
/// The overview goes this far past an end of the buffer, or as far again as the buffer is long.
constexpr int64_t kMargin = 1024;
constexpr int64_t kWorkPerOverview = 100'000'000;
constexpr int64_t kWorkPerDetail = 20'000'000;

/// Evenly from 0 in steps of a power of two, which tend to fall on the edges of blocks.
std::vector<int64_t> edgesOver(int64_t begin, int64_t end, int64_t mostCells,
                               llvm::ArrayRef<int64_t> landmarks) {
  const auto step =
      static_cast<int64_t>(llvm::PowerOf2Ceil(llvm::divideCeil(end - begin, mostCells)));
  std::vector<int64_t> edges{begin, end};
  for (int64_t edge = begin / step * step; edge < end; edge += step)
    edges.push_back(edge);
  llvm::append_range(edges, landmarks);
  llvm::erase_if(edges, [&](int64_t edge) { return edge < begin || edge > end; });
  llvm::sort(edges);
  edges.erase(llvm::unique(edges), edges.end());
  return edges;
}

class Painter {
public:
  explicit Painter(const Scene &scene)
      : tally(scene), picture(scene.picture), isPlane(picture.rowLength != 0),
        framesWholeBuffer(scene.framesWholeBuffer) {}

  Picture paint() && {
    frame();
    Raster &overview = picture.overview;
    const int64_t elements = (rows().hi - rows().lo + 1) * (columns().hi - columns().lo + 1);
    const size_t cells = (overview.rowEdges.size() - 1) * (overview.columnEdges.size() - 1);
    if (std::cmp_equal(elements, cells)) {
      fillExactly(overview);
      picture.totals.emplace();
      for (const PictureCell &cell : overview.cells)
        ++(*picture.totals)[static_cast<size_t>(cell.state)];
    } else if (elements > kMostTalliedElements || !summarise(cells)) {
      sample();
    }
    const Resolution legible = isPlane ? kPlaneCloseUp : kLineCloseUp;
    if (rows().hi - rows().lo >= Int{2} * legible.rows ||
        columns().hi - columns().lo >= legible.columns)
      zoom();
    if (wasCutShort)
      addCaveat("The limit on work left some elements unknown.");
    if (tally.hasOverflowed())
      addCaveat("An index that overflows may land anywhere; the element that was meant is drawn as "
                "unknown.");
    return std::move(picture);
  }

private:
  void addCaveat(std::string caveat) { picture.legend.caveats.push_back(std::move(caveat)); }
  int64_t rowOf(int64_t element) const {
    return isPlane ? llvm::divideFloorSigned(element, picture.rowLength) : 0;
  }
  int64_t columnOf(int64_t element) const { return element - elementAt(rowOf(element), 0); }
  int64_t elementAt(int64_t row, int64_t column) const {
    return (row * picture.rowLength) + column;
  }
  static Interval between(llvm::ArrayRef<int64_t> edges) {
    return {edges.front(), edges.back() - 1};
  }
  Interval rows() const { return between(picture.overview.rowEdges); }
  Interval columns() const { return between(picture.overview.columnEdges); }

  /// Sets the overview's edges.
  void frame() {
    tally.allow(kWorkPerDetail);
    const Interval reach = tally.reach();
    const Int margin = std::max(picture.size, kMargin);
    const Interval touched = hull(reach, Interval::point(picture.focus));
    const Interval used = framesWholeBuffer ? hull(touched, {0, picture.size - 1}) : touched;
    const Interval shown = intersect(used, {-margin, picture.size + margin - 1});
    if (shown != used)
      addCaveat(
          analyses::text("The accesses go on as far as element {0}; only what is drawn is counted.",
                         shown.hi != used.hi ? used.hi : used.lo));
    const auto first = static_cast<int64_t>(shown.lo);
    const auto last = static_cast<int64_t>(shown.hi);
    Raster &overview = picture.overview;
    if (!isPlane) {
      overview.rowEdges = {0, 1};
      overview.columnEdges =
          edgesOver(first, last + 1, kLineOverview.columns, {picture.size, picture.focus});
      return;
    }
    overview.rowEdges =
        edgesOver(rowOf(first), rowOf(last) + 1, kPlaneOverview.rows,
                  {rowOf(picture.size), rowOf(picture.size - 1) + 1, rowOf(picture.focus)});
    overview.columnEdges =
        edgesOver(0, picture.rowLength, kPlaneOverview.columns, {columnOf(picture.focus)});
  }

  void append(Raster &raster, int64_t begin, int64_t end) {
    tally.forEachCell(begin, end, true, [&](const PictureCell &cell) {
      raster.cells.push_back(cell);
      wasCutShort |= tally.isOutOfWork() && cell.state == CellState::Unknown;
    });
  }

  void fillExactly(Raster &raster) {
    tally.allow(kWorkPerDetail);
    for (const int64_t row : llvm::drop_end(raster.rowEdges))
      append(raster, elementAt(row, raster.columnEdges.front()),
             elementAt(row, raster.columnEdges.back()));
  }

  /// A cell shows the element of its own that ranks highest.
  int rankOf(CellState state) const {
    constexpr std::array<int, kCellStates> kRanks{2, 1, 4, 5, 3, 0};
    return state == picture.legend.fault ? static_cast<int>(kCellStates)
                                         : kRanks[static_cast<size_t>(state)];
  }

  /// False if that takes too much work.
  bool summarise(size_t cellCount) {
    tally.allow(kWorkPerOverview);
    Raster &overview = picture.overview;
    std::vector<PictureCell> cells(cellCount);
    std::vector<int> ranks(cellCount, -1);
    std::array<int64_t, kCellStates> totals{};
    const llvm::ArrayRef<int64_t> columnEdges = overview.columnEdges;
    int64_t row = overview.rowEdges.front();
    int64_t column = columnEdges.front();
    size_t band = 0;
    size_t strip = 0;
    const int64_t end = elementAt(overview.rowEdges.back() - 1, columnEdges.back());
    for (int64_t begin = elementAt(row, column); begin < end; begin += kElementsAtOnce) {
      tally.forEachCell(begin, std::min(begin + kElementsAtOnce, end), false,
                        [&](const PictureCell &cell) {
                          ++totals[static_cast<size_t>(cell.state)];
                          const size_t at = (band * (columnEdges.size() - 1)) + strip;
                          if (const int rank = rankOf(cell.state); rank > ranks[at]) {
                            ranks[at] = rank;
                            cells[at] = cell;
                          }
                          strip += ++column == columnEdges[strip + 1] ? 1 : 0;
                          if (column == columnEdges.back()) {
                            column = columnEdges.front();
                            strip = 0;
                            band += ++row == overview.rowEdges[band + 1] ? 1 : 0;
                          }
                        });
      if (tally.isOutOfWork())
        return false;
    }
    overview.detail = Raster::Detail::Summarised;
    overview.cells = std::move(cells);
    picture.totals = totals;
    return true;
  }

  void sample() {
    Raster &overview = picture.overview;
    overview.detail = Raster::Detail::Sampled;
    const int64_t cells = std::ssize(overview.rowEdges) * std::ssize(overview.columnEdges);
    for (const int64_t row : llvm::drop_end(overview.rowEdges)) {
      for (const int64_t column : llvm::drop_end(overview.columnEdges)) {
        tally.allow(kWorkPerOverview / cells);
        append(overview, elementAt(row, column), elementAt(row, column) + 1);
      }
    }
  }

  void zoom() {
    // A third before the focus and the rest after it, within the overview if the focus is.
    const auto around = [](int64_t focus, Interval all, int64_t most) {
      const auto count = static_cast<int64_t>(std::min<Int>(most, all.hi - all.lo + 1));
      Int begin = focus - (count / 3);
      if (all.contains(focus))
        begin = std::clamp<Int>(begin, all.lo, all.hi + 1 - count);
      return edgesOver(static_cast<int64_t>(begin), static_cast<int64_t>(begin) + count, count, {});
    };
    const Resolution plane =
        picture.legend.fault == CellState::Many ? kCrowdedCloseUp : kPlaneCloseUp;
    const Resolution most = isPlane ? plane : kLineCloseUp;
    Raster &closeUp = picture.closeUp.emplace();
    closeUp.rowEdges = around(rowOf(picture.focus), rows(), most.rows);
    closeUp.columnEdges = around(columnOf(picture.focus), columns(), most.columns);
    fillExactly(closeUp);
  }

  Tally tally;
  Picture picture;
  bool isPlane;
  bool framesWholeBuffer;
  bool wasCutShort = false;
};

} // namespace

std::optional<Picture> drawFinding(const Launch &launch, prover::Solver &solver,
                                   const Finding &finding, const analyses::Evidence &evidence) {
  const std::optional<sweep::LaunchShape> shape = shapeAt(launch, sizesOf(evidence.witness));
  if (!shape)
    return std::nullopt;
  if (const std::optional<Scene> scene = sceneOf(launch, solver, finding, evidence, *shape))
    return Painter(*scene).paint();
  Picture ofLaunch;
  ofLaunch.shape = *shape;
  return launch.is(LaunchKind::Assumed) ? std::nullopt : std::optional(ofLaunch);
}

} // namespace indexlint::picture
