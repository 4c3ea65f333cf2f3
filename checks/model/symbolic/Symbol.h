#pragma once

#include "checks/model/program/Interval.h"

#include "llvm/ADT/StringRef.h"

#include "checks/model/program/Program.h"
#include <cstdint>
#include <optional>

namespace indexlint {

/// What an unknown stands for decides whether a witness may choose it, and how severe that is.
enum class SymbolKind : uint8_t {
  ThreadIdx,
  BlockIdx,
  Counter,       ///< The number of a loop's iteration, from 0.
  ArgumentCount, ///< `argc`: at 1 a program uses the defaults in its source.
  Input,         ///< Read from the command line, a file or a tensor's shape.
  Parameter,     ///< Given by a caller that is out of sight.
  External,      ///< Returned by host code that is out of sight.
  Device,        ///< A property of the GPU. Its operand is the value on a typical one.
  Opaque,
};

/// Why an opaque value is opaque.
enum class Opacity : uint8_t {
  Unmodelled,
  Computed,  ///< A pure function, named by the symbol, of the symbol's operands.
  Loaded,    ///< Read from device memory at the offset that is its operand.
  Exchanged, ///< Comes from other lanes, and may be the same across a warp.
  Carried,   ///< Changed by a loop in a way that is not a counter's.
  Polled,    ///< The result of an atomic or volatile read, by which threads may take turns.
  Status,    ///< Of a call into CUDA's libraries; 0 unless that fails.
};

/// After a shift up or down, only some lanes hold what the others were after.
constexpr Opacity opacityOf(WarpOp op) {
  return op == WarpOp::Up || op == WarpOp::Down ? Opacity::Unmodelled : Opacity::Exchanged;
}

struct Symbol {
  SymbolKind kind = SymbolKind::Opaque;
  llvm::StringRef name;
  Interval range;
  Opacity opacity = Opacity::Unmodelled;
  uint8_t axis = 0;
  /// Whether each thread of a launch has its own.
  bool isPerThread = false;
  /// Whether it describes a tensor from out of sight.
  bool isOfTensor = false;
  /// How many summarised loops it varies with.
  uint16_t loopDepth = 0;
  /// For a loaded value, the buffer that it came from.
  uint32_t buffer = 0;
  /// For a value that the host read, the id of the unknown that was there before code that is not
  /// followed had the chance to change it.
  std::optional<uint32_t> formerly = std::nullopt;
};

/// A set of kinds of unknowns, with the six coordinates told apart.
class Traits {
public:
  constexpr Traits() = default;

  static constexpr Traits threadIdx(unsigned axis) { return Traits(1U << axis); }
  static constexpr Traits blockIdx(unsigned axis) { return Traits(1U << (3 + axis)); }
  static constexpr Traits perThread() { return Traits(1U << 6); }
  static constexpr Traits of(SymbolKind kind) {
    if (kind == SymbolKind::ThreadIdx)
      return threadIdx(0) | threadIdx(1) | threadIdx(2);
    if (kind == SymbolKind::BlockIdx)
      return blockIdx(0) | blockIdx(1) | blockIdx(2);
    return Traits(1U << (7 + static_cast<unsigned>(kind)));
  }
  static constexpr Traits of(Opacity opacity) {
    return Traits(1U << (16 + static_cast<unsigned>(opacity)));
  }
  static constexpr Traits coordinates() {
    return of(SymbolKind::ThreadIdx) | of(SymbolKind::BlockIdx);
  }
  /// Values that may obey contracts which the source does not show.
  static constexpr Traits contractual() {
    return of(SymbolKind::Parameter) | of(SymbolKind::External);
  }
  /// The unknowns that a witness fixes once for the whole launch.
  static constexpr Traits sizes() { return of(SymbolKind::Input) | contractual(); }
  /// The unknowns that differ between threads or iterations.
  static constexpr Traits varying() { return perThread() | of(SymbolKind::Counter); }
  static constexpr Traits of(const Symbol &symbol) {
    const Traits owner = symbol.isPerThread ? perThread() : Traits();
    switch (symbol.kind) {
    case SymbolKind::ThreadIdx:
      return owner | threadIdx(symbol.axis);
    case SymbolKind::BlockIdx:
      return owner | blockIdx(symbol.axis);
    case SymbolKind::Opaque:
      return owner | of(symbol.kind) | of(symbol.opacity);
    default:
      return owner | of(symbol.kind);
    }
  }

  constexpr bool isEmpty() const { return bits == 0; }
  constexpr bool hasAny(Traits other) const { return (bits & other.bits) != 0; }
  constexpr Traits operator|(Traits other) const { return Traits(bits | other.bits); }
  constexpr Traits operator&(Traits other) const { return Traits(bits & other.bits); }
  constexpr Traits &operator|=(Traits other) { return *this = *this | other; }
  constexpr bool operator==(const Traits &) const = default;

private:
  constexpr explicit Traits(uint32_t bits) : bits(bits) {}

  uint32_t bits = 0;
};

} // namespace indexlint
