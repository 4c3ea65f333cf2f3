#include "checks/model/program/Target.h"

#include <algorithm>

namespace indexlint {
namespace {

struct Generation {
  uint32_t firstArchitecture;
  int64_t sharedKiB;
  uint32_t widestAccess;
};

constexpr Generation kGenerations[] = {{50, 48, 16},   {70, 96, 16},  {75, 64, 16}, {80, 163, 16},
                                       {86, 99, 16},   {87, 163, 16}, {88, 99, 16}, {90, 227, 16},
                                       {100, 227, 32}, {120, 99, 32}};

} // namespace

Target Target::of(llvm::ArrayRef<uint32_t> architectures) {
  Target target{0, 0};
  for (const uint32_t architecture : architectures) {
    const Generation &generation = *std::prev(std::ranges::upper_bound(
        kGenerations, std::max(architecture, kGenerations[0].firstArchitecture), {},
        &Generation::firstArchitecture));
    target.mostSharedBytes = std::max(target.mostSharedBytes, generation.sharedKiB * 1024);
    target.widestAccess = std::max(target.widestAccess, generation.widestAccess);
  }
  return target;
}

} // namespace indexlint
