#pragma once

#include "checks/model/order/Order.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace indexlint::ptx {

/// What an instruction does, as far as addresses, order and the flow of control go.
enum class Effect : uint8_t {
  Unknown,
  Arithmetic,        ///< A function of its operands.
  AddressConversion, ///< Between state spaces.
  None,              ///< A hint, or a fence between proxies.
  Fence,
  OwnWait,    ///< About the thread's asynchronous copies, or the launches next to its own.
  Sample,     ///< Reads a texture or a surface.
  Collective, ///< The lanes of a warp exchange registers.
  Load,
  Store,
  Atomic,
  AsynchronousCopy,
  BulkCopy,  ///< To shared memory, whose end a barrier there is told of.
  OtherRead, ///< Of memory, in a pattern of its own.
  WarpBarrier,
  BlockBarrier, ///< Of all threads, unless an operand counts them.
  BlockArrival, ///< Orders some of a block's threads.
  ClusterBarrier,
  MemoryBarrier, ///< An `mbarrier`.
  Branch,
  Exit,
};

struct Instruction {
  /// Such as `p` or `!p`; empty if it always runs.
  llvm::StringRef predicate;
  /// With its qualifiers, such as `ld.global.v4.f32`.
  llvm::StringRef opcode;
  llvm::SmallVector<llvm::StringRef, 4> operands;

  Effect effect() const;
  llvm::StringRef mnemonic() const { return opcode.split('.').first; }
  bool has(llvm::StringRef qualifier) const;
  /// In bytes, from qualifiers such as `.v4.f32`. 0 if they do not say.
  unsigned width() const;
  Strength strength() const;
};

/// Without declarations, labels and comments. They refer to the text.
llvm::SmallVector<Instruction, 1> instructionsIn(llvm::StringRef text);

} // namespace indexlint::ptx
