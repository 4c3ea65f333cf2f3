#include "runtime-verify/record/injected/Journal.h"

#include "runtime-verify/record/Format.h"
#include "runtime-verify/record/injected/Staging.h"

#include "llvm/Support/FormatVariadic.h"

#include <filesystem>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

namespace indexlint::record {
namespace {

bool write(const std::string &path, int mode, llvm::StringRef bytes) {
  const int descriptor = ::open(path.c_str(), O_WRONLY | O_CLOEXEC | mode, S_IRUSR | S_IWUSR);
  if (descriptor < 0)
    return false;
  // A write past the limit on a file's size would kill the program.
  rlimit limit{};
  const bool fits = ::getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY ||
                    ::lseek(descriptor, 0, SEEK_END) + bytes.size() <= limit.rlim_cur;
  const bool isWhole =
      fits && std::cmp_equal(::write(descriptor, bytes.data(), bytes.size()), bytes.size());
  return ::close(descriptor) == 0 && isWhole;
}

/// One frame; empty if that fails.
std::string compress(llvm::ArrayRef<uint8_t> bytes) {
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  const size_t size = ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), 1);
  packed.resize(ZSTD_isError(size) != 0 ? 0 : size);
  return packed;
}

} // namespace

Journal::Journal(std::string folder, uint64_t mostBytes)
    : folder(std::move(folder)), path(this->folder + "/" + kJournalName), bytesLeft(mostBytes) {
  std::error_code ignored;
  for (const auto &entry :
       std::filesystem::directory_iterator(this->folder + "/" + kDataFolder, ignored))
    if (const uint64_t bytes = entry.file_size(ignored); !ignored)
      bytesLeft -= std::min(bytesLeft, bytes);
}

void Journal::appendLine(llvm::StringRef line) const { write(path, O_APPEND, line); }

void Journal::append(llvm::json::Object event) const {
  appendLine(llvm::formatv("{0}\n", llvm::json::Value(std::move(event))).str());
}

std::optional<std::string> Journal::store(llvm::ArrayRef<uint8_t> bytes) {
  std::string name = nameOfContents(bytes);
  const std::string file = folder + "/" + kDataFolder + "/" + name;
  if (::access(file.c_str(), F_OK) == 0)
    return name;
  const std::string draft = file + "." + std::to_string(::getpid());
  uint64_t size = 0;
  const auto append = [&](const std::string &frame) {
    size += frame.size();
    return !frame.empty() && size <= bytesLeft && write(draft, O_APPEND, frame);
  };
  if (!write(draft, O_CREAT | O_TRUNC, "") || !forEachPiece(bytes, compress, append) ||
      ::rename(draft.c_str(), file.c_str()) != 0) {
    ::unlink(draft.c_str());
    return std::nullopt;
  }
  bytesLeft -= size;
  return name;
}

} // namespace indexlint::record
