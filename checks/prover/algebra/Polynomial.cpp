#include "checks/prover/algebra/Polynomial.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

namespace indexlint::prover {
namespace {

constexpr Int kLargestCoefficient = powerOfTwo(110);
constexpr size_t kMostTerms = 96;

std::optional<Monomial> product(const Monomial &a, const Monomial &b) {
  Monomial result;
  if (a.factors().size() + b.factors().size() > result.slots.size())
    return std::nullopt;
  std::ranges::merge(a.factors(), b.factors(), result.slots.begin(), std::greater{});
  return result;
}

std::optional<Term> exactQuotient(const Term &dividend, const Term &divisor) {
  const llvm::ArrayRef<AtomId> above = dividend.monomial.factors();
  const llvm::ArrayRef<AtomId> below = divisor.monomial.factors();
  if (!std::ranges::includes(above, below, std::greater{}) ||
      (divisor.coefficient != 1 && dividend.coefficient % divisor.coefficient != 0))
    return std::nullopt;
  Term result{{},
              divisor.coefficient == 1 ? dividend.coefficient
                                       : dividend.coefficient / divisor.coefficient};
  std::ranges::set_difference(above, below, result.monomial.slots.begin(), std::greater{});
  return result;
}

} // namespace

llvm::ArrayRef<AtomId> Monomial::factors() const {
  size_t degree = 0;
  while (degree < slots.size() && slots[degree] != 0)
    ++degree;
  return {slots.data(), degree};
}

Polynomial Polynomial::invalid() {
  Polynomial result;
  result.hasOverflowed = true;
  return result;
}

Polynomial Polynomial::constant(Int value) {
  if (absolute(value) > kLargestCoefficient)
    return invalid();
  Polynomial result;
  if (value != 0)
    result.sortedTerms.push_back({{}, value});
  return result;
}

Polynomial Polynomial::atom(AtomId id) {
  if (id == 0)
    return invalid();
  Polynomial result;
  result.sortedTerms.push_back({{{id}}, 1});
  return result;
}

bool Polynomial::isConstant() const {
  return isValid() && (sortedTerms.empty() || sortedTerms.front().monomial.slots[0] == 0);
}

bool Polynomial::isLinear() const {
  return llvm::all_of(sortedTerms, [](const Term &term) { return term.monomial.slots[1] == 0; });
}

std::optional<AtomId> Polynomial::asAtom() const {
  if (sortedTerms.size() != 1 || sortedTerms[0].coefficient != 1 || isConstant() || !isLinear())
    return std::nullopt;
  return sortedTerms[0].monomial.slots[0];
}

Int Polynomial::constantTerm() const {
  return sortedTerms.empty() || sortedTerms.back().monomial.slots[0] != 0
             ? 0
             : sortedTerms.back().coefficient;
}

Int Polynomial::content() const {
  if (llvm::any_of(sortedTerms, [](const Term &term) { return absolute(term.coefficient) == 1; }))
    return 1;
  Int common = 0;
  for (const Term &term : sortedTerms)
    common = greatestCommonDivisor(term.coefficient, common);
  return common;
}

llvm::SmallVector<AtomId> Polynomial::atoms() const {
  llvm::SmallVector<AtomId> found;
  for (const Term &term : sortedTerms) {
    for (const AtomId id : term.monomial.factors()) {
      if (!llvm::is_contained(found, id))
        found.push_back(id);
    }
  }
  return found;
}

bool Polynomial::mentions(AtomId id) const {
  return llvm::any_of(sortedTerms, [&](const Term &term) {
    return llvm::is_contained(term.monomial.factors(), id);
  });
}

Polynomial operator+(const Polynomial &a, const Polynomial &b) {
  if (!a.isValid() || !b.isValid())
    return Polynomial::invalid();
  Polynomial sum;
  const Term *left = a.sortedTerms.begin();
  const Term *right = b.sortedTerms.begin();
  while (left != a.sortedTerms.end() && right != b.sortedTerms.end()) {
    if (left->monomial != right->monomial) {
      sum.sortedTerms.push_back(left->monomial > right->monomial ? *left++ : *right++);
      continue;
    }
    const Term both{left->monomial, left->coefficient + right->coefficient};
    ++left;
    ++right;
    if (absolute(both.coefficient) > kLargestCoefficient)
      return Polynomial::invalid();
    if (both.coefficient != 0)
      sum.sortedTerms.push_back(both);
  }
  sum.sortedTerms.append(left, a.sortedTerms.end());
  sum.sortedTerms.append(right, b.sortedTerms.end());
  return sum.sortedTerms.size() > kMostTerms ? Polynomial::invalid() : sum;
}

Polynomial Polynomial::times(const Term &factor) const {
  if (!isValid() || factor.coefficient == 0)
    return isValid() ? Polynomial() : invalid();
  Polynomial result = *this;
  for (Term &term : result.sortedTerms) {
    term.coefficient = (Interval::point(term.coefficient) * Interval::point(factor.coefficient)).lo;
    const std::optional<Monomial> monomial =
        factor.monomial.slots[0] == 0 ? term.monomial : product(term.monomial, factor.monomial);
    if (!monomial || absolute(term.coefficient) > kLargestCoefficient)
      return invalid();
    term.monomial = *monomial;
  }
  return result;
}

Polynomial operator*(const Polynomial &a, Int factor) { return a.times({{}, factor}); }

Polynomial operator*(const Polynomial &a, const Polynomial &b) {
  if (!a.isValid() || !b.isValid())
    return Polynomial::invalid();
  Polynomial result;
  for (const Term &term : b.sortedTerms)
    result = result + a.times(term);
  return result;
}

Division Polynomial::dividedBy(const Polynomial &divisor) const {
  if (!isValid() || divisor.sortedTerms.empty())
    return {invalid(), invalid()};
  Division result;
  const Term &leading = divisor.sortedTerms.front();
  if (divisor.sortedTerms.size() == 1) {
    for (const Term &term : sortedTerms) {
      const std::optional<Term> share = exactQuotient(term, leading);
      (share ? result.quotient : result.remainder).sortedTerms.push_back(share.value_or(term));
    }
    return result;
  }
  for (Polynomial rest = *this; !rest.isZero();) {
    if (!rest.isValid())
      return {invalid(), invalid()};
    if (const std::optional<Term> share = exactQuotient(rest.sortedTerms.front(), leading)) {
      result.quotient.sortedTerms.push_back(*share);
      rest = rest - divisor.times(*share);
    } else {
      result.remainder.sortedTerms.push_back(rest.sortedTerms.front());
      rest.sortedTerms.erase(rest.sortedTerms.begin());
    }
  }
  return result;
}

Polynomial Polynomial::substituted(AtomId id, const Polynomial &value) const {
  if (!mentions(id))
    return *this;
  const auto [quotient, remainder] = dividedBy(atom(id));
  return quotient.substituted(id, value) * value + remainder;
}

Interval Polynomial::range(llvm::function_ref<Interval(AtomId)> rangeOfAtom) const {
  if (!isValid())
    return {};
  Interval sum = Interval::point(0);
  for (const Term &term : sortedTerms) {
    Interval value = Interval::point(term.coefficient);
    for (const AtomId id : term.monomial.factors())
      value = value * rangeOfAtom(id);
    sum = sum + value;
  }
  return sum;
}

} // namespace indexlint::prover
