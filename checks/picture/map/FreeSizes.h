#pragma once

#include "checks/model/result/Finding.h"
#include "checks/model/symbolic/Launch.h"

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace indexlint::picture {

/// An unknown of the host that the launch or its accesses depend on.
struct FreeSize {
  /// One by which `--set` finds it.
  std::string name;
  /// The variable of that name.
  Expr variable;
};

std::vector<FreeSize> freeSizesOf(const Launch &launch);

/// The launch with constants in the place of these sizes. Fails on a name that is no free size, a
/// value that its type cannot hold, and one that makes a check of the host's false.
llvm::Expected<Launch> withSettings(const Launch &launch, llvm::ArrayRef<NamedValue> settings);

} // namespace indexlint::picture
