#include "runtime-verify/execute/Execution.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <map>

namespace indexlint::runtime {
namespace {

using namespace monitor; // NOLINT(google-build-using-namespace): this file fills in its layout.
using Fault = Replay::Fault;

constexpr uint64_t kMostSparseBytes = uint64_t{8} << 30;

bool needsShadow(const Trial &trial, const RegionInfo &region, size_t index) {
  const Fault fault = trial.replay.fault;
  if (region.storage == Storage::PerThread)
    return false;
  if (fault == Fault::Unwritten)
    return trial.replay.buffer == index;
  if (region.storage == Storage::PerBlock &&
      (trial.isQuiet || fault == Fault::Race || fault == Fault::DivergentBarrier ||
       fault == Fault::UnsetRead))
    return true;
  if (fault == Fault::Race || fault == Fault::UnsetRead)
    return trial.replay.buffer == index;
  if (trial.isQuiet && region.startsUnset)
    return true;
  return region.mayBeWritten &&
         (trial.isQuiet || fault == Fault::Overlap || fault == Fault::RepeatedWork);
}

/// The pages that are not zero at the start, placed as the monitor would place them.
class InitialPages {
public:
  struct Page {
    uint64_t key = 0;
    std::array<uint8_t, kPageBytes> bytes{};
  };

  explicit InitialPages(uint32_t pageCount) : pageCount(pageCount) {}

  bool store(uint32_t region, uint64_t offset, uint8_t value) {
    Page *page = pageFor(pageKey(region, Plane::Data, offset));
    if (page != nullptr)
      page->bytes[offset % kPageBytes] = value;
    return page != nullptr;
  }

  std::map<uint32_t, Page> bySlot;

private:
  Page *pageFor(uint64_t key) {
    uint32_t slot = firstSlot(key, pageCount);
    for (uint32_t probe = 0; probe != kMaxProbes; ++probe, slot = nextSlot(slot, pageCount))
      if (Page &page = bySlot[slot]; page.key == 0 || page.key == key) {
        page.key = key;
        return &page;
      }
    return nullptr;
  }

  uint32_t pageCount;
};

class Executor {
public:
  Executor(Device &device, Contents &contents, MonitoredKernel &kernel, const Trial &trial,
           const KernelMap &map)
      : device(device), contents(contents), kernel(kernel), trial(trial), replay(trial.replay),
        map(map) {}

  llvm::Expected<Execution> execute() {
    describeLaunch();
    if (llvm::Error error = describeMemory())
      return error;
    if (llvm::Error error = allocate())
      return error;
    if (llvm::Error error = upload())
      return error;
    // The witness's blocks go alone, so that the others cannot use up the budget before them.
    const auto end = static_cast<uint32_t>(
        std::min<uint64_t>(blocksInGrid + run.namedBlockCount,
                           llvm::alignDown(kMaxBlocksRun, std::max(run.groupBlocks, 1U))));
    if (llvm::Error error = runBlocks(0, run.namedBlockCount))
      return error;
    if (llvm::Error error =
            runBlocks(run.namedBlockCount, followsWrap(trial) ? run.namedBlockCount : end))
      return error;
    return download();
  }

private:
  void describeLaunch() {
    std::ranges::copy(replay.grid, run.grid);
    run.threadsPerBlock = replay.block[0] * replay.block[1] * replay.block[2];
    blocksInGrid = replay.grid[0] * replay.grid[1] * replay.grid[2];
    run.isGroupTheGrid = map.wideScope == WideScope::Grid;
    if (map.wideScope != WideScope::None)
      run.groupBlocks = static_cast<uint32_t>(std::min<uint64_t>(
          run.isGroupTheGrid ? blocksInGrid : replay.cluster.value_or(Triple{1, 1, 1})[0],
          kMaxBlocksRun));
    for (const ThreadId &thread : trial.threads) {
      const auto &[x, y, z] = thread.blockIdx;
      nameBlock((static_cast<uint64_t>(z) * replay.grid[1] + y) * replay.grid[0] + x);
    }
    // Where a launch goes wrong, it is mostly at an edge.
    if (trial.threads.empty()) {
      nameBlock(0);
      nameBlock(blocksInGrid - 1);
    }
    for (const SiteInfo &info : map.sites)
      sites.push_back(info.site);
    run.hasSynchronisation = needs.synchronisation;
    run.countsRepeats = replay.fault == Fault::RepeatedWork;
    run.watchedRegion =
        replay.fault == Fault::Unwritten ? replay.buffer.value_or(kMaxRegions) : kMaxRegions;
    run.watchedBegin = replay.offset;
    run.watchedEnd = run.watchedBegin + std::max(replay.elementBytes, 1U);
    run.followedRank = kNoRank;
    if (followsWrap(trial)) {
      const auto &[x, y, z] = trial.threads.front().threadIdx;
      run.followedRank = (((z * replay.block[1]) + y) * replay.block[0]) + x;
      run.wrappedAddress = standInAddress(*replay.buffer) + replay.offset;
      run.intendedAddress = standInAddress(*replay.buffer) + *replay.intendedOffset;
    }
  }

