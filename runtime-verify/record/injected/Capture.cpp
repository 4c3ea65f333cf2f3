#include "runtime-verify/record/injected/Capture.h"

#include "runtime-verify/record/Format.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"

#include <chrono>
#include <thread>

namespace indexlint::record {
namespace {

constexpr size_t kMostPointers = 1 << 16;
/// The search for pointers ends after so many words without one.
constexpr size_t kLongestGap = 1024;
/// The allocations after which the room is measured.
constexpr size_t kMostProbed = 32;
constexpr size_t kWordBytes = sizeof(uint64_t);
constexpr std::chrono::seconds kLongestWait{10};

bool mayBeAddress(uint64_t word) { return word >> 32 != 0 && word >> 48 == 0; }

} // namespace

Capture::Capture(const DriverApi &driver, const LaunchCall &call, llvm::ArrayRef<Bytes> arguments,
                 Frameworks frameworks)
    : driver(driver), call(call), memory(driver, std::move(frameworks)) {
  for (const Bytes argument : arguments)
    described.push_back(
        llvm::json::Object{{"value", llvm::toHex(argument, /*LowerCase=*/true)},
                           {"pointers", pointersIn(argument).value_or(llvm::json::Array())}});
}

std::optional<size_t> Capture::allocationAt(uint64_t address) {
  if (const auto next = byEnd.upper_bound(address);
      next != byEnd.end() && found[next->second].address <= address)
    return next->second;
  const std::optional<AddressSpace::Buffer> buffer =
      found.size() < kMostAllocations ? memory.bufferAt(address) : std::nullopt;
  if (!buffer)
    return std::nullopt;
  byEnd[buffer->address + buffer->bytes] = found.size();
  found.push_back({*buffer});
  return found.size() - 1;
}

std::optional<llvm::json::Array> Capture::pointersIn(Bytes bytes) {
  llvm::json::Array pointers;
  for (size_t at = 0, gap = 0; at + kWordBytes <= bytes.size() && gap < kLongestGap;
       at += kWordBytes, ++gap) {
    const uint64_t word = llvm::support::endian::read64le(&bytes[at]);
    if (!mayBeAddress(word))
      continue;
    std::optional<size_t> target = allocationAt(word);
    // It may be the end of a range.
    if (!target)
      target = allocationAt(word - 1);
    if (!target)
      continue;
    if (++pointerCount > kMostPointers)
      return std::nullopt;
    pointers.push_back({at, *target, word - found[*target].address});
    gap = 0;
  }
  return pointers;
}

void Capture::addVariables(llvm::ArrayRef<std::string> names) {
  Handle module = nullptr;
  if (names.empty() || driver.funcGetModule(&module, call.function) != 0)
    return;
  for (const std::string &name : names) {
    Allocation variable;
    if (found.size() >= kMostAllocations ||
        driver.moduleGetGlobal(&variable.address, &variable.bytes, module, name.c_str()) != 0)
      continue;
    const auto [entry, isNew] = byEnd.try_emplace(variable.address + variable.bytes, found.size());
    if (isNew)
      found.push_back(std::move(variable));
    found[entry->second].symbol = name;
  }
}

// By polling, since an earlier kernel may be waiting for this one or for the host.
std::optional<llvm::StringRef> Capture::awaitStream() const {
  if (int isCapturing = 0;
      driver.streamIsCapturing(call.stream, &isCapturing) != 0 || isCapturing != 0)
    return "it went into a graph, so its contents were not kept";
  Handle event = nullptr;
  int status = driver.eventCreate(&event, 0);
  if (status == 0) {
    const auto deadline = std::chrono::steady_clock::now() + kLongestWait;
    status = driver.eventRecord(event, call.stream);
    for (status = status != 0 ? status : driver.eventQuery(event);
         status == DriverApi::kNotReady && std::chrono::steady_clock::now() < deadline;
         status = driver.eventQuery(event))
      std::this_thread::yield();
    driver.eventDestroy(event);
  }
  if (status != 0)
    return "the work before it failed or did not end, so its contents were not kept";
  return std::nullopt;
}

std::optional<llvm::StringRef> Capture::storeContents(Journal &journal, Staging &staging) {
  if (const std::optional<llvm::StringRef> reason = awaitStream())
    return reason;
  // One that waits for no other, and that no capture can reach.
  constexpr unsigned kNonBlocking = 1;
  Handle stream = nullptr;
  if (driver.streamCreate(&stream, kNonBlocking) != 0)
    return "its contents could not be read";
  std::optional<llvm::StringRef> shortfall;
  // NOLINTNEXTLINE(modernize-loop-convert): pointers in the contents add to the list.
  for (size_t next = 0; next < found.size(); ++next) {
    if (found[next].bytes > kLargestContents) {
      shortfall = "a buffer is too large for its contents to be kept";
      continue;
    }
    const auto bytes = staging.roomFor(found[next].bytes);
    if (!bytes ||
        driver.memcpyAsync(bytes->data(), found[next].address, bytes->size(), stream) != 0 ||
        driver.streamSynchronize(stream) != 0) {
      shortfall = "the contents of a buffer could not be read";
    } else if (std::optional<llvm::json::Array> pointers = pointersIn(*bytes); !pointers) {
      shortfall = "a buffer holds too many pointers for its contents to be kept";
    } else {
      found[next].pointers = std::move(*pointers);
      found[next].contents = journal.store(*bytes);
      if (!found[next].contents)
        shortfall = "contents did not fit the budget of bytes, or the disk";
    }
  }
  driver.streamDestroy(stream);
  if (llvm::any_of(found, std::mem_fn(&Allocation::mayBePool)))
    return "PyTorch or CuPy could not be asked where the tensors in its pool end";
  return shortfall;
}

llvm::json::Object Capture::describe() && {
  llvm::json::Array allocations;
  for (Allocation &each : found) {
    llvm::json::Object entry{
        {"address", each.address}, {"bytes", each.bytes}, {"pointers", std::move(each.pointers)}};
    if (each.symbol.empty() && allocations.size() < kMostProbed)
      entry["room"] = memory.roomAt(each.address + each.bytes);
    if (each.mayBePool)
      entry["pool"] = true;
    if (!each.symbol.empty())
      entry["symbol"] = std::move(each.symbol);
    if (each.contents)
      entry["contents"] = std::move(*each.contents);
    allocations.push_back(std::move(entry));
  }
  llvm::json::Object launch{{"kernel", call.kernelName},
                            {"grid", llvm::json::Array(call.shape.grid)},
                            {"block", llvm::json::Array(call.shape.block)},
                            {"shared", call.shape.sharedBytes},
                            {"stream", reinterpret_cast<uintptr_t>(call.stream)},
                            {"arguments", std::move(described)},
                            {"allocations", std::move(allocations)}};
  if (call.cluster[0] != 0)
    launch["cluster"] = llvm::json::Array(call.cluster);
  return launch;
}

} // namespace indexlint::record
