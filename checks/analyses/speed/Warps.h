#pragma once

#include "checks/model/symbolic/Launch.h"
#include "checks/prover/search/Witness.h"

#include "checks/model/program/Target.h"
#include <array>
#include <optional>

// What the memory system makes of one warp's access.

namespace indexlint::analyses {

inline constexpr Int kSectorBytes = 32;
inline constexpr Int kBanks = 32;
inline constexpr Int kBankBytes = 4;

/// The offset of each lane that takes part.
using Lanes = std::array<std::optional<Int>, static_cast<size_t>(kWarpSize)>;

/// Whether one instruction can make the access.
inline bool isOneInstruction(const Access &access) {
  return isPowerOfTwo(access.width) && access.width <= kWidestCommonAccess;
}

/// In the warp and the iterations of the witness's thread. An opaque test that is the same for the
/// whole block counts as passed. Nothing if any other opaque value has a say, or no lane gets
/// there.
std::optional<Lanes> lanesAt(const Launch &launch, const prover::Witness &witness, Expr offset,
                             llvm::ArrayRef<Expr> path);

/// The pieces of global memory that are fetched, for a buffer that begins on one.
Int sectorsOf(const Lanes &lanes, Int width);

struct BankLoad {
  /// The most words that one bank must serve in turn; 1 is no conflict.
  Int degree = 0;
  /// The turns that the whole warp takes.
  Int wavefronts = 0;
  /// The words that are asked for, and those of them that share their bank.
  Int words = 0;
  Int contestedWords = 0;
};

/// Lanes that ask for one word get it together. A warp's 8-byte accesses are served by halves, and
/// its 16-byte ones by quarters.
BankLoad bankLoadOf(const Lanes &lanes, Int width);

} // namespace indexlint::analyses
