#pragma once

#include "checks/model/result/Replay.h"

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

  auto fields() { return std::tie(contents, follows); }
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
};

/// `folder` is where the files of contents lie. A last line without its end is passed over, since a
/// kill may leave one.
llvm::Expected<Recording> parseJournal(llvm::StringRef text, llvm::StringRef folder);

/// Fails, naming the folder, if it is no recording, is damaged, or is of a later version.
llvm::Expected<Recording> readRecording(llvm::StringRef folder);

llvm::Expected<llvm::SmallVector<uint8_t, 0>> readContents(llvm::StringRef file, uint64_t bytes);

} // namespace indexlint::record
