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

  KernelMatcher(llvm::MutableArrayRef<engine::Unit> units, const record::Recording &recording);

  /// Fails with the reason for which the launch cannot be replayed.
  llvm::Expected<Match> find(const Replay &recorded) const;
  /// Whether any kernel of the sources has the launch's name, whatever its parameters are.
  bool knowsName(const Replay &recorded) const;
  /// Describes the recorded kernels, for sources that are still as they were compiled.
  record::Seal seal() const;

private:
  /// Those that have the launch's name and parameters, but for the numbers of lambdas.
  std::vector<Match> namesakesOf(const Replay &recorded) const;
  /// Those of them with the recorded lambda, going by the order of the lambdas. Nothing unless the
  /// recording has as many as the sources.
  std::vector<Match> byRank(const Replay &recorded, std::vector<Match> namesakes) const;

  const record::Recording &recording;
  llvm::StringMap<std::vector<Match>> byShortName;
  /// The plain names of the recorded kernels, by those without the numbers of lambdas.
  llvm::StringMap<std::vector<std::string>> recordedNames;
};

/// The recorded launch, with the names and the places of its kernel's source.
Replay named(Replay recorded, const KernelMatcher::Match &match);

} // namespace indexlint::verify
