#include "runtime-verify/record/Recording.h"

#include "checks/support/files/Paths.h"
#include "checks/support/text/JsonText.h"
#include "runtime-verify/record/Format.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

namespace indexlint::record {
namespace {

namespace json = llvm::json;

constexpr uint64_t kLargestJournal = uint64_t{256} << 20;
constexpr uint64_t kLargestAllocation = uint64_t{1} << 46;
constexpr uint64_t kLargestArgument = 1 << 15;
constexpr size_t kLengthOfName = 32;

/// Reads one event. After the first mistake it gives only zeros.
class EventReader {
public:
  explicit EventReader(llvm::StringRef folder) : folder(folder) {}

  RecordedLaunch launchIn(const json::Object &event) {
    RecordedLaunch launch;
    Replay &replay = launch.replay;
    replay.kernelLinkName = textIn(event, "kernel");
    replay.grid = tripleIn(event, "grid");
    replay.block = tripleIn(event, "block");
    replay.dynamicSharedBytes = static_cast<int64_t>(number(event.get("shared"), UINT32_MAX));
    replay.optedInSharedBytes = replay.dynamicSharedBytes;
    if (const llvm::json::Value *stream = event.get("stream"))
      replay.stream = number(stream, INT64_MAX);
    replay.allowsLargeClusters = true;
    if (event.get("cluster") != nullptr)
      replay.cluster = tripleIn(event, "cluster");
    launch.shortfall = event.getString("shortfall").value_or("");
    const std::vector<const json::Object *> allocations = objectsIn(event, "allocations");
    bufferCount = allocations.size();
    if (bufferCount > kMostAllocations)
      refuse("it has too many allocations");
    std::map<uint64_t, uint32_t> byEnd;
    for (const json::Object *allocation : allocations) {
      addBuffer(*allocation, launch);
      byEnd[addressOf(*allocation) + replay.buffers.back().bytes] = replay.buffers.size() - 1;
    }
    for (const auto [allocation, buffer] : llvm::zip_equal(allocations, launch.buffers))
      if (const auto before = byEnd.find(addressOf(*allocation)); before != byEnd.end())
        buffer.follows = before->second;
    for (const json::Object *argument : objectsIn(event, "arguments"))
      replay.arguments.push_back(argumentIn(*argument));
    return launch;
  }

  std::string textIn(const json::Object &object, llvm::StringRef key) {
    const std::optional<llvm::StringRef> text = object.getString(key);
    if (!text)
      refuse("it has no '" + key + "'");
    return text.value_or("").str();
  }

  uint64_t number(const json::Value *value, uint64_t most) {
    const std::optional<uint64_t> read = value != nullptr ? value->getAsUINT64() : std::nullopt;
    if (!read || *read > most)
      refuse("a number is missing or out of range");
    return mistake ? 0 : read.value_or(0);
  }

  std::optional<std::string> mistake;

private:
  void refuse(const llvm::Twine &reason) { mistake = mistake.value_or(reason.str()); }

  llvm::ArrayRef<json::Value> itemsOf(const json::Value *value) {
    const json::Array *items = value != nullptr ? value->getAsArray() : nullptr;
    if (items == nullptr)
      refuse("a list is missing");
    return items != nullptr ? llvm::ArrayRef(items->data(), items->size())
                            : llvm::ArrayRef<json::Value>();
  }

  std::vector<const json::Object *> objectsIn(const json::Object &object, llvm::StringRef key) {
    std::vector<const json::Object *> objects;
    for (const json::Value &item : itemsOf(object.get(key)))
      objects.push_back(item.getAsObject());
    if (std::erase(objects, nullptr) != 0)
      refuse("an entry of '" + key + "' is no object");
    return objects;
  }

  Triple threeNumbers(const json::Value *value, uint64_t most) {
    const llvm::ArrayRef<json::Value> items = itemsOf(value);
    Triple numbers{};
    if (items.size() != numbers.size())
      refuse("a list does not have three numbers");
    for (const auto [read, item] : llvm::zip(numbers, items))
      read = static_cast<int64_t>(number(&item, most));
    return numbers;
  }

