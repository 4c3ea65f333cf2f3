#pragma once

#include "checks/link/Linker.h"

namespace indexlint::link {

/// Equal for instantiations that come to the same code at the same places, callees included, as
/// those for two element types of one size do.
class CodeHashes {
public:
  explicit CodeHashes(Linker &linker) : linker(linker) {}

  size_t of(Routine routine);

private:
  size_t ofNode(Routine routine, const Node &node);
  size_t ofLayout(size_t unit, size_t index);

  Linker &linker;
  llvm::DenseMap<const Function *, size_t> hashes;
};

} // namespace indexlint::link
