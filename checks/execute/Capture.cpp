#include "checks/execute/Capture.h"

#include "checks/link/Closure.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::execute {
namespace {

constexpr size_t kMostScalars = size_t{1} << 18;
/// For a buffer whose size the run has not learnt.
constexpr uint64_t kGenerousBytes = uint64_t{1} << 24;

class Capturer {
public:
  explicit Capturer(Memory &memory) : memory(memory) {}

  std::optional<Replay::Scalar> scalarOf(Word word, uint64_t offset, unsigned bytes) {
    if (!word.isKnown())
      return std::nullopt;
    if (bytes < sizeof(uint64_t) || memory.find(word.bits) == nullptr)
      return Replay::Scalar{offset, static_cast<uint8_t>(bytes),
                            word.bits & llvm::maskTrailingOnes<uint64_t>(8 * bytes), std::nullopt};
    regions.insert(regionOf(word.bits));
    return Replay::Scalar{
        offset, sizeof(uint64_t), static_cast<uint64_t>(offsetOf(word.bits)),
        static_cast<uint32_t>(llvm::find(regions, regionOf(word.bits)) - regions.begin())};
  }

  /// In the widest known pieces.
  void addContents(uint64_t address, uint64_t bytes, uint64_t offset,
                   std::vector<Replay::Scalar> &contents) {
    const bool mayPoint = memory[regionOf(address)].holdsPointers;
    for (uint64_t at = 0; at < bytes && contents.size() < kMostScalars;) {
      auto width = static_cast<unsigned>(std::bit_floor(std::min<uint64_t>(
          bytes - at, uint64_t{1} << std::countr_zero(at | (mayPoint ? 8 : 4)))));
      while (width > 1 && !memory.load(address + at, width).isKnown() &&
             memory.load(address + at, 1).isKnown())
        width /= 2;
      if (const auto scalar = scalarOf(memory.load(address + at, width), offset + at, width))
        contents.push_back(*scalar);
      at += width;
    }
  }

  Replay::Buffer bufferOf(RegionId id) {
    const Memory::Region &region = memory[id];
    Replay::Buffer buffer{region.name.str(),
                          region.space == MemorySpace::Host ? MemorySpace::Global : region.space,
                          region.bytes != kEndless ? region.bytes : kGenerousBytes,
                          region.bytes != kEndless ? Replay::Sizing::Allocated
                                                   : Replay::Sizing::Unknown,
                          region.global != nullptr ? region.global->linkName : "",
                          {}};
    if (region.isFreed || (region.isPageable && !region.hasEscaped))
      buffer.sizing = Replay::Sizing::Unreachable;
    if (region.background == kUnsetByte)
      buffer.background = Background::Unset;
    else if (region.background == Byte() || region.background.marks == kOpen)
      buffer.background = Background::Zeros;
    memory.forEachPage(id, [&](uint64_t first, uint64_t bytes) {
      addContents(addressOf(id) + first, bytes, first, buffer.contents);
      // What is unknown may well be set.
      for (uint64_t at = 0; at < bytes && buffer.background == Background::Unset; ++at)
        if ((memory.load(addressOf(id) + first + at, 1).marks & kUnknown) != 0)
          buffer.background = Background::Unknown;
    });
    return buffer;
  }

  Regions regions;

private:
  Memory &memory;
};

} // namespace

void aimAt(const Fault &fault, llvm::ArrayRef<RegionId> regions, llvm::ArrayRef<std::string> files,
           Replay &replay) {
  // To the monitor, two atomics both write.
  replay.fault = fault.gap == Gap::NarrowAtomic ? Replay::Fault::Overlap : fault.kind;
  if (fault.gap == Gap::CopyInFlight)
    replay.obstacle = "a run makes asynchronous copies at once";
  replay.sites = {placeOf(fault.site->range, files)};
  if (fault.isRace())
    replay.sites.push_back(placeOf(fault.other->range, files));
  if (const RegionId *region = llvm::find(regions, regionOf(fault.address));
      region != regions.end())
    replay.buffer = region - regions.begin();
  replay.offset = offsetOf(fault.address);
  replay.elementBytes = static_cast<uint32_t>(fault.bytes);
  replay.isResultWanted = true;
}

void addChosenData(llvm::ArrayRef<ChosenElement> chosen, llvm::ArrayRef<RegionId> regions,
                   Replay &replay) {
  for (const auto &[address, type, value] : chosen)
    if (const RegionId *region = llvm::find(regions, regionOf(address)); region != regions.end()) {
      Replay::Buffer &buffer = replay.buffers[region - regions.begin()];
      buffer.background = Background::Zeros;
      // The blocks that were not run may reach further.
      if (buffer.sizing == Replay::Sizing::Unknown)
        buffer.bytes = std::max<uint64_t>(buffer.bytes, 4 * offsetOf(address));
      buffer.contents.push_back(
          {static_cast<uint64_t>(offsetOf(address)), static_cast<uint8_t>(type.bytes()),
           value.bits & llvm::maskTrailingOnes<uint64_t>(8 * type.bytes()), std::nullopt});
    }
}

Replay captureLaunch(Machine &machine, const ProgramRun::Made &made,
                     llvm::ArrayRef<ChosenElement> chosen, std::vector<RegionId> &regions) {
  link::Linker &linker = machine.table.linker;
  const Program &program = linker.program(made.kernel.unit);
  Replay replay;
  replay.unit = linker.outline(made.kernel.unit).file;
  replay.helperUnits = link::helperUnitsOf(linker, made.kernel);
  replay.kernelLinkName = made.kernel->linkName;
  replay.kernelName = made.kernel->name;
  replay.launch = placeOf(made.chevrons, linker.files());
  replay.grid = made.grid.blocks;
  replay.block = made.grid.threads;
  replay.dynamicSharedBytes = static_cast<int64_t>(made.grid.sharedBytes);
  if (made.grid.cluster != Triple{1, 1, 1})
    replay.cluster = made.grid.cluster;
  replay.keepsInitialisers = machine.keepsDeviceInitialisers();
  replay.target = program.target;
  if (machine.hasOptedIn)
    replay.optedInSharedBytes = replay.dynamicSharedBytes;
  Capturer capturer(machine.memory);
  for (const auto [parameter, variable, word] :
       llvm::zip(made.kernel->parameters, made.kernel->locals, made.grid.arguments)) {
    Replay::Argument &argument = replay.arguments.emplace_back(
        variable.name,
        parameter.layout ? program.layouts[*parameter.layout].bytes : parameter.type.bytes());
    const Memory::Region *holder = word.isKnown() ? machine.memory.find(word.bits) : nullptr;
    if (parameter.layout && holder != nullptr && holder->holds(offsetOf(word.bits), argument.bytes))
      capturer.addContents(word.bits, argument.bytes, 0, argument.contents);
    else if (!parameter.layout && argument.bytes <= sizeof(uint64_t))
      if (const auto scalar = capturer.scalarOf(word, 0, argument.bytes))
        argument.contents.push_back(*scalar);
  }
  capturer.regions.insert_range(machine.deviceGlobals());
  // By position, since each may lead to others.
  for (size_t at = 0; at < capturer.regions.size(); ++at) // NOLINT(modernize-loop-convert)
    replay.buffers.push_back(capturer.bufferOf(capturer.regions[at]));
  regions.assign(capturer.regions.begin(), capturer.regions.end());
  addChosenData(chosen, regions, replay);
  return replay;
}

} // namespace indexlint::execute
