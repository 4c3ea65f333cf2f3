#pragma once

#include "checks/model/program/Program.h"
#include "checks/model/program/SourceRange.h"
#include "checks/model/program/Target.h"
#include "checks/model/symbolic/BoundsVerdict.h"
#include "checks/model/symbolic/Doubt.h"
#include "checks/model/symbolic/Expr.h"

#include "llvm/ADT/DenseMap.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace indexlint {

/// How many threads an assumed launch is sure to have in a block, along x.
inline constexpr Int kAssumedThreads = 2;

struct Dim3 {
  std::array<Expr, kAxes> axes;

  Expr operator[](unsigned axis) const { return axes[axis]; }
  Expr volume() const { return axes[0] * axes[1] * axes[2]; }
};

/// A value as memory holds it.
struct Scalar {
  ScalarType type;
  Expr value;
};

using BufferId = uint32_t;

struct Buffer {
  std::string name;
  MemorySpace space = MemorySpace::Global;
  /// Absent when no allocation is in sight.
  std::optional<Expr> bytes;
  /// The size of an element, as the code that brings the buffer in declares it.
  std::optional<Int> elementBytes;
  /// When it was allocated at all, where the launch's facts leave that open.
  std::optional<Expr> exists;
  SourceRange origin;
  /// For a variable in device memory.
  std::string linkName;
  bool isDynamicShared = false;
  /// Reached through a pointer that may differ from thread to thread.
  bool isIndirect = false;
  /// For a tensor's storage, the tensor's sizes.
  std::vector<Expr> shape;
  /// Where it is open. At a low one, the last of `shape` repeat the first.
  std::optional<Expr> rank;
  /// The product of the axes that the launcher never asks for, if the rank is not checked.
  std::optional<Expr> furtherAxes;
  /// Whether it came from out of sight with a size, which is the caller's to match: a tensor, or a
  /// buffer whose extent the configuration states.
  bool isGiven = false;
  /// Whether an earlier kernel has worked out what it holds, which is then no input to choose.
  bool isComputed = false;
  Background background = Background::Unknown;
  /// Where it was last freed, if it may have been.
  SourceRange freedAt;
  /// Where the host next copies the whole of it.
  SourceRange readBack;
  /// What the host is known to have put there, by offset.
  std::map<uint64_t, Scalar> contents;

  /// Whether it holds nothing but what an allocation or a memset left in it.
  bool isBlank() const { return background != Background::Unknown; }
  /// What may be assumed of a buffer says nothing of the runs that never allocate it.
  Expr whereItExists(Expr assumption) const { return exists ? !*exists || assumption : assumption; }
};

enum class AccessKind : uint8_t { Read, Write, Atomic };

/// How many barriers a thread has passed, by Scope. A wider barrier counts as the narrower ones
/// too.
struct Phase {
  /// The last is the warp's count without exchanges.
  std::array<Expr, 5> counts;
  static constexpr size_t kWithoutExchanges = 4;

  Expr operator[](Scope scope) const { return counts[static_cast<size_t>(scope)]; }
};

/// A bound on an access that is narrower than its buffer's.
struct Subobject {
  SubobjectKind kind = SubobjectKind::Member;
  /// In bytes from the start of the part; for an axis, in elements.
  Expr position;
  Expr extent;
  llvm::StringRef name;
  SourceRange origin;
  unsigned axis = 0;
};

/// Where a pointer was set to begin, and where the pointer begins that it was made from.
struct Carving {
  Expr begin;
  Expr parent;
  llvm::StringRef name;
  SourceRange origin;
};

struct Access {
  BufferId buffer = 0;
  Expr offset;
  uint32_t width = 0;
  AccessKind kind = AccessKind::Read;
  /// The conditions within the kernel under which a thread gets here.
  std::vector<Expr> path;
  Phase phase;
  /// What a write stores: one value, or the members of a struct.
  std::vector<Expr> stored;
  SourceRange range;
  /// As the source spells it.
  llvm::StringRef text;
  /// The calls that lead here from the kernel, outermost first.
  std::vector<SourceRange> calls;
  /// Outermost first.
  std::vector<Subobject> subobjects = {};
  std::optional<Carving> carving = std::nullopt;
  /// What the hardware demands of its address.
  uint32_t alignment = 1;
  bool isVolatile = false;
  uint8_t atomicFlags = 0;
  Strength strength = {};
  /// A volatile read that a loop waits on.
  bool isAwaited = false;

