#include "tool/picture/PictureJson.h"

#include "checks/support/text/Printable.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/JSON.h"

namespace indexlint::page {
namespace {

using Numbers = std::array<int64_t, 6>;

Numbers numbersOf(const picture::PictureCell &cell) {
  return {cell.element,     static_cast<int64_t>(cell.state),
          cell.threads,     static_cast<int64_t>(cell.crowd),
          cell.firstThread, cell.lastThread - cell.firstThread};
}

/// Neighbouring cells mostly differ alike, so a run is a count and that difference from the cell
/// before, without the zeros at its end.
llvm::json::Array runsOf(llvm::ArrayRef<picture::PictureCell> cells) {
  std::vector<std::pair<int64_t, Numbers>> runs;
  Numbers before{};
  for (const picture::PictureCell &cell : cells) {
    const Numbers numbers = numbersOf(cell);
    Numbers step{};
    std::ranges::transform(numbers, before, step.begin(), std::minus{});
    before = numbers;
    if (runs.empty() || runs.back().second != step)
      runs.emplace_back(0, step);
    ++runs.back().first;
  }
  llvm::json::Array all;
  for (const auto &[count, step] : runs) {
    llvm::ArrayRef<int64_t> kept = step;
    while (!kept.empty() && kept.back() == 0)
      kept = kept.drop_back();
    llvm::json::Array run{count};
    llvm::append_range(run, kept);
    all.push_back(std::move(run));
  }
  return all;
}

llvm::json::Value valueOf(const picture::Raster &raster) {
  constexpr std::array kDetails{"exact", "summarised", "sampled"};
  return llvm::json::Object{{"detail", kDetails[static_cast<size_t>(raster.detail)]},
                            {"rowEdges", raster.rowEdges},
                            {"columnEdges", raster.columnEdges},
                            {"runs", runsOf(raster.cells)}};
}

void addBuffer(const picture::Picture &picture, llvm::json::Object &all) {
  constexpr std::array kSizings{"allocated", "inferred", "unknown"};
  const picture::Legend &legend = picture.legend;
  all["name"] = support::printable(legend.name);
  all["participle"] = legend.participle;
  all["labels"] = llvm::json::Array{legend.never, legend.once, legend.many};
  all["fault"] = static_cast<int64_t>(legend.fault);
  all["caveats"] = legend.caveats;
  all["isAssumed"] = picture.isAssumed;
  all["size"] = picture.size;
  all["sizing"] = kSizings[static_cast<size_t>(picture.sizing)];
  all["rowLength"] = picture.rowLength;
  all["focus"] = picture.focus;
  all["overview"] = valueOf(picture.overview);
  if (picture.closeUp)
    all["closeUp"] = valueOf(*picture.closeUp);
  if (picture.totals)
    all["totals"] = llvm::json::Array(*picture.totals);
}

} // namespace

std::string toJson(const picture::Picture &picture) {
  llvm::json::Object all{{"grid", llvm::json::Array(picture.shape.grid)},
                         {"block", llvm::json::Array(picture.shape.block)}};
  if (!picture.overview.cells.empty())
    addBuffer(picture, all);
  std::string text;
  llvm::raw_string_ostream(text) << llvm::json::Value(std::move(all));
  return text;
}

} // namespace indexlint::page
