#pragma once

#include "checks/evaluate/loops/LoopProbe.h"

namespace indexlint::evaluate {

/// Formulas for the variants that are not counters: those that come round again, such as
/// `side ^= 1` and swapped pointers, and those that double or halve.
class Recurrences {
public:
  void find(const LoopProbe &loop);
  std::optional<Expr> valueAfter(const Variant &variant, Expr count) const;

private:
  void findCycle(const LoopProbe &loop, const Variant &variant);

  /// The values of one period.
  std::map<const Variant *, std::vector<Expr>> cycles;
  /// By how many bits each round shifts it to the left.
  std::map<const Variant *, Int> shifts;
};

} // namespace indexlint::evaluate