  // The blocks of a group must be taken in their order, and so must those that wait for others.
  void nameBlock(uint64_t number) {
    if (run.groupBlocks == 0 && !map.spins && number < blocksInGrid &&
        run.namedBlockCount < kMaxNamedBlocks &&
        !llvm::is_contained(llvm::ArrayRef(run.namedBlocks, run.namedBlockCount), number))
      run.namedBlocks[run.namedBlockCount++] = number;
  }

  llvm::Error describeMemory() {
    Packer block(kMaxDirectBytes);
    Packer frame(kMaxDirectBytes);
    for (const auto &[index, info] : llvm::enumerate(map.regions)) {
      Region &region = regions.emplace_back();
      region.bytes = info.bytes;
      region.storage = info.storage;
      region.granuleShift = llvm::Log2_32(info.granuleBytes);
      region.hasShadow = needsShadow(trial, info, index);
      region.tracesReads =
          region.hasShadow && (info.storage == Storage::PerBlock ||
                               (info.mayBeRead && (trial.isQuiet || replay.fault == Fault::Race ||
                                                   replay.fault == Fault::UnsetRead)));
      region.startsUnset = info.startsUnset && (trial.isQuiet || replay.fault == Fault::UnsetRead);
      const uint64_t traceBytes = region.hasShadow
                                      ? llvm::divideCeil(info.bytes, info.granuleBytes) *
                                            sizeof(Trace) * (region.tracesReads ? 2 : 1)
                                      : 0;
      if (info.storage == Storage::PerThread) {
        region.dataOffset = frame.place(info.bytes);
      } else if (info.storage == Storage::PerBlock) {
        region.dataOffset = block.place(info.bytes);
        region.shadowOffset = block.place(traceBytes);
      } else {
        const uint64_t mostPages = llvm::divideCeil(info.bytes, kPageBytes);
        const bool hasFile = !contentsFileOf(trial, map, index).empty();
        sheets.push_back({index, Plane::Data, info.bytes,
                          info.mayBeWritten ? mostPages
                                            : std::min(mostPages, 2 * (info.defaults.size() +
                                                                       info.contents.size())),
                          hasFile});
        sheets.push_back(
            {index, Plane::Shadow, traceBytes, llvm::divideCeil(traceBytes, kPageBytes), false});
      }
    }
    if (needs.order) {
      run.threadViewOffset = frame.place(sizeof(View<Clock>));
      run.blockViewsOffset = block.place(kViewsOfBlock * sizeof(View<Clock>));
    }
    if (!llvm::isUInt<32>(block.size()) || !llvm::isUInt<32>(frame.size()))
      return outOfMemory();
    run.regionCount = regions.size();
    run.blockBytes = block.size();
    run.frameBytes = frame.size();
    return llvm::Error::success();
  }

  /// Lays the sheets out in one piece while they take no more than half the memory, the smallest
  /// first. Returns the pages that the others may need.
  uint64_t placeSheets(Packer &arena, uint64_t mostBytes) {
    std::ranges::stable_sort(
        sheets, {}, [](const Sheet &sheet) { return std::pair(!sheet.hasFile, sheet.bytes); });
    uint64_t pages = 0;
    for (const Sheet &sheet : sheets)
      if (sheet.hasFile || (sheet.pages != 0 && arena.size() + sheet.bytes <= mostBytes / 2))
        regions[sheet.region].planes[static_cast<size_t>(sheet.plane)] = arena.place(sheet.bytes);
      else
        pages += sheet.pages;
    return pages;
  }

