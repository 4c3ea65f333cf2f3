#include "runtime-verify/record/injected/Choice.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/xxhash.h"

namespace indexlint::record {
namespace {

/// Bounds the memory for a kernel whose arguments never repeat.
constexpr size_t kMostRemembered = 4096;

llvm::hash_code hashOf(const Shape &shape) {
  return llvm::hash_combine(llvm::hash_combine_range(shape.grid),
                            llvm::hash_combine_range(shape.block), shape.sharedBytes);
}

// In one piece, since every launch pays for this.
uint64_t hashOf(const LaunchCall &call, llvm::ArrayRef<Bytes> arguments) {
  llvm::SmallVector<uint8_t, 256> bytes(reinterpret_cast<const uint8_t *>(&call.shape),
                                        reinterpret_cast<const uint8_t *>(&call.shape + 1));
  for (const Bytes argument : arguments)
    llvm::append_range(bytes, argument);
  return llvm::xxh3_64bits(bytes) ^ reinterpret_cast<uintptr_t>(call.function);
}

} // namespace

bool Choice::hasSeen(const LaunchCall &call, llvm::ArrayRef<Bytes> arguments) const {
  return seen.contains(hashOf(call, arguments));
}

bool Choice::isNew(const LaunchCall &call, llvm::ArrayRef<Bytes> arguments) {
  if (seen.size() >= kMostRemembered)
    seen.clear();
  return seen.insert(hashOf(call, arguments)).second;
}

bool Choice::mayLookCloser(const LaunchCall &call) {
  constexpr uint64_t kShapesPerLaunchKept = 32;
  const uint64_t shape = hashOf(call.shape);
  return (looksByShape.contains(shape) || looksByShape.size() < kShapesPerLaunchKept * most) &&
         ++looksByShape[shape] <= most;
}

bool Choice::admitsRefusal(const LaunchCall &call) {
  constexpr size_t kMostRefusals = 4;
  return refusedShapes.size() < kMostRefusals && refusedShapes.insert(hashOf(call.shape)).second;
}

bool Choice::admits(const LaunchCall &call, llvm::ArrayRef<Capture::Allocation> allocations) {
  const auto &[x, y, z] = call.shape.block;
  const uint64_t wordsOfBlock = std::max<uint64_t>(uint64_t{x} * y * z, 1) * sizeof(float);
  llvm::hash_code shape = hashOf(call.shape);
  bool isRound = true;
  for (const Capture::Allocation &each : allocations) {
    shape = llvm::hash_combine(shape, each.bytes);
    isRound = isRound && (each.bytes % wordsOfBlock == 0 || each.bytes < wordsOfBlock);
  }
  const uint64_t half = (most + 1) / 2;
  uint64_t &ofShape = keptByShape[shape];
  if (ofShape >= (half + 1) / 2 || (isRound && keptRound >= half))
    return false;
  ++ofShape;
  ++kept;
  keptRound += isRound ? 1 : 0;
  return true;
}

} // namespace indexlint::record
