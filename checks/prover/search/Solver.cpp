#include "checks/prover/search/Solver.h"

#include <z3++.h>

#include <map>

namespace indexlint::prover {
namespace {

constexpr unsigned kWorkPerQuery = 150'000;
constexpr unsigned kQueriesPerFile = 400;
constexpr unsigned kFailuresPerFile = 12;
constexpr size_t kMostAtoms = 80;

class Encoder {
public:
  Encoder(z3::context &context, const NormalForm &form, const Assignment &fixed)
      : context(context), form(form), fixed(fixed), ranges(context) {}

  z3::expr encode(FormulaId id) {
    if (const auto known = formulas.find(id); known != formulas.end())
      return known->second;
    return formulas.emplace(id, build(form[id])).first->second;
  }

  const z3::expr_vector &rangeConstraints() const { return ranges; }
  size_t atomCount() const { return atoms.size(); }

  Assignment read(const z3::model &model) const {
    Assignment values = fixed;
    for (const auto &[id, term] : atoms) {
      int64_t value = 0;
      if (const std::optional<Expr> symbol = form.atom(id).source;
          symbol && symbol->is(ExprKind::Symbol) && model.eval(term, true).is_numeral_i64(value))
        values[*symbol] = value;
    }
    return values;
  }

private:
  z3::expr number(Int value) { return context.int_val(toString(value).c_str()); }

  z3::expr build(const Formula &formula) {
    z3::expr_vector parts(context);
    for (const FormulaId part : formula.parts)
      parts.push_back(encode(part));
    if (!formula.value.isValid())
      return context.bool_val(true);
    switch (formula.kind) {
    case Formula::Kind::All:
      return z3::mk_and(parts);
    case Formula::Kind::Any:
      return z3::mk_or(parts);
    case Formula::Kind::NonNegative:
      return encode(formula.value) >= 0;
    case Formula::Kind::Zero:
      return encode(formula.value) == 0;
    case Formula::Kind::NonZero:
      return encode(formula.value) != 0;
    }
    return context.bool_val(true);
  }

  z3::expr encode(const Polynomial &value) {
    z3::expr sum = number(0);
    for (const Term &term : value.terms()) {
      z3::expr product = number(term.coefficient);
      for (const AtomId id : term.monomial.factors())
        product = product * encodeAtom(id);
      sum = sum + product;
    }
    return sum.simplify();
  }

  z3::expr encodeAtom(AtomId id) {
    if (const auto known = atoms.find(id); known != atoms.end())
      return known->second;
    return atoms.emplace(id, build(id, form.atom(id))).first->second;
  }

  z3::expr build(AtomId id, const Atom &atom) {
    switch (atom.kind) {
    case Atom::Kind::Quotient:
      return encode(atom.first) / encode(atom.second);
    case Atom::Kind::Remainder:
      return z3::mod(encode(atom.first), encode(atom.second));
    case Atom::Kind::Choice:
      return z3::ite(encode(atom.condition), encode(atom.first), encode(atom.second));
    case Atom::Kind::Wrap:
      return z3::mod(encode(atom.first - atom.range.lo), encode(atom.second)) +
             number(atom.range.lo);
    case Atom::Kind::Symbol:
    case Atom::Kind::Unknown:
      break;
    }
    if (const auto value = atom.source ? fixed.find(*atom.source) : fixed.end();
        value != fixed.end())
      return number(value->second);
    const z3::expr variable = context.constant(context.int_symbol(id), context.int_sort());
    if (atom.range.lo > -kInfinity)
      ranges.push_back(variable >= number(atom.range.lo));
    if (atom.range.hi < kInfinity)
      ranges.push_back(variable <= number(atom.range.hi));
    return variable;
  }

  z3::context &context;
  const NormalForm &form;
  const Assignment &fixed;
  z3::expr_vector ranges;
  std::map<AtomId, z3::expr> atoms;
  std::map<FormulaId, z3::expr> formulas;
};

} // namespace

struct Solver::Context {
  z3::context z3;
};

Solver::Solver() = default;
Solver::~Solver() = default;

Solver::Result Solver::solve(const NormalForm &form, llvm::ArrayRef<FormulaId> formulas,
                             const Assignment &fixed) {
  if (++queries > kQueriesPerFile || failures >= kFailuresPerFile)
    return {};
  if (!context)
    context = std::make_unique<Context>();
  try {
    Encoder encoder(context->z3, form, fixed);
    z3::solver solver(context->z3, z3::solver::simple());
    solver.set("rlimit", kWorkPerQuery);
    // The newer arithmetic solver can run on for minutes without counting its work.
    solver.set("arith.solver", 2U);
    for (const FormulaId formula : formulas)
      solver.add(encoder.encode(formula));
    if (encoder.atomCount() > kMostAtoms)
      return {};
    solver.add(z3::mk_and(encoder.rangeConstraints()));
    const z3::check_result verdict = solver.check();
    failures += verdict == z3::unknown ? 1 : 0;
    if (verdict == z3::sat)
      return {false, encoder.read(solver.get_model())};
    return {verdict == z3::unsat, std::nullopt};
  } catch (const z3::exception &) {
    ++failures;
    return {};
  }
}

} // namespace indexlint::prover
