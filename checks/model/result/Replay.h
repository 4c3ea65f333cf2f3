#pragma once

#include "checks/model/program/Program.h"
#include "checks/model/program/Target.h"
#include "checks/model/result/Place.h"

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace indexlint {

using Triple = std::array<int64_t, 3>;

/// A launch with every size fixed: all that the runtime mode needs in order to run it.
struct Replay {
  /// One known scalar. Bytes that no scalar covers have to be invented.
  struct Scalar {
    uint64_t offset = 0;
    uint8_t bytes = 0;
    /// The value's bits, or for a pointer its byte offset into `buffer`.
    uint64_t bits = 0;
    /// For a pointer that is not null, an index into `buffers`.
    std::optional<uint32_t> buffer;

    auto fields() { return std::tie(offset, bytes, bits, buffer); }
  };

  /// One kernel parameter. A struct passed by value is one argument.
  struct Argument {
    std::string name;
    uint64_t bytes = 0;
    std::vector<Scalar> contents;

    auto fields() { return std::tie(name, bytes, contents); }
  };

  enum class Sizing : uint8_t {
    Allocated,   ///< The source gives the size.
    Inferred,    ///< Taken from the extent that the grid was rounded up from.
    Unknown,     ///< `bytes` is only a generous guess, so an overrun of it is no evidence.
    Unreachable, ///< It is freed, or the host's own.
  };

  /// An allocation that arguments point to, or a `__device__` or `__constant__` variable.
  struct Buffer {
    std::string name;
    MemorySpace space = MemorySpace::Global;
    uint64_t bytes = 0;
    Sizing sizing = Sizing::Allocated;
    /// For a variable, its mangled name.
    std::string linkName;
    std::vector<Scalar> contents;
    /// What lies where `contents` says nothing.
    Background background = Background::Unknown;

    auto fields() { return std::tie(name, space, bytes, sizing, linkName, contents, background); }
  };

  /// What a run would show if the finding is right.
  enum class Fault : uint8_t {
    None, ///< No fault: a legal swapped launch, a wrap in bounds, or a launch with no finding.
    OutOfBounds,
    OutOfPart,    ///< Past a member array, a slice or an axis, but perhaps within the allocation.
    Overlap,      ///< Two threads write one element with nothing ordering them.
    RepeatedWork, ///< Two threads make the same write or atomic update, even of one constant.
    Race,         ///< A write and another thread's read with no barrier between.
    RefusedLaunch,
    Unwritten, ///< The element at `offset` of `buffer` is never written.
    DivergentBarrier,
    Misaligned,
    UnsetRead, ///< What nothing wrote is read, and used.
    WarpMask,  ///< The lanes at a warp call are not those that its mask names.
    InvalidPointer,
    CopyOverrun, ///< The `copiedBytes` from `offset` do not lie within `buffer`. No kernel runs.
  };

  /// The file to compile, as it was given to the front end.
  std::string unit;
  /// The other files that define its device functions.
  std::vector<std::string> helperUnits;
  /// Mangled, as in device code.
  std::string kernelLinkName;
  std::string kernelName;
  Place launch;
  Triple grid{};
  Triple block{};
  int64_t dynamicSharedBytes = 0;
  std::optional<int64_t> optedInSharedBytes;
  Target target;
  std::optional<Triple> cluster;
  bool allowsLargeClusters = false;
  /// The driver's handle, for a recorded launch: 0 and 1 are the legacy stream, 2 the thread's own.
  std::optional<uint64_t> stream;
  /// Whether the host is seen to look at what kernels leave.
  bool isResultWanted = false;
  /// Whether its shape, its buffers or its indices rest on sizes that the source leaves open.
  bool hasChosenSizes = false;
  /// Whether the variables that are not among `buffers` still hold what they were initialised with.
  bool keepsInitialisers = false;
  std::vector<Argument> arguments;
  std::vector<Buffer> buffers;

  Fault fault = Fault::None;
  /// For a barrier: those that skip it are expected to go on with its loop.
  bool goesRoundLoop = false;
  /// The accesses at which the fault is expected. Within a macro, the line is that of its use.
  std::vector<Place> sites;
  /// Where the witness goes wrong, if that is in one of `buffers`.
  std::optional<uint32_t> buffer;
  int64_t offset = 0;
  uint32_t elementBytes = 0;
  uint64_t copiedBytes = 0;
  /// For an index that wraps in bounds and lands at `offset`: where the witness's thread should go.
  std::optional<int64_t> intendedOffset;
  /// Why no run can show the fault, if none can.
  std::string obstacle;

  auto fields() {
    return std::tie(unit, helperUnits, kernelLinkName, kernelName, launch, grid, block,
                    dynamicSharedBytes, optedInSharedBytes, target, cluster, allowsLargeClusters,
                    stream, isResultWanted, hasChosenSizes, keepsInitialisers, arguments, buffers,
                    fault, goesRoundLoop, sites, buffer, offset, elementBytes, copiedBytes,
                    intendedOffset, obstacle);
  }
};

} // namespace indexlint
