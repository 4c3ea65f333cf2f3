#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Memory.h"

#include <deque>
#include <future>

namespace indexlint::record {

/// Calls `work` on each piece of the bytes, on all cores, and gives the results to `use` in order
/// until it returns false. No thread is left behind in the user's process.
template <typename Bytes, typename Work, typename Use>
bool forEachPiece(Bytes bytes, Work work, Use use) {
  constexpr size_t kPieceBytes = 2 << 20;
  std::deque<std::future<std::invoke_result_t<Work, Bytes>>> results;
  const size_t most = std::max(std::thread::hardware_concurrency(), 1U);
  const auto policy = bytes.size() > kPieceBytes ? std::launch::async | std::launch::deferred
                                                 : std::launch::deferred;
  while (!bytes.empty() || !results.empty()) {
    while (!bytes.empty() && results.size() < most) {
      const Bytes piece = bytes.take_front(kPieceBytes);
      results.push_back(std::async(policy, work, piece));
      bytes = bytes.drop_front(piece.size());
    }
    if (!use(results.front().get()))
      return false;
    results.pop_front();
  }
  return true;
}

/// Where contents are copied to. It is kept, since a copy into fresh pages takes ten times as long.
class Staging {
public:
  /// At most `kLargestContents`. Nothing if there is no memory.
  std::optional<llvm::MutableArrayRef<uint8_t>> roomFor(size_t bytes);

private:
  llvm::sys::OwningMemoryBlock memory;
};

} // namespace indexlint::record
