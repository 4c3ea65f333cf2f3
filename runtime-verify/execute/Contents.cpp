#include "runtime-verify/execute/Contents.h"

namespace indexlint::runtime {
namespace {

llvm::StringRef recordedFileOf(const Trial &trial, size_t region) {
  return trial.recorded && region < trial.recorded->size()
             ? llvm::StringRef((*trial.recorded)[region].contents)
             : "";
}

} // namespace

llvm::StringRef contentsFileOf(const Trial &trial, const KernelMap &map, size_t region) {
  return map.regions[region].steers ? recordedFileOf(trial, region) : "";
}

void forEachInitialByte(const Trial &trial, const KernelMap &map, size_t region,
                        llvm::function_ref<void(uint64_t, uint8_t)> use) {
  const RegionInfo &info = map.regions[region];
  if (!info.steers)
    return;
  const auto spell = [&](const Replay::Scalar &scalar) {
    const uint64_t bits =
        scalar.bits + (scalar.buffer ? monitor::standInAddress(*scalar.buffer) : 0);
    for (unsigned byte = 0; byte != scalar.bytes; ++byte)
      use(scalar.offset + byte, static_cast<uint8_t>(bits >> 8 * byte));
  };
  // Recorded contents stand for an initialiser, but not for the functions that it points to.
  for (const Replay::Scalar &scalar : info.defaults)
    if (recordedFileOf(trial, region).empty() || scalar.buffer)
      spell(scalar);
  llvm::for_each(info.contents, spell);
}

llvm::Expected<monitor::Address> Contents::fetch(const Trial &trial, const KernelMap &map,
                                                 size_t region) {
  const llvm::StringRef file = contentsFileOf(trial, map, region);
  const uint64_t bytes = file.empty() ? 0 : trial.replay.buffers[region].bytes;
  if (bytes == 0)
    return 0;
  const std::pair key(file.str(), bytes);
  if (const auto known = kept.find(key); known != kept.end())
    return known->second.address;
  llvm::Expected<llvm::ArrayRef<uint8_t>> contents = unpacker.read(file, bytes);
  llvm::Expected<Capacity> capacity = contents ? device.capacity() : contents.takeError();
  if (!capacity)
    return capacity.takeError();
  if (keptBytes += bytes; keptBytes > capacity->bytes / 4) {
    kept.clear();
    keptBytes = bytes;
  }
  llvm::Expected<Allocation> memory = device.allocate(bytes, Use::Most);
  if (llvm::Error error =
          memory ? device.write(memory->address, contents->data(), bytes) : memory.takeError())
    return error;
  return (kept[key] = std::move(*memory)).address;
}

void Contents::prepare(const Trial &trial, const KernelMap &map) {
  for (size_t region = 0; region < map.regions.size(); ++region)
    llvm::consumeError(fetch(trial, map, region).takeError());
}

llvm::Error Contents::fill(monitor::Address to, const Trial &trial, const KernelMap &map,
                           size_t region) {
  const uint64_t bytes = map.regions[region].bytes;
  llvm::Expected<monitor::Address> file = fetch(trial, map, region);
  if (!file)
    return file.takeError();
  if (*file != 0)
    if (llvm::Error error =
            device.copy(to, *file, std::min(bytes, trial.replay.buffers[region].bytes)))
      return error;

  // Each call of the driver is dear, so whole pages are fetched, changed and put back.
  using monitor::kPageBytes;
  std::map<uint64_t, std::vector<std::pair<uint16_t, uint8_t>>> changes;
  forEachInitialByte(trial, map, region, [&](uint64_t offset, uint8_t value) {
    if (offset < bytes)
      changes[llvm::alignDown(offset, kPageBytes)].emplace_back(offset % kPageBytes, value);
  });
  for (const auto &[start, values] : changes) {
    std::vector<uint8_t> page(std::min(kPageBytes, bytes - start));
    if (llvm::Error error = device.read(page.data(), to + start, page.size()))
      return error;
    for (const auto [offset, value] : values)
      page[offset] = value;
    if (llvm::Error error = device.write(to + start, page.data(), page.size()))
      return error;
  }
  return llvm::Error::success();
}

} // namespace indexlint::runtime
