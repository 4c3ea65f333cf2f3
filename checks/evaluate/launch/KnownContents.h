#pragma once

#include "checks/evaluate/machine/Machine.h"

namespace indexlint::evaluate {

/// What a buffer plainly holds when a kernel starts: a small table, zeros, or a formula that an
/// earlier kernel stored.
class KnownContents : MachinePart {
public:
  explicit KnownContents(Machine &machine) : MachinePart(machine) {}

  /// Whether the launch writes nothing but what its accesses say.
  bool seesAllWrites(const Launch &launch);
  /// Puts those values in the place of the loads from buffers that the launch does not write.
  void applyTo(Launch &launch, const Store &before);
  /// If each thread stores a formula of its position at that position, `after` is known to hold it.
  void noteFormula(const Launch &launch, const Access &write, const Contents &after);
  bool hasFormula(const Contents &held) const { return formulas.contains(&held); }

private:
  struct ClosedForm {
    Expr position;
    /// Both in terms of the position.
    Expr isWritten;
    Expr value;
    uint32_t width;
  };

  std::optional<Expr> valueOf(Expr load, Expr offset, const Contents &held);

  std::map<const Contents *, ClosedForm> formulas;
};

} // namespace indexlint::evaluate
