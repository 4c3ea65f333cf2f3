#pragma once

#include "llvm/ADT/StringMap.h"

#include <memory>
#include <string>
#include <vector>

namespace indexlint::record {

/// The names of the device's variables. The driver can look one up, but cannot list them.
class Modules {
public:
  /// Takes a cubin, which is an ELF file.
  void add(llvm::StringRef image);
  /// Those of the module that was last loaded with this kernel.
  std::vector<std::string> variablesBeside(llvm::StringRef kernel) const;

private:
  llvm::StringMap<std::shared_ptr<const std::vector<std::string>>> variablesByKernel;
};

} // namespace indexlint::record
