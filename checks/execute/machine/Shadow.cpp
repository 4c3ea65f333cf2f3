#include "checks/execute/machine/Shadow.h"

#include <bit>

namespace indexlint::execute {

unsigned Shadow::widthFor(uint64_t address, uint64_t bytes) {
  constexpr uint64_t kWidest = 16;
  const RegionId id = regionOf(address);
  if (id >= widths.size())
    widths.resize(id + 1, kWidest);
  widths[id] = uint8_t{1} << std::countr_zero(address | bytes | widths[id]);
  return widths[id];
}

// Cells of another width lie on other pages, so a narrower access only loses what came before.
Shadow::Cell &Shadow::at(uint64_t address, unsigned width) {
  const unsigned shift = std::countr_zero(width);
  const uint64_t key = (address & ~((kCellsPerPage << shift) - 1)) | shift;
  Recent &last = recent[regionOf(address) % recent.size()];
  if (last.key != key) {
    std::unique_ptr<Page> &page = pages[key];
    if (page == nullptr) {
      page = std::make_unique<Page>();
      work += 2 * kCellsPerPage;
    }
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
