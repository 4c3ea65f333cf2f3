#pragma once

#include "runtime-verify/record/Recording.h"
#include "tool/engine/unit/Unit.h"

#include "llvm/ADT/StringMap.h"

namespace indexlint::verify {

/// Finds the source of recorded kernels.
class KernelMatcher {
public:
  struct Match {
    engine::Unit *unit;
    const engine::KernelInstance *kernel;
  };

  explicit KernelMatcher(llvm::MutableArrayRef<engine::Unit> units);

  /// Fails with the reason for which the launch cannot be replayed.
  llvm::Expected<Match> find(const Replay &recorded) const;
  /// Whether any kernel of the sources has the launch's name, whatever its parameters are.
  bool knowsName(const Replay &recorded) const;

private:
  llvm::StringMap<std::vector<Match>> byShortName;
};

/// The recorded launch, with the names and the places of its kernel's source.
Replay named(Replay recorded, const KernelMatcher::Match &match);

} // namespace indexlint::verify
