#include "checks/prover/algebra/System.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::prover {

System::Scaled System::standardise(const Polynomial &value) {
  const Int constant = value.constantTerm();
  const Polynomial variable = constant == 0 ? value : value - constant;
  const Int factor = variable.content() * (variable.terms().front().coefficient < 0 ? -1 : 1);
  return {factor == 1 ? variable : variable.dividedBy(Polynomial::constant(factor)).quotient,
          factor, constant};
}

Interval System::atomRange(AtomId id) const {
  const auto refined = ranges.find(id);
  return refined != ranges.end() ? refined->second : form->atom(id).range;
}

Interval System::boxRange(const Polynomial &value) const {
  return value.range([&](AtomId id) { return atomRange(id); });
}

Interval System::rangeOf(const Polynomial &value) const {
  if (!value.isValid() || value.isConstant())
    return boxRange(value);
  const auto [shape, factor, constant] = standardise(value);
  Interval range = boxRange(shape);
  for (const Constraint &constraint : constraints) {
    if (constraint.shape == shape)
      range = intersect(range, constraint.bounds);
  }
  return range * Interval::point(factor) + Interval::point(constant);
}

// From `w * a + r >= 0` with `r < 0` and `w >= 0` follows `a >= 1`: rounding, for a symbolic
// stride.
void System::tighten(const Polynomial &nonNegative) {
  for (const AtomId stride : nonNegative.atoms()) {
    const Int smallest = atomRange(stride).lo;
    if (form->atom(stride).isVarying || smallest < 0)
      continue;
    const auto [multiple, rest] = nonNegative.dividedBy(Polynomial::atom(stride));
    const Int slack = boxRange(rest).hi;
    if (!multiple.isConstant() && (slack < 0 || slack < smallest))
      require(multiple, {slack < 0 ? 1 : 0, kInfinity});
  }
}

void System::require(const Polynomial &value, Interval bounds) {
  effort->left -= 1 + static_cast<int64_t>((value.terms().size() + (constraints.size() / 4)) / 8);
  if (isEmpty || !value.isValid())
    return;
  if (value.isConstant()) {
    isEmpty = !bounds.contains(value.constantTerm());
    return;
  }
  const auto [shape, factor, constant] = standardise(value);
  bounds = bounds - Interval::point(constant);
  if (factor < 0)
    bounds = -bounds;
  if (const Int size = absolute(factor); size != 1)
    bounds = {bounds.lo <= -kInfinity ? bounds.lo : ceilDivide(bounds.lo, size),
              bounds.hi >= kInfinity ? bounds.hi : floorDivide(bounds.hi, size)};

  const Interval box = boxRange(shape);
  const auto known = llvm::find_if(
      constraints, [&](const Constraint &constraint) { return constraint.shape == shape; });
  const Interval before = known != constraints.end() ? intersect(box, known->bounds) : box;
  Interval after = intersect(before, bounds);
  isEmpty = after.isEmpty();
  if (isEmpty || after == before)
    return;
  const std::optional<AtomId> single = shape.asAtom();
  if (single)
    ranges[*single] = after;
  if (single && !after.isPoint())
    return;
  if (!after.isPoint())
    after = {after.lo > box.lo ? after.lo : -kInfinity, after.hi < box.hi ? after.hi : kInfinity};
  if (known != constraints.end())
    known->bounds = after;
  else
    constraints.push_back({shape, after});
  if (shape.isLinear())
    return;
  if (after.lo > before.lo)
    tighten(shape - after.lo);
  if (after.hi < before.hi)
    tighten(-shape + after.hi);
}

void System::requireSomeNonZero(std::vector<Polynomial> values) {
  llvm::erase_if(values, [](const Polynomial &value) { return value.isZero(); });
  isEmpty = isEmpty || values.empty();
  differences.push_back(std::move(values));
}

std::vector<System::Constraint> System::extract(AtomId id) {
  std::vector<Constraint> taken;
  llvm::erase_if(constraints, [&](const Constraint &constraint) {
    const bool isTaken = constraint.shape.mentions(id);
    if (isTaken)
      taken.push_back(constraint);
    return isTaken;
  });
  return taken;
}

void System::substitute(AtomId id, const Polynomial &value) {
  const std::vector<Constraint> affected = extract(id);
  require(value, atomRange(id));
  for (const Constraint &constraint : affected)
    require(constraint.shape.substituted(id, value), constraint.bounds);
  for (std::vector<Polynomial> &group : std::exchange(differences, {})) {
    for (Polynomial &difference : group)
      difference = difference.substituted(id, value);
    requireSomeNonZero(std::move(group));
  }
}

} // namespace indexlint::prover
