#include "checks/prover/algebra/System.h"

#include "llvm/ADT/STLExtras.h"

#include <tuple>

namespace indexlint::prover {
namespace {

constexpr size_t kMostConstraints = 160;

/// `scale * atom + rest >= 0`, or with the atom negated; the scale is not negative.
struct Bound {
  Polynomial scale;
  Polynomial rest;
};

Polynomial combine(const Bound &lower, const Bound &upper) {
  if (lower.scale == upper.scale && lower.scale.isConstant())
    return lower.rest + upper.rest;
  return lower.rest * upper.scale + upper.rest * lower.scale;
}

} // namespace

bool System::substituteFrom(const Polynomial &zero, llvm::function_ref<bool(AtomId)> isWanted) {
  return llvm::any_of(zero.terms(), [&](const Term &term) {
    const llvm::ArrayRef<AtomId> factors = term.monomial.factors();
    if (factors.size() != 1 || absolute(term.coefficient) != 1 || !isWanted(factors.front()))
      return false;
    const AtomId id = factors.front();
    const Polynomial value = Polynomial::atom(id) - zero * term.coefficient;
    if (!value.isValid() || value.mentions(id))
      return false;
    substitute(id, value);
    return true;
  });
}

bool System::isBelow(const Polynomial &value, const Polynomial &limit, size_t without) const {
  if (boxRange(value - limit).hi < 0)
    return true;
  System contrary = *this;
  contrary.constraints.erase(contrary.constraints.begin() + static_cast<ptrdiff_t>(without));
  contrary.differences.clear();
  contrary.require(value - limit, {0, kInfinity});
  return contrary.isContradictoryWith(false);
}

// Mixed radix: `stride * high + low == 0` with `|low| < stride` means that both parts are zero.
bool System::splitByRadix(size_t position) {
  const Polynomial zero = constraints[position].shape - constraints[position].bounds.lo;
  llvm::SmallVector<Polynomial> strides;
  for (const AtomId id : zero.atoms()) {
    Polynomial stride = zero.dividedBy(Polynomial::atom(id)).quotient;
    if (boxRange(stride).hi <= 0)
      stride = -stride;
    if (form->atom(id).isVarying && boxRange(stride).lo >= 0 && stride != Polynomial::constant(1) &&
        !llvm::is_contained(strides, stride))
      strides.push_back(stride);
  }
  for (const bool isThorough : {false, true}) {
    for (const Polynomial &stride : strides) {
      const auto [high, low] = zero.dividedBy(stride);
      if (!low.isValid() || high.isZero())
        continue;
      const bool isSmall = isThorough
                               ? isBelow(low, stride, position) && isBelow(-low, stride, position)
                               : boxRange(low - stride).hi < 0 && boxRange(low + stride).lo > 0;
      if (!isSmall)
        continue;
      constraints.erase(constraints.begin() + static_cast<ptrdiff_t>(position));
      require(high, Interval::point(0));
      require(low, Interval::point(0));
      return true;
    }
  }
  return false;
}

// Substitution hides the strides that a split needs, so it goes from the harmless to the drastic.
bool System::solveOneEquality(bool maySplit) {
  llvm::SmallVector<std::pair<size_t, Polynomial>> equalities;
  for (const auto [position, constraint] : llvm::enumerate(constraints)) {
    if (constraint.bounds.isPoint())
      equalities.emplace_back(position, constraint.shape - constraint.bounds.lo);
  }
  const auto isOfKind = [&](AtomId id, Atom::Kind kind) { return form->atom(id).kind == kind; };
  for (const auto &[position, zero] : equalities) {
    const bool isRenaming = zero.isLinear() && zero.atoms().size() <= 2;
    const AtomId newest = zero.terms().front().monomial.slots[0];
    const bool isResolved =
        isOfKind(newest, Atom::Kind::Choice) || isOfKind(newest, Atom::Kind::Wrap);
    if (substituteFrom(zero, [&](AtomId id) { return isRenaming || (isResolved && id == newest); }))
      return true;
  }
  for (const auto &[position, zero] : equalities) {
    const AtomId newest = zero.terms().front().monomial.slots[0];
    const llvm::SmallVector<AtomId> divided = form->atom(newest).first.atoms();
    const bool isDefinition = isOfKind(newest, Atom::Kind::Remainder) &&
                              llvm::any_of(divided, [&](AtomId id) { return zero.mentions(id); });
    if (maySplit && !isDefinition && !differences.empty() && splitByRadix(position))
      return true;
  }
  return llvm::any_of(llvm::reverse(equalities), [&](const auto &equality) {
    return substituteFrom(equality.second, [](AtomId) { return true; });
  });
}

// Threads go before sizes, and exact eliminations before those that lose integrality.
std::optional<AtomId> System::cheapestAtom() const {
  struct Usage {
    bool isInProduct = false;
    bool isScaled = false;
    int below = 1;
    int above = 1;
  };
  llvm::SmallDenseMap<AtomId, Usage, 64> usages;
  for (const Constraint &constraint : constraints) {
    for (const Term &term : constraint.shape.terms()) {
      for (const AtomId id : term.monomial.factors()) {
        Usage &usage = usages[id];
        usage.isInProduct |= term.monomial.factors().size() > 1;
        usage.isScaled |= absolute(term.coefficient) != 1;
        (term.coefficient > 0 ? usage.below : usage.above) += constraint.bounds.lo > -kInfinity;
        (term.coefficient > 0 ? usage.above : usage.below) += constraint.bounds.hi < kInfinity;
      }
    }
  }
  const auto cost = [&](const auto &entry) {
    const auto &[id, usage] = entry;
    const Atom &atom = form->atom(id);
    return std::tuple(!atom.isVarying, usage.isInProduct || usage.isScaled,
                      atom.isVarying && atom.kind == Atom::Kind::Quotient, usage.isInProduct,
                      usage.below * usage.above, -int{id});
  };
  if (usages.empty())
    return std::nullopt;
  return llvm::min_element(usages, [&](const auto &a, const auto &b) { return cost(a) < cost(b); })
      ->first;
}

// Fourier-Motzkin elimination, with coefficients that may be polynomials of known sign.
void System::eliminate(AtomId id) {
  std::vector<Constraint> involved = extract(id);
  involved.push_back({Polynomial::atom(id), atomRange(id)});
  llvm::SmallVector<Bound> lower;
  llvm::SmallVector<Bound> upper;
  for (const Constraint &constraint : involved) {
    const auto [scale, rest] = constraint.shape.dividedBy(Polynomial::atom(id));
    const Interval sign = rangeOf(scale);
    if (scale.mentions(id) || (sign.lo < 0 && sign.hi > 0))
      continue;
    const bool isPositive = sign.lo >= 0;
    const Polynomial size = isPositive ? scale : -scale;
    if (constraint.bounds.lo > -kInfinity)
      (isPositive ? lower : upper).push_back({size, rest - constraint.bounds.lo});
    if (constraint.bounds.hi < kInfinity)
      (isPositive ? upper : lower).push_back({size, -rest + constraint.bounds.hi});
  }
  for (const Bound &below : lower) {
    for (const Bound &above : upper) {
      if (isEmpty || constraints.size() >= kMostConstraints)
        return;
      require(combine(below, above), {0, kInfinity});
    }
  }
}

bool System::isContradictoryWith(bool maySplit) {
  while (!isEmpty && !effort->isSpent() && solveOneEquality(maySplit)) {
  }
  while (!isEmpty && !effort->isSpent()) {
    const std::optional<AtomId> next = cheapestAtom();
    if (!next)
      break;
    eliminate(*next);
  }
  return isEmpty;
}

bool System::isContradictory() && { return isContradictoryWith(true); }

} // namespace indexlint::prover
