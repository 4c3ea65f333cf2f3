#include "checks/execute/machine/Shadow.h"

#include <bit>

namespace indexlint::execute {
namespace {

constexpr uint64_t kWidest = 16;

} // namespace

unsigned Shadow::widthFor(uint64_t address, uint64_t bytes) {
  const RegionId id = regionOf(address);
  if (id >= widths.size())
    widths.resize(id + 1, kWidest);
  widths[id] = uint8_t{1} << std::countr_zero(address | bytes | widths[id]);
  return widths[id];
}

uint64_t Shadow::keyOf(uint64_t address, unsigned shift) {
  return (address & ~((kCellsPerPage << shift) - 1)) | shift;
}

// Cells of another width lie on other pages. The narrowest of those has what came before.
std::unique_ptr<Shadow::Page> Shadow::makePage(uint64_t address, unsigned shift) {
  auto page = std::make_unique<Page>();
  work += 2 * kCellsPerPage;
  const uint64_t first = keyOf(address, shift) - shift;
  for (unsigned wider = shift + 1; uint64_t{1} << wider <= kWidest; ++wider)
    if (const auto old = pages.find(keyOf(first, wider)); old != pages.end()) {
      for (uint64_t cell = 0; cell < kCellsPerPage; ++cell)
        (*page)[cell] = (*old->second)[((first + (cell << shift)) >> wider) % kCellsPerPage];
      break;
    }
  return page;
}

Shadow::Cell &Shadow::at(uint64_t address, unsigned width) {
  const unsigned shift = std::countr_zero(width);
  const uint64_t key = keyOf(address, shift);
  Recent &last = recent[regionOf(address) % recent.size()];
  if (last.key != key) {
    std::unique_ptr<Page> &page = pages[key];
    if (page == nullptr)
      page = makePage(address, shift);
    last = {key, page.get()};
  }
  return (*last.page)[(address >> shift) % kCellsPerPage];
}

void Shadow::clear() {
  widths.clear();
  pages.clear();
  recent = {};
}

} // namespace indexlint::execute
