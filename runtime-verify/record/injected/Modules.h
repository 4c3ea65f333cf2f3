#pragma once

#include "llvm/ADT/StringMap.h"

#include <array>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace indexlint::record {

/// What the driver does not tell of a module. Several may have a kernel of one name.
class Modules {
public:
  using Block = std::array<uint32_t, 3>;

  /// Takes a cubin, which is an ELF file.
  void add(llvm::StringRef image);
  /// The names of the device's variables in all modules with this kernel.
  std::vector<std::string> variablesBeside(llvm::StringRef kernel) const;
  /// The blocks that kernels of this name state with `__block_size__`.
  std::set<Block> statedBlocksOf(llvm::StringRef kernel) const { return blocks.lookup(kernel); }

private:
  void readAttributes(llvm::StringRef kernel, llvm::StringRef attributes);

  llvm::StringMap<std::vector<std::shared_ptr<const std::vector<std::string>>>> variablesByKernel;
  llvm::StringMap<std::set<Block>> blocks;
};

} // namespace indexlint::record
