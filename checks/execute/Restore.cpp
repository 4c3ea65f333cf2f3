#include "checks/execute/Restore.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::execute {
namespace {

Byte backgroundOf(const Replay::Buffer &buffer) {
  if (buffer.background != Background::Unknown)
    return buffer.background == Background::Unset ? kUnsetByte : Byte();
  return buffer.sizing == Replay::Sizing::Unknown && buffer.linkName.empty() ? kOpenData
                                                                             : kUnknownByte;
}

} // namespace

Grid restoreLaunch(Machine &machine, link::Routine kernel, const Replay &replay,
                   std::vector<RegionId> &regions) {
  Memory &memory = machine.memory;
  for (const Replay::Buffer &buffer : replay.buffers) {
    regions.push_back(memory.add({.space = buffer.space,
                                  .bytes = buffer.sizing == Replay::Sizing::Unknown
                                               ? kEndless
                                               : std::min(buffer.bytes, kEndless),
                                  .name = buffer.name,
                                  .holdsPointers = true},
                                 backgroundOf(buffer)));
    if (!buffer.linkName.empty())
      machine.placeGlobal(buffer.linkName, regions.back());
  }
  const auto preset = [&](RegionId id, llvm::ArrayRef<Replay::Scalar> contents) {
    for (const Replay::Scalar &scalar : contents)
      if (memory[id].holds(static_cast<int64_t>(scalar.offset), scalar.bytes) &&
          scalar.bytes <= sizeof(uint64_t))
        memory.store(addressOf(id) + scalar.offset, scalar.bytes,
                     {scalar.bits + (scalar.buffer ? addressOf(regions[*scalar.buffer]) : 0)});
  };
  for (const auto [id, buffer] : llvm::zip_equal(regions, replay.buffers))
    preset(id, buffer.contents);
  Grid grid{machine.table.pointerTo(kernel),
            replay.grid,
            replay.block,
            static_cast<uint64_t>(std::max<int64_t>(replay.dynamicSharedBytes, 0)),
            {}};
  grid.cluster = replay.cluster.value_or(grid.cluster);
  for (const auto [parameter, given] : llvm::zip(kernel->parameters, replay.arguments)) {
    const RegionId holder = memory.add({.bytes = given.bytes, .holdsPointers = true}, kUnknownByte);
    // A real that the host passes is a threshold or a factor, and any will do.
    const auto chooseReal = [&](uint64_t offset, ScalarType type) {
      if (machine.choices && type.isFloat() && type.bytes() <= sizeof(uint64_t))
        memory.store(addressOf(holder) + offset, type.bytes(), {0, kChosen});
    };
    chooseReal(0, parameter.type);
    if (parameter.layout)
      for (const Layout::Leaf &leaf :
           machine.table.linker.program(kernel.unit).layouts[*parameter.layout].leaves)
        chooseReal(leaf.offset, leaf.type);
    preset(holder, given.contents);
    if (parameter.layout)
      grid.arguments.push_back({addressOf(holder)});
    else
      grid.arguments.push_back(given.bytes <= sizeof(uint64_t)
                                   ? memory.load(addressOf(holder), given.bytes)
                                   : kUnknownWord);
  }
  grid.arguments.resize(kernel->parameters.size(), kUnknownWord);
  return grid;
}

} // namespace indexlint::execute
