#pragma once

#include "checks/model/result/Replay.h"
#include "runtime-verify/record/Seal.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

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

/// One of a recording's files, unless it is larger than it can be.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readAtMost(const std::string &file,
                                                               uint64_t most);

} // namespace indexlint::record
