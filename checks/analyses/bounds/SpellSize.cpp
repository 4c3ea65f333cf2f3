#include "checks/analyses/bounds/SpellSize.h"

#include "checks/analyses/bounds/Reaches.h"
#include "checks/model/print/Phrase.h"
#include "checks/model/symbolic/ExprPool.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"

namespace indexlint::analyses {
namespace {

using prover::Atom;
using prover::Polynomial;

constexpr unsigned kDeepest = 6;
/// Stands for a part that has no name. No source spells it.
constexpr const char *kNameless = "\a";

Phrase phraseOfSource(Expr value, unsigned depth) {
  value = value.core();
  if (value.isConstant())
    return {toString(value.value())};
  if (value.is(ExprKind::Symbol) || depth == 0)
    return {value.name().empty() ? kNameless : value.name().str()};
  return phraseOf(value, [&](Expr part) { return phraseOfSource(part, depth - 1); });
}

class PolynomialPhrases {
public:
  explicit PolynomialPhrases(const prover::NormalForm &form) : form(form) {}

  Phrase sum(const Polynomial &value, unsigned depth) const {
    if (!value.isValid() || depth == 0)
      return {kNameless};
    auto terms = llvm::to_vector(value.terms());
    std::ranges::stable_partition(terms,
                                  [](const prover::Term &term) { return term.coefficient > 0; });
    std::optional<Phrase> all;
    for (const prover::Term &term : terms) {
      Phrase next = product(term, depth);
      if (all)
        next = phraseOf(term.coefficient < 0 ? Operator::Subtract : Operator::Add, *all, next);
      else if (term.coefficient < 0)
        next.text.insert(0, "-");
      all = std::move(next);
    }
    return all.value_or(Phrase{"0"});
  }

private:
  Phrase product(const prover::Term &term, unsigned depth) const {
    // In the order of the parameters.
    auto atoms = llvm::to_vector(term.monomial.factors());
    std::ranges::sort(atoms, {}, [&](prover::AtomId id) {
      return form.atom(id).source ? form.atom(id).source->id() : UINT32_MAX;
    });
    const Phrase coefficient{toString(absolute(term.coefficient))};
    std::optional<Phrase> all;
    if (absolute(term.coefficient) != 1)
      all = coefficient;
    for (const prover::AtomId id : atoms) {
      Phrase next = factor(form.atom(id), depth - 1);
      // `a / b * c` is easily misread.
      if (!all && atoms.size() > 1)
        next = {next.within(Phrase::kTightest)};
      all = all ? phraseOf(Operator::Multiply, *all, next) : next;
    }
    return all.value_or(coefficient);
  }

  static bool isExtreme(const Atom &atom, Operator extreme) {
    return atom.kind == Atom::Kind::Choice && atom.source && atom.source->is(extreme);
  }

  /// The largest of several values is one list, which names each of them once.
  void addCandidates(const Atom &atom, Operator extreme, unsigned depth,
                     std::vector<Phrase> &candidates) const {
    for (const Polynomial *side : {&atom.first, &atom.second}) {
      if (const auto inner = side->asAtom(); inner && isExtreme(form.atom(*inner), extreme))
        addCandidates(form.atom(*inner), extreme, depth, candidates);
      else if (Phrase next = sum(*side, depth);
               std::ranges::count(candidates, next.text, &Phrase::text) == 0)
        candidates.push_back(std::move(next));
    }
  }

  Phrase factor(const Atom &atom, unsigned depth) const {
    if (atom.kind == Atom::Kind::Wrap)
      return sum(atom.first, depth);
    if (atom.kind == Atom::Kind::Quotient || atom.kind == Atom::Kind::Remainder)
      return phraseOf(atom.kind == Atom::Kind::Quotient ? Operator::Divide : Operator::Remainder,
                      {sum(atom.first, depth).within(Phrase::kTightest)}, sum(atom.second, depth));
    for (const Operator extreme : {Operator::Min, Operator::Max}) {
      if (!isExtreme(atom, extreme))
        continue;
      std::vector<Phrase> candidates;
      addCandidates(atom, extreme, depth, candidates);
      return phraseOfCall(extreme == Operator::Min ? "min" : "max", candidates);
    }
    return atom.source ? phraseOfSource(*atom.source, depth) : Phrase{kNameless};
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
  std::string spelled = PolynomialPhrases(form).sum(value, kDeepest).text;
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
