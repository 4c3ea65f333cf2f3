#include "checks/prover/algebra/Algebra.h"

#include "checks/prover/algebra/System.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

#include <algorithm>

namespace indexlint::prover {
namespace {

using Kind = Formula::Kind;

constexpr unsigned kDeepestLook = 3;
constexpr unsigned kMostSplits = 14;

/// One combination of the formulas' alternatives, with the choices that are still open.
class Case {
public:
  Case(const NormalForm &form, Effort &effort) : form(form), effort(effort), system(form, effort) {}

  void assume(FormulaId id) {
    if (!assumed.insert(id).second)
      return;
    const Formula &formula = form[id];
    switch (formula.kind) {
    case Kind::All:
      for (const FormulaId part : formula.parts)
        assume(part);
      return;
    case Kind::Any:
      addChoice(id, formula.parts);
      return;
    case Kind::NonZero:
      addChoice(id, id);
      return;
    case Kind::NonNegative:
    case Kind::Zero:
      system.require(formula.value, {0, formula.kind == Kind::Zero ? 0 : kInfinity});
      define(formula.value);
    }
  }

  bool isContradictory(unsigned splitsLeft) {
    if (!propagate() || System(system).isContradictory())
      return true;
    if (open.empty() || splitsLeft == 0 || effort.isSpent())
      return false;
    // Wraps hide the polynomials that every other argument needs, and seldom really happen.
    auto *chosen = llvm::find_if(open, [&](FormulaId id) { return wraps.contains(id); });
    if (chosen == open.end())
      chosen = open.begin();
    const FormulaId choice = *chosen;
    open.erase(chosen);
    if (form[choice].kind == Kind::NonZero) {
      return llvm::all_of(std::array{Interval{1, kInfinity}, Interval{-kInfinity, -1}},
                          [&](Interval side) {
                            Case branch = *this;
                            branch.system.require(form[choice].value, side);
                            return branch.isContradictory(splitsLeft - 1);
                          });
    }
    return llvm::all_of(form[choice].parts, [&](FormulaId part) {
      if (truthOf(part, kDeepestLook).isFalse())
        return true;
      Case branch = *this;
      const auto older = static_cast<ptrdiff_t>(branch.open.size());
      branch.assume(part);
      std::ranges::rotate(branch.open, branch.open.begin() + older);
      return branch.isContradictory(splitsLeft - 1);
    });
  }

private:
  void define(const Polynomial &value) {
    for (const AtomId id : value.atoms()) {
      const Atom &atom = form.atom(id);
      if (atom.kind == Atom::Kind::Wrap)
        wraps.insert(atom.definition);
      assume(atom.definition);
    }
  }

  void addChoice(FormulaId id, llvm::ArrayRef<FormulaId> alternatives) {
    open.push_back(id);
    if (!llvm::all_of(alternatives,
                      [&](FormulaId part) { return form[part].kind == Kind::NonZero; }))
      return;
    std::vector<Polynomial> values;
    for (const FormulaId part : alternatives)
      values.push_back(form[part].value);
    system.requireSomeNonZero(values);
    // Only one of several may have been evaluated, and a division's definition implies its divisor.
    if (values.size() == 1)
      define(values.front());
  }

  Interval truthOf(FormulaId id, unsigned depth) const {
    const Formula &formula = form[id];
    if (formula.kind == Kind::All || formula.kind == Kind::Any) {
      const bool isAll = formula.kind == Kind::All;
      if (depth == 0)
        return Interval::boolean();
      Interval truth = Interval::point(isAll ? 1 : 0);
      for (const FormulaId part : formula.parts)
        truth = applyExactly(isAll ? Operator::And : Operator::Or, truth, truthOf(part, depth - 1));
      return truth;
    }
    --effort.left;
    const Interval truth =
        applyExactly(formula.kind == Kind::NonNegative ? Operator::LessEqual : Operator::Equal,
                     Interval::point(0), system.rangeOf(formula.value));
    return formula.kind == Kind::NonZero ? Interval::point(1) - truth : truth;
  }

  /// Whether the choice is settled: it holds already, or only one way is left to make it hold.
  bool settle(FormulaId id) {
    const Formula &choice = form[id];
    if (choice.kind == Kind::NonZero) {
      const Interval range = system.rangeOf(choice.value);
      if (range.lo != 0 && range.hi != 0)
        return range.isTrue();
      system.require(choice.value,
                     range.lo == 0 ? Interval{1, kInfinity} : Interval{-kInfinity, -1});
      return true;
    }
    llvm::SmallVector<FormulaId> possible;
    for (const FormulaId part : choice.parts) {
      const Interval truth = truthOf(part, kDeepestLook);
      if (truth.isTrue())
        return true;
      if (!truth.isFalse())
        possible.push_back(part);
    }
    if (possible.empty())
      system.require({}, Interval::point(1));
    if (possible.size() == 1)
      assume(possible.front());
    return possible.size() <= 1;
  }

  /// False on a contradiction.
  bool propagate() {
    for (bool isProgressing = true; isProgressing && !effort.isSpent();) {
      isProgressing = false;
      for (size_t at = 0; at < open.size() && !system.isEvidentlyEmpty();) {
        if (settle(open[at])) {
          open.erase(open.begin() + static_cast<ptrdiff_t>(at));
          isProgressing = true;
        } else {
          ++at;
        }
      }
    }
    return !system.isEvidentlyEmpty();
  }

  const NormalForm &form;
  Effort &effort;
  System system;
  llvm::SmallVector<FormulaId> open;
  llvm::DenseSet<FormulaId> assumed;
  llvm::DenseSet<FormulaId> wraps;
};

} // namespace

bool provesContradictory(const NormalForm &form, llvm::ArrayRef<FormulaId> formulas,
                         Effort &effort) {
  Case all(form, effort);
  for (const FormulaId formula : formulas)
    all.assume(formula);
  return all.isContradictory(kMostSplits);
}

} // namespace indexlint::prover
