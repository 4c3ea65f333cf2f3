#pragma once

#include "checks/model/result/Replay.h"
#include "runtime-verify/monitor/Layout.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SmallBitVector.h"

#include <cstdint>
#include <string>
#include <vector>

namespace indexlint::runtime {

/// The one function of an instrumented module, a `monitor::Body`.
inline constexpr const char *kBodyName = "instrumentedThread";

/// What a back end can compute itself. The result of any other pure operation is invented.
enum class Abilities : uint8_t { HostMaths, Ptx, PtxAndLibdevice };

/// The monitor runs code that has the launch's sizes and arguments in it. The screen's reads them,
/// and so serves every launch of its kernel.
enum class Binding : uint8_t { Constants, Inputs };

/// A buffer, a variable or a local array. The replay's buffers come first, in their order.
struct RegionInfo {
  std::string name;
  uint64_t bytes = 0;
  monitor::Storage storage = monitor::Storage::Paged;
  Replay::Sizing sizing = Replay::Sizing::Allocated;
  /// What its initialiser sets, other than zeros. A pointer's `buffer` is a region.
  std::vector<Replay::Scalar> defaults;
  /// What the host is known to have put there since.
  std::vector<Replay::Scalar> contents;
  /// The largest unit of which every access covers whole ones.
  uint32_t granuleBytes = monitor::kMaxDirectBytes;
  bool mayBeWritten = false;
  bool mayBeRead = false;
  /// Whether a pointer into it is compared with one into another region, or subtracted from it.
  bool isCompared = false;
  /// Whether an address, a branch or a synchronisation may depend on what it holds.
  bool steers = false;
  bool startsUnset = false;
  /// Where or whether it is written depends on invented values.
  bool hasInventedWriters = false;
};

struct SiteInfo {
  monitor::Site site{};
  /// Those that it may touch.
  llvm::SmallBitVector regions;
  /// Where it is, and then the calls that lead there. Files are canonical.
  std::vector<Place> places;
  /// Its address, or whether it is reached, depends on invented values.
  bool dependsOnInvented = false;
  bool isReachedByInvention = false;
  /// It comes after a loop that waits on an invented value, and so may have waited for anything.
  bool followsBlindWait = false;
  /// For a read or an atomic, whether what it finds surely goes into global memory.
  bool isKept = false;
  /// For a halt, what the kernel does there: "calls 'f', which ...".
  std::string haltCause;
  bool isInLoop = false;
  /// For a barrier, the sites that can only come after it.
  llvm::BitVector laterSites;
};

/// Which blocks meet at the kernel's wide barriers.
enum class WideScope : uint8_t { None, Cluster, Grid };

/// What the numbers in an instrumented module stand for.
struct KernelMap {
  std::vector<RegionInfo> regions;
  std::vector<SiteInfo> sites;
  WideScope wideScope = WideScope::None;
  /// Whether it has fences or gates; and a loop that may wait for another block.
  bool ordersByHand = false;
  bool spins = false;
  /// The values of this launch, for code that reads them.
  std::vector<uint64_t> inputs = {};
};

} // namespace indexlint::runtime
