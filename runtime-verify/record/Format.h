#pragma once

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

#include <cstdint>
#include <string>

// What the program and the injected library agree on. docs/recordings.md describes the files.

namespace indexlint::record {

inline constexpr int64_t kVersion = 1;
inline constexpr const char *kFormatName = "cuda-index-lint recording";

/// Its first line gives the format, and each of the others one event.
inline constexpr const char *kJournalName = "launches.jsonl";
inline constexpr const char *kDataFolder = "data";
/// What is known once the command has ended. A recording may lack it.
inline constexpr const char *kSealName = "seal.json";

/// CUDA starts each allocation at a multiple of this.
inline constexpr uint64_t kBufferAlignment = 256;

/// Of a larger allocation only the size is kept.
inline constexpr uint64_t kLargestContents = uint64_t{256} << 20;
inline constexpr uint64_t kMostAllocations = 4096;

inline constexpr const char *kFolderVariable = "CUDA_INDEX_LINT_RECORDING";
inline constexpr const char *kCuptiVariable = "CUDA_INDEX_LINT_CUPTI";
inline constexpr const char *kLaunchesVariable = "CUDA_INDEX_LINT_RECORD_LAUNCHES";
inline constexpr const char *kBytesVariable = "CUDA_INDEX_LINT_RECORD_BYTES";

/// Equal contents share one file.
inline std::string nameOfContents(llvm::ArrayRef<uint8_t> bytes) {
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(bytes);
  return llvm::formatv("{0:x-16}{1:x-16}", hash.high64, hash.low64);
}

struct Budget {
  uint64_t launchesPerKernel = 8;
  /// Of compressed contents.
  uint64_t bytes = uint64_t{1} << 30;
};

} // namespace indexlint::record