  static llvm::Error outOfMemory() {
    return llvm::createStringError("there is too little free memory for one block");
  }

  llvm::Error allocate() {
    llvm::Expected<Capacity> capacity = device.capacity();
    llvm::Expected<MonitoredKernel::Workers> possible =
        capacity ? kernel.workers(run.threadsPerBlock) : capacity.takeError();
    if (!possible)
      return possible.takeError();
    // That an element is never written shows only once every block has run.
    run.workLimit = capacity->work * (replay.fault == Fault::Unwritten ? 8 : 1);

    const uint64_t workerBytes = run.blockBytes + uint64_t{run.frameBytes} * run.threadsPerBlock;
    workers = std::min({uint64_t{map.spins ? possible->mostTogether : possible->useful},
                        blocksInGrid, capacity->bytes / 4 / std::max<uint64_t>(workerBytes, 1)});
    if (run.groupBlocks > possible->mostTogether)
      return llvm::createStringError(
          "the blocks that wait for each other cannot all run at once here");
    if (run.groupBlocks != 0)
      workers = std::max(workers / run.groupBlocks, 1U) * run.groupBlocks;
    Packer arena(256);
    runAddress = arena.place(sizeof run);
    run.regions = arena.place(regions.size() * sizeof(Region));
    run.sites = arena.place(sites.size() * sizeof(Site));
    run.records = arena.place(sites.size() * kEventCount * sizeof(Record));
    run.wideGates =
        arena.place(run.groupBlocks == 0 ? 0
                                         : std::min<uint64_t>(blocksInGrid, kMaxBlocksRun) /
                                               run.groupBlocks * sizeof(WideGate));
    const Address flags = arena.place(needs.order ? kFlagSlots * sizeof(Clock) : 0);
    run.wideView = arena.place(sizeof(View<Clock>));
    run.workerMemory = arena.place(workers * workerBytes);
    const uint64_t pagesWanted = placeSheets(arena, capacity->bytes);
    if (workers == 0 || arena.size() + kMaxProbes * kPageBytes > capacity->bytes)
      return outOfMemory();
    // A table that is half empty finds its pages at once.
    run.pageCount = std::min(2 * pagesWanted + kMaxProbes,
                             std::min(capacity->bytes - arena.size(), kMostSparseBytes) /
                                 (kPageBytes + sizeof(uint64_t)));
    run.pageKeys = arena.place(run.pageCount * sizeof(uint64_t));
    run.pages = llvm::alignTo(arena.size(), kPageBytes);

    if (llvm::Error error =
            device.allocate(run.pages + run.pageCount * kPageBytes, Use::Little).moveInto(memory))
      return error;
    for (Address *address : {&runAddress, &run.regions, &run.sites, &run.records, &run.wideGates,
                             &run.wideView, &run.workerMemory, &run.pageKeys, &run.pages})
      *address += memory.address;
    run.flags = needs.order ? memory.address + flags : 0;
    for (Region &region : regions)
      for (Address &plane : region.planes)
        plane += plane != 0 ? memory.address : 0;
    return llvm::Error::success();
  }

  llvm::Error upload() {
    InitialPages pages(run.pageCount);
    bool fits = true;
    for (const auto &[index, region] : llvm::enumerate(regions))
      if (const Address whole = region.planes[static_cast<size_t>(Plane::Data)]) {
        if (llvm::Error error = contents.fill(whole, trial, map, index))
          return error;
      } else if (region.storage == Storage::Paged) {
        forEachInitialByte(trial, map, index, [&](uint64_t offset, uint8_t value) {
          fits = fits && pages.store(index, offset, value);
        });
      }
    if (!fits)
      return outOfMemory();

    struct Copy {
      Address to;
      const void *from;
      size_t bytes;
    };
    std::vector<Copy> copies{{runAddress, &run, sizeof run},
                             {run.regions, regions.data(), regions.size() * sizeof(Region)},
                             {run.sites, sites.data(), sites.size() * sizeof(Site)}};
    for (const auto &[slot, page] : pages.bySlot) {
      copies.push_back({run.pageKeys + slot * sizeof page.key, &page.key, sizeof page.key});
      copies.push_back({run.pages + slot * kPageBytes, page.bytes.data(), kPageBytes});
    }
    for (const Copy &copy : copies)
      if (copy.bytes != 0)
        if (llvm::Error error = device.write(copy.to, copy.from, copy.bytes))
          return error;
    return llvm::Error::success();
  }

