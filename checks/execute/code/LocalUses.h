#pragma once

#include "checks/execute/code/Bytecode.h"

namespace indexlint::execute {

/// What a function does with its locals and with what it loads, wherever in it that is.
struct LocalUses {
  LocalUses(const Function &function, llvm::ArrayRef<Global> globals);

  /// The local that an address is, if that can live in a register.
  std::optional<uint32_t> registerAt(const Node &address) const;

  std::vector<bool> isInMemory;
  /// Each is a set of uses.
  std::vector<uint8_t> ofLocals;
  std::vector<uint8_t> ofNodes;

private:
  void findAddressesTaken();
  /// A local, or a shared variable that is not indexed by thread.
  bool mayHoldFlag(NodeId address) const;
  bool spread(const Node &node, uint8_t use);

  const Function &function;
  llvm::ArrayRef<Global> globals;
  std::vector<uint8_t> ofRegisters;
};

} // namespace indexlint::execute
