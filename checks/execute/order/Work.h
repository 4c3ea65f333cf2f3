#pragma once

#include "checks/execute/code/Word.h"
#include "checks/model/result/Finding.h"
#include "checks/model/symbolic/Launch.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <array>
#include <vector>

namespace indexlint::execute {

/// Bytes that a piece of work touches.
struct Span {
  uint64_t begin = 0;
  uint64_t end = 0;
  const Node *site = nullptr;
  AccessKind kind = AccessKind::Read;
  /// Those of its address.
  uint32_t marks = 0;
  /// It is a whole buffer that the launch at `site` may touch, which was not run to find out.
  bool isRough = false;
  /// Whether its thread has yet to wait for the launch before, and has let the next one begin.
  bool isBeforeWait = false;
  bool isAfterTrigger = false;
  ThreadId thread = {};
};

/// Something that goes into a stream, or one access by the host.
struct Work {
  enum class Kind : uint8_t { Kernel, Library, Copy, Free, Host };

  Kind kind = Kind::Library;
  SourceRange range = {};
  /// As the source spells it; empty for a default stream.
  llvm::StringRef stream = {};
  /// The host's, outermost first.
  std::vector<SourceRange> calls = {};
  const Function *kernel = nullptr;
  Triple blocks{};
  Triple threads{};
  /// Of the host's way to it.
  uint32_t marks = 0;
};

/// The spans of one piece of work.
class Footprint {
public:
  /// Those past a limit are dropped.
  void add(const Span &span);
  /// Before it is searched.
  void sort();
  /// Calls `visit` with some that overlap the span and conflict with it, until that returns true.
  bool findConflict(const Span &span, llvm::function_ref<bool(const Span &)> visit) const;
  size_t size() const;

  /// By their kinds.
  std::array<std::vector<Span>, 3> spans;

private:
  /// For each span, the highest end up to it.
  std::array<std::vector<uint64_t>, 3> reaches;
};

} // namespace indexlint::execute