  /// Whether it is meant to meet the writes of other threads.
  bool polls() const { return isVolatile && (isAwaited || strength.ordering != Ordering::Legacy); }
  /// Whether it sets its bytes, whatever they held.
  bool overwrites() const { return kind == AccessKind::Write || (atomicFlags & kOverwrites) != 0; }
};

/// A place where memory is reached in a way that no `Access` describes. It is undecided, unless no
/// thread gets there.
struct BlindSpot {
  SourceRange range;
  BoundsVerdict cause = BoundsVerdict::UnfollowedCall;
  std::vector<Expr> path;
};

struct Barrier {
  Scope scope = Scope::Block;
  std::vector<Expr> path;
  Phase phase;
  SourceRange range;
  /// How many of the launch's accesses come before it in the code.
  size_t position = 0;
  /// The tests of the `if` statements between it and the loop around it.
  std::vector<Expr> branches = {};
};

/// A call at which the lanes of a mask meet.
struct WarpCall {
  WarpOp op = WarpOp::Meet;
  Expr mask;
  Expr lane;
  Expr width;
  std::vector<Expr> path;
  Phase phase;
  SourceRange range;
};

/// An access through a pointer that no kernel may use.
struct InvalidUse {
  enum class Kind : uint8_t { Null, Freed, Pageable, HostSymbol };

  Kind kind = Kind::Null;
  /// Absent for a null pointer.
  std::optional<BufferId> buffer;
  /// Its last condition is that the pointer is invalid.
  std::vector<Expr> path;
  SourceRange range;
  llvm::StringRef text;
  AccessKind access = AccessKind::Read;
};

/// One end of a copy or a memset that the host asks for.
struct Transfer {
  BufferId buffer = 0;
  Expr offset;
  Expr bytes;
  bool isWrite = false;
  /// Whether it touches only some of those bytes, as a copy of rows does.
  bool hasGaps = false;
};

/// A fact from the configuration.
struct StatedFact {
  Expr condition;
  /// "FILE:LINE:COLUMN"
  llvm::StringRef origin;
};

struct Argument {
  std::string name;
  uint64_t bytes = 0;
  /// The scalars in it, by offset.
  std::map<uint64_t, Scalar> contents;
};

enum class LaunchKind : uint8_t {
  Written, ///< One of the source's, as some caller makes it.
  /// A written one, cut out of its host. It stands for more than the host can do, so it proves
  /// nothing.
  Cut,
  Library, ///< It stands for a library's call, with one thread for each element.
  /// It follows calls that were made up to prepare an object. Other calls are possible, so it
  /// proves nothing.
  Prepared,
  /// A launcher's own, with the arguments of a call that was too dear to follow. It knows nothing
  /// else of the caller, so it proves nothing.
  Instance,
  /// It stands for any launch of a kernel that has none in sight. Only the two threads that every
  /// launch has are looked at, so it proves nothing.
  Assumed,
  Copy, ///< No launch but its `transfer`; `kernel` is the function that asks for that.
};

/// All that a kernel does under one launch, for any of its threads.
struct KernelTrace {
  Dim3 threadIdx;
  Dim3 blockIdx;
  std::map<BufferId, Buffer> buffers;
  std::vector<Access> accesses;
  /// These have no buffer, and their offset is made of the surface's coordinates.
  std::vector<Access> surfaceWrites;
  std::vector<Barrier> barriers;
  std::vector<BlindSpot> blindSpots;
  std::vector<WarpCall> warpCalls;
  std::vector<InvalidUse> invalidUses;
  uint64_t staticSharedBytes = 0;
  /// Unknowns that code out of sight is taken not to have changed, or to have checked. No proof may
  /// rest on them.
  std::vector<Expr> staleValues;
  /// How many accesses come before the last place where threads wait for each other, if only in a
  /// shuffle.
  std::optional<size_t> lastSync;
  bool launchesChildren = false;
  /// The other files whose device functions the kernel calls.
  std::vector<std::string> helperUnits;
  /// Whether the kernel runs code whose accesses are out of sight.
  bool runsUnseenCode = false;
  /// The coordinates that such code may depend on.
  Traits unseenCoordinates;
  /// Whether evaluation ran out of work, so that later accesses are missing.
  bool isTruncated = false;
};

