#pragma once

#include "runtime-verify/instrument/Coverage.h"
#include "runtime-verify/instrument/MemoryAccess.h"
#include "runtime-verify/instrument/Steps.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallBitVector.h"
#include "llvm/Analysis/PostDominators.h"

namespace indexlint::runtime {

/// What a value may have been computed from.
struct Origin {
  /// The regions that it may point into.
  llvm::SmallBitVector regions;
  /// Those whose contents it may depend on.
  llvm::SmallBitVector sources;
  bool isInvented = false;
  /// An atomic or volatile read.
  bool isPolled = false;

  /// Whether anything was added.
  bool include(const Origin &other);
};

/// Follows invented values and pointers through a flat function: through operands, through memory
/// a region at a time, and through the branches that decide whether code runs.
class Provenance {
public:
  Provenance(llvm::Function &function, const Regions &regions);

  Origin originOf(llvm::Value &value) const;
  bool isReachedByInvention(const llvm::BasicBlock &block) const {
    return reachedByInvention.contains(&block);
  }
  bool followsBlindWait(const llvm::BasicBlock &block) const {
    return afterBlindWait.contains(&block);
  }
  bool followsPoll(const llvm::BasicBlock &block) const { return afterPoll.contains(&block); }
  /// Whether a read is of a flag and not of data. One that is not `volatile` or atomic never is.
  bool polls(llvm::Instruction &read) const;
  /// Whether the value goes into global memory on every path, as it is or computed with.
  bool isSurelyKept(llvm::Instruction &value) const;

private:
  using Blocks = llvm::DenseSet<const llvm::BasicBlock *>;

  bool update(llvm::Instruction &instruction);
  Origin originOfOperands(llvm::Instruction &instruction) const;
  bool updateAccess(llvm::Instruction &instruction, const MemoryAccess &access);
  bool readsUnknownStart(const MemoryAccess &access, uint32_t region) const;
  bool isGlobal(const MemoryAccess &access) const;
  bool updateBranch(llvm::Instruction &branch);
  Blocks blocksDecidedBy(const llvm::BasicBlock &block) const;

  const Regions &regions;
  const llvm::DataLayout &layout;
  llvm::PostDominatorTree postDominators;
  std::vector<Coverage> knownStart;
  /// By region, what it may hold.
  std::vector<Origin> held;
  llvm::DenseMap<const llvm::Value *, Origin> origins;
  Blocks inventedBranches;
  Blocks polledBranches;
  Blocks reachedByInvention;
  Blocks afterBlindWait;
  Blocks afterPoll;
};

/// The blocks that can follow `from` on a path that does not enter `limit`.
llvm::DenseSet<const llvm::BasicBlock *> blocksAfter(const llvm::BasicBlock &from,
                                                     const llvm::BasicBlock *limit = nullptr);

} // namespace indexlint::runtime
