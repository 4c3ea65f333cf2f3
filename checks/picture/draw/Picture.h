#pragma once

#include "checks/sweep/ThreadBox.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace indexlint::picture {

/// The page's script lists these in the same order.
enum class CellState : uint8_t {
  Never,
  Once,    ///< By one thread, or by several that do not conflict.
  Many,    ///< By several threads that conflict.
  Outside, ///< Touched, but not part of the buffer.
  Unknown,
  Beyond, ///< Neither touched nor part of the buffer.
};
inline constexpr size_t kCellStates = static_cast<size_t>(CellState::Beyond) + 1;

/// How much a cell's count and its first and last threads say.
enum class Crowd : uint8_t {
  Box,     ///< They are all the threads whose coordinates lie between those two's.
  Counted, ///< The count is exact.
  AtLeast,
};

/// One element, and the threads that are certain to touch it.
struct PictureCell {
  int64_t element = 0;
  CellState state = CellState::Never;
  int64_t threads = 0;
  Crowd crowd = Crowd::Box;
  /// As `LaunchShape` numbers them.
  int64_t firstThread = 0;
  int64_t lastThread = 0;

  auto fields() { return std::tie(element, state, threads, crowd, firstThread, lastThread); }
};

/// Cells between edges, which count rows and columns of elements. A line has the one row 0.
struct Raster {
  enum class Detail : uint8_t {
    Exact,      ///< A cell is one element.
    Summarised, ///< A cell shows the worst of its elements.
    Sampled,    ///< A cell shows the first of its elements.
  };

  Detail detail = Detail::Exact;
  std::vector<int64_t> rowEdges;
  std::vector<int64_t> columnEdges;
  /// Row after row.
  std::vector<PictureCell> cells;

  auto fields() { return std::tie(detail, rowEdges, columnEdges, cells); }
};

/// What a picture is of, and in which words.
struct Legend {
  /// Of the buffer.
  std::string name;
  /// "written", "read".
  std::string participle;
  /// What the states Never, Once and Many mean here.
  std::string never;
  std::string once;
  std::string many;
  /// The state that the finding is about.
  CellState fault = CellState::Outside;
  /// What the reader must know in order not to be misled.
  std::vector<std::string> caveats;

  auto fields() { return std::tie(name, participle, never, once, many, fault, caveats); }
};

/// Which threads touch which elements of one buffer, at a witness's sizes.
struct Picture {
  Legend legend;
  sweep::LaunchShape shape;
  /// Whether no launch is in sight, and `shape` is only the threads that any launch has.
  bool isAssumed = false;
  /// In elements. If `sizing` is Unknown, only how much of the buffer is drawn.
  int64_t size = 0;
  Replay::Sizing sizing = Replay::Sizing::Allocated;
  /// Zero if the buffer is drawn as a line.
  int64_t rowLength = 0;
  /// The element at which the witness goes wrong.
  int64_t focus = 0;
  /// It has no cells if the finding is about the launch alone, or the launch cannot run.
  Raster overview;
  /// Around the focus, if the overview's cells are too small for that.
  std::optional<Raster> closeUp;
  /// The overview's elements by state, unless it is sampled.
  std::optional<std::array<int64_t, kCellStates>> totals;

  auto fields() {
    return std::tie(legend, shape, isAssumed, size, sizing, rowLength, focus, overview, closeUp,
                    totals);
  }
};

} // namespace indexlint::picture
