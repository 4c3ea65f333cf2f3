#include "checks/analyses/bounds/SpellSize.h"

#include "checks/analyses/bounds/Reaches.h"
#include "checks/model/print/Names.h"
#include "checks/model/symbolic/ExprPool.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace indexlint::analyses {
namespace {

using prover::Atom;
using prover::Polynomial;

constexpr unsigned kDeepest = 6;
/// Stands for a part that has no name. No source spells it.
constexpr const char *kNameless = "\a";

std::string spellSource(Expr value, unsigned depth) {
  value = value.core();
  if (value.isConstant())
    return toString(value.value());
  if (value.is(ExprKind::Symbol) || depth == 0)
    return value.name().empty() ? kNameless : value.name().str();
  const auto part = [&](unsigned position) {
    return spellSource(value.operand(position), depth - 1);
  };
  if (value.is(ExprKind::Binary))
    return spellOperation(value.op(), part(0), part(1));
  if (value.is(ExprKind::Select))
    return "(" + withoutBrackets(part(0)).str() + " ? " + part(1) + " : " + part(2) + ")";
  return value.is(ExprKind::Not) ? "!" + part(0) : part(0);
}

class Speller {
public:
  explicit Speller(const prover::NormalForm &form) : form(form) {}

  std::string sum(const Polynomial &value, unsigned depth) const {
    if (!value.isValid() || depth == 0)
      return kNameless;
    auto terms = llvm::to_vector(value.terms());
    std::ranges::stable_partition(terms,
                                  [](const prover::Term &term) { return term.coefficient > 0; });
    std::string text;
    for (const prover::Term &term : terms) {
      if (!text.empty())
        text += term.coefficient < 0 ? " - " : " + ";
      else if (term.coefficient < 0)
        text = "-";
      text += product(term, depth);
    }
    return text.empty() ? "0" : text;
  }

private:
  std::string product(const prover::Term &term, unsigned depth) const {
    // In the order of the parameters.
    auto atoms = llvm::to_vector(term.monomial.factors());
    std::ranges::sort(atoms, {}, [&](prover::AtomId id) {
      return form.atom(id).source ? form.atom(id).source->id() : UINT32_MAX;
    });
    const bool hasCoefficient = absolute(term.coefficient) != 1 || atoms.empty();
    std::vector<std::string> factors;
    if (hasCoefficient)
      factors.push_back(toString(absolute(term.coefficient)));
    for (const prover::AtomId id : atoms)
      factors.push_back(factor(form.atom(id), depth - 1, hasCoefficient || atoms.size() > 1));
    return llvm::join(factors, " * ");
  }

  std::string operand(const Polynomial &value, unsigned depth) const {
    const std::string text = sum(value, depth);
    return value.isConstant() ||
                   (value.asAtom() && form.atom(*value.asAtom()).kind == Atom::Kind::Symbol)
               ? text
               : "(" + text + ")";
  }

  static bool isExtreme(const Atom &atom, Operator extreme) {
    return atom.kind == Atom::Kind::Choice && atom.source && atom.source->is(extreme);
  }

  /// The largest of several values is one list, which names each of them once.
  void addCandidates(const Atom &atom, Operator extreme, unsigned depth,
                     std::vector<std::string> &candidates) const {
    for (const Polynomial *side : {&atom.first, &atom.second}) {
      if (const auto inner = side->asAtom(); inner && isExtreme(form.atom(*inner), extreme))
        addCandidates(form.atom(*inner), extreme, depth, candidates);
      else if (std::string text = sum(*side, depth); !llvm::is_contained(candidates, text))
        candidates.push_back(std::move(text));
    }
  }

  std::string factor(const Atom &atom, unsigned depth, bool isInProduct) const {
    if (atom.kind == Atom::Kind::Wrap)
      return operand(atom.first, depth);
    if (atom.kind == Atom::Kind::Quotient || atom.kind == Atom::Kind::Remainder) {
      const std::string text = operand(atom.first, depth) +
                               (atom.kind == Atom::Kind::Quotient ? " / " : " % ") +
                               operand(atom.second, depth);
      return isInProduct ? "(" + text + ")" : text;
    }
    for (const Operator extreme : {Operator::Min, Operator::Max}) {
      if (!isExtreme(atom, extreme))
        continue;
      std::vector<std::string> candidates;
      addCandidates(atom, extreme, depth, candidates);
      return (extreme == Operator::Min ? "min(" : "max(") + llvm::join(candidates, ", ") + ")";
    }
    return atom.source ? spellSource(*atom.source, depth) : kNameless;
  }

  const prover::NormalForm &form;
};

/// Replaces each innermost variable that `isInSight`, and that holds an unknown which is not, by an
/// unknown of that name.
Rewriter hidingBehindVariables(std::function<bool(Expr)> isInSight) {
  return Rewriter([isInSight = std::move(isInSight)](Expr node) -> std::optional<Expr> {
    const auto isPlain = [&](Expr value) { return llvm::all_of(symbolsOf(value), isInSight); };
    if (node.is(ExprKind::Symbol) || node.isConstant() || isPlain(node))
      return node;
    if (!node.is(ExprKind::Named) || node.has(Traits::varying()) || !isInSight(node))
      return std::nullopt;
    bool needsThisName = false;
    walk(node.operand(0), [&](Expr inner) {
      needsThisName |= inner.is(ExprKind::Symbol) && !isInSight(inner);
      return !inner.is(ExprKind::Symbol) && !(inner.is(ExprKind::Named) && isInSight(inner));
    });
    if (!needsThisName)
      return std::nullopt;
    return node.pool().symbol({SymbolKind::Parameter, node.name(), node.range()}, node.type(), {},
                              node.place());
  });
}

} // namespace

std::optional<std::string> spellSize(const prover::NormalForm &form, const Polynomial &value) {
  std::string spelled = Speller(form).sum(value, kDeepest);
  return spelled.find(kNameless) == std::string::npos ? std::optional(std::move(spelled))
                                                      : std::nullopt;
}

Rewriter namingByVariables() {
  return hidingBehindVariables([](Expr node) { return !node.name().empty(); });
}

std::optional<std::string> spellInLauncher(const Launch &launch, Expr value) {
  const auto isInSight = [&](Expr node) {
    const SourceRange place = node.place();
    return !node.name().empty() && launch.launcher != nullptr && place.file == launch.range.file &&
           launch.launcher->range.line <= place.line && place.line <= launch.range.line;
  };
  const Expr visible = hidingBehindVariables(isInSight)(value);
  // A variable that was assigned twice cannot stand for both values.
  llvm::StringSet<> names;
  if (!llvm::all_of(symbolsOf(visible), [&](Expr unknown) {
        return isInSight(unknown) && names.insert(unknown.name()).second;
      }))
    return std::nullopt;
  Reaches sizes(launch, INT32_MAX);
  return spellSize(sizes.form, sizes.form.polynomial(visible));
}

} // namespace indexlint::analyses
