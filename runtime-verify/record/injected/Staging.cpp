#include "runtime-verify/record/injected/Staging.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::record {

std::optional<llvm::MutableArrayRef<uint8_t>> Staging::roomFor(size_t bytes) {
  using llvm::sys::Memory;
  const auto room = [&] {
    return llvm::MutableArrayRef(static_cast<uint8_t *>(memory.base()), bytes);
  };
  if (bytes > memory.allocatedSize()) {
    if (memory.release())
      return std::nullopt;
    std::error_code error;
    memory = llvm::sys::OwningMemoryBlock(
        Memory::allocateMappedMemory(bytes, nullptr, Memory::MF_READ | Memory::MF_WRITE, error));
    if (error)
      return std::nullopt;
    const auto touch = [](llvm::MutableArrayRef<uint8_t> piece) {
      llvm::fill(piece, 0);
      return true;
    };
    forEachPiece(room(), touch, std::identity());
  }
  return room();
}

} // namespace indexlint::record
