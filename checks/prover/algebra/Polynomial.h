#pragma once

#include "checks/model/program/Interval.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <array>
#include <compare>
#include <cstdint>
#include <optional>

namespace indexlint::prover {

/// A variable of a polynomial, from 1.
using AtomId = uint16_t;

/// A product of atoms in descending order, padded with zeros.
struct Monomial {
  std::array<AtomId, 8> slots{};

  llvm::ArrayRef<AtomId> factors() const;
  auto operator<=>(const Monomial &) const = default;
};

struct Term {
  Monomial monomial;
  Int coefficient = 0;

  auto operator<=>(const Term &) const = default;
};

struct Division;

/// A polynomial with integer coefficients, in a unique form. One whose degree, length or
/// coefficients outgrow their limits becomes invalid, as does all that is computed from it.
class Polynomial {
public:
  Polynomial() = default;
  static Polynomial constant(Int value);
  static Polynomial atom(AtomId id);

  bool isValid() const { return !hasOverflowed; }
  bool isZero() const { return isValid() && sortedTerms.empty(); }
  bool isConstant() const;
  bool isLinear() const;
  /// The atom, if the polynomial is exactly one.
  std::optional<AtomId> asAtom() const;
  Int constantTerm() const;
  /// The greatest common divisor of the coefficients.
  Int content() const;
  /// Highest first, so the constant comes last.
  llvm::ArrayRef<Term> terms() const { return sortedTerms; }
  llvm::SmallVector<AtomId> atoms() const;
  bool mentions(AtomId id) const;

  /// `*this == divisor * quotient + remainder`, where no term of the remainder can be divided.
  Division dividedBy(const Polynomial &divisor) const;
  Polynomial substituted(AtomId id, const Polynomial &value) const;
  Interval range(llvm::function_ref<Interval(AtomId)> rangeOfAtom) const;

  friend Polynomial operator+(const Polynomial &a, const Polynomial &b);
  friend Polynomial operator*(const Polynomial &a, const Polynomial &b);
  friend Polynomial operator*(const Polynomial &a, Int factor);
  bool operator==(const Polynomial &) const = default;
  bool operator<(const Polynomial &other) const { return sortedTerms < other.sortedTerms; }

private:
  static Polynomial invalid();
  Polynomial times(const Term &factor) const;

  llvm::SmallVector<Term, 3> sortedTerms;
  bool hasOverflowed = false;
};

struct Division {
  Polynomial quotient;
  Polynomial remainder;
};

inline Polynomial operator-(const Polynomial &a) { return a * -1; }
inline Polynomial operator-(const Polynomial &a, const Polynomial &b) { return a + -b; }
inline Polynomial operator+(const Polynomial &a, Int b) { return a + Polynomial::constant(b); }
inline Polynomial operator-(const Polynomial &a, Int b) { return a + Polynomial::constant(-b); }

} // namespace indexlint::prover