/// One way in which the host reaches a `<<<...>>>`.
struct Launch : KernelTrace {
  LaunchKind kind = LaunchKind::Written;
  const Function *kernel = nullptr;
  /// The file whose compilation holds the kernel, and its place among the joined files.
  std::string kernelUnit;
  size_t kernelUnitIndex = 0;
  /// The host function in which users look for it; null if it is assumed.
  const Function *launcher = nullptr;
  /// The function at which the evaluation began; null if it is assumed.
  const Function *entry = nullptr;
  /// The `<<<...>>>` or the call of the launch API.
  SourceRange chevrons;
  /// Where users look for it: the same, or the call of a wrapper that only passes it on.
  SourceRange range;
  /// Where the `chevrons` are written, if that is in a macro.
  llvm::StringRef stamp;
  SourceRange gridRange;
  SourceRange blockRange;
  /// The calls that lead here on the host, outermost first.
  std::vector<SourceRange> calls;
  Dim3 grid;
  Dim3 block;
  /// In blocks, from the kernel's attribute or the launch's.
  std::optional<Dim3> cluster;
  Expr dynamicSharedBytes;
  /// The dynamic shared memory that the host asked the kernel to be allowed.
  std::optional<Expr> optedInSharedBytes;
  Target target;
  bool mayBeCooperative = false;
  bool allowsLargeClusters = false;
  /// Whether it has fences, gates, polls or asynchronous copies, whose order only a run follows.
  bool ordersByHand = false;
  std::vector<Argument> arguments;
  /// The conditions under which the host gets here.
  std::vector<Expr> facts;
  /// Those of them that the configuration states.
  std::vector<StatedFact> statedFacts;
  /// All launches that the same entry point reaches, this one among them.
  llvm::ArrayRef<Launch> siblings;
  /// Whether more than one function of the file names its kernel.
  bool hasOtherLaunchers = false;
  /// For a cut one, what each of its new sizes stands for.
  llvm::DenseMap<Expr, Expr> originals;

  Transfer transfer;
  /// What any witness at this launch has to assume.
  Doubts doubts;
  /// Whether the host goes on to copy from device memory.
  bool precedesReadBack = false;
  /// The files that the kernel uses, and the host code on the way to it.
  std::set<uint32_t> usedFiles;

  bool is(LaunchKind other) const { return kind == other; }
  bool isCounted() const { return is(LaunchKind::Written) || is(LaunchKind::Library); }
  /// Whether a side of the grid or the block is simply a parameter or a member.
  bool isShapePassedIn() const {
    return is(LaunchKind::Written) &&
           llvm::any_of(llvm::concat<const Expr>(grid.axes, block.axes),
                        [](Expr extent) { return extent.core().is(SymbolKind::Parameter); });
  }
  const Buffer &bufferOf(const Access &access) const { return buffers.at(access.buffer); }
  bool writes(BufferId buffer) const {
    return std::ranges::any_of(accesses, [&](const Access &access) {
      return access.buffer == buffer && access.kind != AccessKind::Read;
    });
  }
  bool seesAllAccesses() const {
    return !isTruncated && !runsUnseenCode && !launchesChildren &&
           std::ranges::all_of(blindSpots, [](const BlindSpot &spot) {
             return spot.cause == BoundsVerdict::CounterMayWrap;
           });
  }
  bool writesThroughUnknownPointer() const {
    return std::ranges::any_of(accesses, [&](const Access &access) {
      return access.kind != AccessKind::Read && bufferOf(access).isIndirect;
    });
  }
  /// How many values a coordinate takes.
  Expr extentOf(Expr coordinate) const {
    return (coordinate.is(SymbolKind::ThreadIdx) ? block : grid)[coordinate.symbol().axis];
  }
  /// For each buffer that is accessed, what counts as the size of its elements.
  std::map<BufferId, Int> widestAccesses() const {
    std::map<BufferId, Int> widths;
    for (const Access &access : accesses)
      widths[access.buffer] = std::max<Int>(widths[access.buffer], access.width);
    return widths;
  }
  /// A thread's number within its block, which decides its warp.
  Expr threadRank() const {
    return (threadIdx[2] * block[1] + threadIdx[1]) * block[0] + threadIdx[0];
  }
};

} // namespace indexlint
