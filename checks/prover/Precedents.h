#pragma once

#include "checks/prover/Domains.h"

#include <cstdint>
#include <map>
#include <optional>

namespace indexlint {

/// How earlier questions of a file ended. A kernel's instantiations and callers mostly raise the
/// same ones, with other unknowns in the same places.
class Precedents {
public:
  enum class Method : uint8_t { Algebra, Search };
  /// Equal for conditions that differ only in which unknowns they use.
  struct Key {
    uint64_t low;
    uint64_t high;

    auto operator<=>(const Key &) const = default;
  };

  /// `variant` tells apart the ways in which the method can be applied.
  static Key keyOf(llvm::ArrayRef<Expr> conditions, const Domains &domains, Method method,
                   unsigned variant = 0);

  /// Whether the conditions were shown to be impossible; nothing if it is worth trying.
  std::optional<bool> find(Key key, int64_t effort) const;
  void note(Key key, int64_t effort, bool isImpossible) { known[key] = {effort, isImpossible}; }

private:
  struct Outcome {
    int64_t effort;
    bool isImpossible;
  };

  std::map<Key, Outcome> known;
};

} // namespace indexlint