  llvm::Error runBlocks(uint32_t begin, uint32_t end) {
    if (begin == end)
      return llvm::Error::success();
    return kernel.run(runAddress, {begin, end, std::min(workers, end - begin)},
                      run.threadsPerBlock);
  }

  template <typename Entry> llvm::Error readTable(Address from, std::vector<Entry> &table) {
    return table.empty() ? llvm::Error::success()
                         : device.read(table.data(), from, table.size() * sizeof(Entry));
  }

  llvm::Expected<Execution> download() {
    Execution execution;
    execution.records.resize(sites.size() * kEventCount);
    if (llvm::Error error = device.read(&run, runAddress, sizeof run))
      return error;
    execution.sites = sites;
    execution.regions = regions;
    if (llvm::Error error = readTable(run.records, execution.records))
      return error;
    if (llvm::Error error = readTable(run.sites, execution.sites))
      return error;
    if (llvm::Error error = readTable(run.regions, execution.regions))
      return error;
    const Totals &totals = run.totals;
    execution.stop = static_cast<Stop>(totals.stop >> 32);
    if (execution.stop != Stop::None)
      execution.stopSite = static_cast<uint32_t>(totals.stop);
    execution.blocksInGrid = blocksInGrid;
    execution.blocksFinished = totals.blocksFinished;
    execution.hasClockOverflowed = totals.hasClockOverflowed != 0;
    if (run.watchedRegion < regions.size())
      execution.bytesWritten = totals.watchedGranulesWritten
                               << regions[run.watchedRegion].granuleShift;
    execution.isElementWritten = totals.isWatchedElementWritten != 0;
    return execution;
  }

  /// A region of global memory, or its shadow.
  struct Sheet {
    size_t region;
    Plane plane;
    uint64_t bytes;
    /// The most that it takes if it is sparse.
    uint64_t pages;
    bool hasFile;
  };

  Run run{};
  Device &device;
  Contents &contents;
  MonitoredKernel &kernel;
  const Trial &trial;
  const Replay &replay;
  const KernelMap &map;
  const MonitorNeeds needs = needsOf(trial, map);
  Address runAddress = 0;
  std::vector<Region> regions;
  std::vector<Site> sites;
  uint64_t blocksInGrid = 0;
  std::vector<Sheet> sheets;
  Allocation memory;
  uint32_t workers = 0;
};

} // namespace

bool followsWrap(const Trial &trial) {
  return trial.replay.intendedOffset && trial.replay.buffer && trial.threads.size() == 1;
}

MonitorNeeds needsOf(const Trial &trial, const KernelMap &map) {
  MonitorNeeds needs;
  for (const auto &[index, region] : llvm::enumerate(map.regions))
    needs.shadow |= needsShadow(trial, region, index);
  for (const SiteInfo &info : map.sites)
    needs.synchronisation |= isSynchronising(info.site.action);
  needs.order = needs.shadow && map.ordersByHand;
  return needs;
}

llvm::Expected<Execution> execute(Device &device, Contents &contents, MonitoredKernel &kernel,
                                  const Trial &trial, const KernelMap &map) {
  return Executor(device, contents, kernel, trial, map).execute();
}

Execution cleanExecution(const Replay &replay, const KernelMap &map) {
  Execution execution;
  execution.records.resize(map.sites.size() * kEventCount);
  execution.sites.resize(map.sites.size());
  execution.regions.resize(map.regions.size());
  execution.blocksFinished = execution.blocksInGrid =
      replay.grid[0] * replay.grid[1] * replay.grid[2];
  return execution;
}

} // namespace indexlint::runtime