  Triple tripleIn(const json::Object &object, llvm::StringRef key) {
    return threeNumbers(object.get(key), UINT32_MAX);
  }

  uint64_t addressOf(const json::Object &allocation) {
    return number(allocation.get("address"), INT64_MAX);
  }

  void addPointers(const json::Object &holder, uint64_t bytes,
                   std::vector<Replay::Scalar> &contents) {
    for (const json::Value &item : itemsOf(holder.get("pointers"))) {
      const auto [offset, target, within] = threeNumbers(&item, kLargestAllocation);
      if (offset + sizeof(uint64_t) > bytes || std::cmp_greater_equal(target, bufferCount))
        return refuse("a pointer lies outside its holder, or names no allocation");
      contents.push_back({static_cast<uint64_t>(offset), sizeof(uint64_t),
                          static_cast<uint64_t>(within), static_cast<uint32_t>(target)});
    }
  }

  void addBuffer(const json::Object &allocation, RecordedLaunch &launch) {
    Replay::Buffer &buffer = launch.replay.buffers.emplace_back();
    RecordedBuffer &recorded = launch.buffers.emplace_back();
    buffer.bytes = number(allocation.get("bytes"), kLargestAllocation);
    buffer.linkName = allocation.getString("symbol").value_or("");
    if (allocation.getBoolean("pool").value_or(false))
      buffer.sizing = Replay::Sizing::Unknown;
    const uint64_t end = addressOf(allocation) + buffer.bytes;
    const json::Value *room = allocation.get("room");
    recorded.room = room != nullptr ? number(room, kLargestAllocation)
                                    : llvm::alignTo(end, kBufferAlignment) - end;
    addPointers(allocation, buffer.bytes, buffer.contents);
    const std::optional<llvm::StringRef> name = allocation.getString("contents");
    if (!name)
      return;
    if (name->size() != kLengthOfName || !llvm::all_of(*name, llvm::isHexDigit) ||
        buffer.bytes > kLargestContents)
      return refuse("contents have a wrong name, or are too large");
    recorded.contents = support::joinPath(support::joinPath(folder, kDataFolder), *name);
    buffer.background = Background::Zeros;
  }

  Replay::Argument argumentIn(const json::Object &given) {
    std::string bytes;
    if (!llvm::tryGetFromHex(textIn(given, "value"), bytes) || bytes.size() > kLargestArgument)
      refuse("an argument is not hexadecimal, or is too large");
    Replay::Argument argument{"", bytes.size(), {}};
    std::vector<Replay::Scalar> pointers;
    addPointers(given, bytes.size(), pointers);
    for (size_t at = 0; at < bytes.size(); at += argument.contents.back().bytes) {
      Replay::Scalar piece{
          at, static_cast<uint8_t>(llvm::bit_floor(std::min(bytes.size() - at, sizeof(uint64_t)))),
          0, std::nullopt};
      std::memcpy(&piece.bits, &bytes[at], piece.bytes);
      const auto pointer = std::ranges::find(pointers, at, &Replay::Scalar::offset);
      argument.contents.push_back(pointer != pointers.end() ? *pointer : piece);
    }
    return argument;
  }

  llvm::StringRef folder;
  size_t bufferCount = 0;
};

llvm::Expected<json::Object> objectIn(llvm::StringRef line) {
  constexpr int64_t kDeepest = 8;
  if (support::nestsDeeperThan(line, kDeepest))
    return llvm::createStringError("it nests too deeply");
  std::optional<json::Value> value = llvm::expectedToOptional(json::parse(line));
  if (!value || value->getAsObject() == nullptr)
    return llvm::createStringError("it is not a JSON object");
  return std::move(*value->getAsObject());
}

llvm::Error checkHeader(llvm::StringRef line) {
  const json::Object header = llvm::expectedToOptional(objectIn(line)).value_or(json::Object());
  const int64_t version = header.getInteger("version").value_or(0);
  if (version < 1 || header.getString("format") != kFormatName)
    return llvm::createStringError("--record did not write it");
  if (version > kVersion)
    return llvm::createStringError(llvm::formatv(
        "version {0} needs a newer cuda-index-lint; this one reads {1}", version, kVersion));
  return llvm::Error::success();
}

class JournalReader {
public:
  explicit JournalReader(llvm::StringRef folder) : folder(folder) {}

