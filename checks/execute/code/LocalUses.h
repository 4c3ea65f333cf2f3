#pragma once

#include "checks/execute/code/Bytecode.h"

namespace indexlint::execute {

/// What a function does with its locals and with what it loads, wherever in it that is.
struct LocalUses {
  explicit LocalUses(const Function &function);

  /// The local that an address is, if that can live in a register.
  std::optional<uint32_t> registerAt(const Node &address) const;

  std::vector<bool> isInMemory;
  /// Each is a set of uses.
  std::vector<uint8_t> ofLocals;
  std::vector<uint8_t> ofNodes;

private:
  void findAddressesTaken();
  bool spread(const Node &node, uint8_t use);

  const Function &function;
  std::vector<uint8_t> ofRegisters;
};

} // namespace indexlint::execute
