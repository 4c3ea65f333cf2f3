#pragma once

#include "checks/model/result/Replay.h"
#include "runtime-verify/record/Seal.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <map>
#include <set>

namespace indexlint::record {

/// What a recording knows of one of a launch's buffers beyond its size.
struct RecordedBuffer {
  /// The file of its contents; empty if they were not kept.
  std::string contents;
  /// The buffer that ended just where this one began.
  std::optional<uint32_t> follows;
  /// How many bytes after it are known to have been in no buffer.
  uint64_t room = 0;

  auto fields() { return std::tie(contents, follows, room); }
};

struct RecordedLaunch {
  /// With the kernel's name as nvcc mangles it, and no name or place from the source.
  Replay replay;
  std::vector<RecordedBuffer> buffers;
  /// Why some contents are missing.
  std::string shortfall;
  /// The `CUresult`, if the driver refused it.
  std::optional<int64_t> refusal;
};

struct Recording {
  std::vector<RecordedLaunch> launches;
  /// How many launches were not kept, by reason.
  std::map<std::string, uint64_t> omitted;
  /// Why a process could not be recorded.
  std::set<std::string> troubles;
  /// The whole lines of its journal after the first.
  uint64_t events = 0;
  /// Whether the journal has lost its end, as to a kill or a full disk.
  bool isCutShort = false;
  /// Empty if it has no seal.
  std::map<std::string, SealedKernel> kernels;
};

/// `folder` is where the files of contents lie.
llvm::Expected<Recording> parseJournal(llvm::StringRef text, llvm::StringRef folder);

/// Fails, naming the folder, if it is no recording, is damaged, or is of a later version.
llvm::Expected<Recording> readRecording(llvm::StringRef folder);

llvm::Expected<llvm::SmallVector<uint8_t, 0>> readContents(llvm::StringRef file, uint64_t bytes);

} // namespace indexlint::record