  llvm::Error add(const json::Object &event) {
    EventReader reader(folder);
    if (const std::optional<llvm::StringRef> name = event.getString("launch")) {
      positions[*name] = recording.launches.size();
      recording.launches.push_back(reader.launchIn(event));
    } else if (const auto refused = positions.find(event.getString("refused").value_or(" "));
               refused != positions.end()) {
      recording.launches[refused->second].refusal = reader.number(event.get("result"), INT32_MAX);
    } else if (const json::Value *count = event.get("omitted")) {
      recording.omitted[reader.textIn(event, "reason")] += reader.number(count, kLargestAllocation);
    } else if (const std::optional<llvm::StringRef> trouble = event.getString("trouble")) {
      recording.troubles.emplace(*trouble);
    } else {
      return llvm::createStringError("it is no known event");
    }
    return reader.mistake ? llvm::createStringError(*reader.mistake) : llvm::Error::success();
  }

  Recording recording;

private:
  llvm::StringRef folder;
  llvm::StringMap<size_t> positions;
};

llvm::Error addSeal(llvm::StringRef folder, Recording &recording) {
  const std::string file = support::joinPath(folder, kSealName);
  if (!llvm::sys::fs::exists(file))
    return llvm::Error::success();
  auto text = readAtMost(file, kLargestJournal);
  llvm::Expected<Seal> seal = text ? parseSeal((*text)->getBuffer()) : text.takeError();
  if (!seal)
    return llvm::createStringError(llvm::Twine(kSealName) +
                                   " is damaged: " + toString(seal.takeError()));
  recording.isCutShort |= recording.events < seal->events;
  recording.kernels = std::move(seal->kernels);
  return llvm::Error::success();
}

} // namespace

llvm::Expected<Recording> parseJournal(llvm::StringRef text, llvm::StringRef folder) {
  auto [line, rest] = text.split('\n');
  if (llvm::Error error = checkHeader(line))
    return error;
  JournalReader reader(folder);
  for (size_t number = 2; !rest.empty(); ++number) {
    const bool isEnded = rest.contains('\n');
    std::tie(line, rest) = rest.split('\n');
    llvm::Expected<json::Object> event = objectIn(line);
    if (!event && !isEnded) {
      llvm::consumeError(event.takeError());
      reader.recording.isCutShort = true;
      break;
    }
    ++reader.recording.events;
    if (llvm::Error error = event ? reader.add(*event) : event.takeError())
      return llvm::createStringError(llvm::formatv("line {0} of {1} is damaged: {2}", number,
                                                   kJournalName, toString(std::move(error))));
  }
  return std::move(reader.recording);
}

llvm::Expected<Recording> readRecording(llvm::StringRef folder) {
  auto journal = readAtMost(support::joinPath(folder, kJournalName), kLargestJournal);
  llvm::Expected<Recording> recording =
      journal ? parseJournal((*journal)->getBuffer(), folder) : journal.takeError();
  if (llvm::Error error = recording ? addSeal(folder, *recording) : recording.takeError())
    return llvm::createStringError("cannot use '" + folder +
                                   "' as a recording: " + toString(std::move(error)));
  return recording;
}

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readAtMost(const std::string &file,
                                                               uint64_t most) {
  if (uint64_t size = 0; !llvm::sys::fs::file_size(file, size) && size > most)
    return llvm::createStringError("'" + file + "' is larger than " + llvm::Twine(most >> 20) +
                                   " MiB");
  if (!llvm::sys::fs::is_regular_file(file))
    return llvm::createStringError("it has no file '" + file + "'");
  return llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(file));
}

} // namespace indexlint::record
