#include "runtime-verify/record/Unpacker.h"

#include "runtime-verify/record/Format.h"
#include "runtime-verify/record/Recording.h"

#include "llvm/Support/Parallel.h"

#include <zstd.h>

namespace indexlint::record {
namespace {

struct Frame {
  llvm::StringRef packed;
  llvm::MutableArrayRef<uint8_t> contents;
};

bool unpack(llvm::StringRef packed, llvm::MutableArrayRef<uint8_t> contents) {
  std::vector<Frame> frames;
  while (!packed.empty()) {
    const size_t length = ZSTD_findFrameCompressedSize(packed.data(), packed.size());
    const uint64_t bytes = ZSTD_getFrameContentSize(packed.data(), packed.size());
    if (ZSTD_isError(length) != 0 || bytes > contents.size())
      return false;
    frames.push_back({packed.take_front(length), contents.take_front(bytes)});
    packed = packed.drop_front(length);
    contents = contents.drop_front(bytes);
  }
  std::atomic<bool> isWhole = contents.empty();
  llvm::parallelForEach(frames, [&](const Frame &frame) {
    if (ZSTD_decompress(frame.contents.data(), frame.contents.size(), frame.packed.data(),
                        frame.packed.size()) != frame.contents.size())
      isWhole = false;
  });
  return isWhole;
}

} // namespace

llvm::Expected<llvm::ArrayRef<uint8_t>> Unpacker::read(llvm::StringRef file, uint64_t bytes) {
  using llvm::sys::Memory;
  auto packed = readAtMost(file.str(), 2 * kLargestContents);
  if (!packed)
    return packed.takeError();
  std::error_code error;
  if (memory.base() == nullptr)
    memory = llvm::sys::OwningMemoryBlock(Memory::allocateMappedMemory(
        kLargestContents, nullptr, Memory::MF_READ | Memory::MF_WRITE, error));
  if (error)
    return llvm::errorCodeToError(error);
  const llvm::MutableArrayRef contents(static_cast<uint8_t *>(memory.base()), bytes);
  if (bytes > kLargestContents || !unpack((*packed)->getBuffer(), contents) ||
      !file.ends_with(nameOfContents(contents)))
    return llvm::createStringError("'" + file + "' is damaged");
  return contents;
}

} // namespace indexlint::record
