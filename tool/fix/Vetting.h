#pragma once

#include "checks/model/result/EditMark.h"
#include "tool/fix/Sources.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <set>

namespace indexlint::fix {

/// What the analysis of all the files that may use some edited code says of the edits.
struct Vetting {
  /// The fixes that bear on a launch, and are shown to do no harm at any.
  std::set<uint32_t> harmless;
  /// By kernel, the launches that were followed in every way.
  std::map<std::string, std::vector<Place>> launches;
  /// The project's own files that were read.
  std::set<std::string> files;
};

/// Analyses the fixed texts of the marks' files, of `unit`, and of all that use them.
using Vet = llvm::function_ref<llvm::Expected<Vetting>(
    const FixedTexts &, std::vector<EditMark> marks, const std::string &unit)>;

} // namespace indexlint::fix
