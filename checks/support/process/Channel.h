#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <chrono>
#include <optional>
#include <string>

namespace indexlint::support {

/// One end of a socket that carries whole messages.
class Channel {
public:
  explicit Channel(int descriptor) : descriptor(descriptor) {}
  Channel(const Channel &) = delete;
  Channel &operator=(const Channel &) = delete;
  ~Channel();

  /// False if the other end is gone.
  bool send(llvm::StringRef message) const;
  /// Nothing if the other end is gone.
  std::optional<std::string> receive() const;
  /// Whether a message, or the end, comes within the time.
  bool waitForNews(std::chrono::milliseconds time) const { return waitForAny(this, time); }
  static bool waitForAny(llvm::ArrayRef<const Channel *> channels, std::chrono::milliseconds time);

private:
  int descriptor;
};

} // namespace indexlint::support
