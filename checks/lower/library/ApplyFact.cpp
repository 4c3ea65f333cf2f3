#include "checks/lower/library/ApplyFact.h"

#include "checks/lower/library/Terms.h"

namespace indexlint::lower {
namespace {

using Kind = RowFormula::Kind;

/// Such as "shape.sides[1]".
std::string pathOf(const RowFormula &place) {
  if (place.kind == Kind::Member)
    return pathOf(place.operands[0]) + "." + place.text;
  if (place.kind == Kind::Index)
    return pathOf(place.operands[0]) + "[" + pathOf(place.operands[1]) + "]";
  return place.text;
}

class FactTerms : Terms {
public:
  FactTerms(FunctionLowering &lowering, const FactSubject &subject)
      : Terms(lowering, subject.function), subject(subject) {}

  llvm::Expected<NodeId> apply(const RowFormula &fact, const std::string &origin) {
    const bool isExtent = statesExtent(fact);
    const Steps operands =
        isExtent ? extentIn(fact) : Steps{nodes.cast(kBool, valueOf(term(fact)))};
    if (mistake)
      return llvm::createStringError(*mistake);
    return nodes.detailed(isExtent ? Assumption::Extent : Assumption::Condition,
                          nodes.make(Op::Assume, kVoid, operands, 0, {{}, origin}));
  }

private:
  Steps extentIn(const RowFormula &fact) {
    const RowFormula &measure = fact.operands[0];
    const Term first = dereferenced(term(measure.operands[0]));
    const uint64_t stride = measure.text == "bytes" ? 1 : unit.sizeOf(first.type).value_or(1);
    return {first.node, nodes.binary(Operator::Multiply, numberOf(term(fact.operands[1])),
                                     nodes.constant(static_cast<int64_t>(stride)))};
  }

  // An unknown is called by the spelling of its first read, which this may be.
  Term term(const RowFormula &formula) override {
    Term made = Terms::term(formula);
    if (made.isLvalue)
      made.source.text = pathOf(formula);
    return made;
  }

  Term argument(size_t position) override {
    if (position >= subject.parameters.size())
      return refuse("it has no parameter $" + llvm::Twine(position));
    return {subject.parameters[position],
            subject.function->getParamDecl(position)->getType().getNonReferenceType(), true};
  }

  std::optional<Term> object() override {
    if (!subject.object)
      return std::nullopt;
    return Term{*subject.object, unit.context().getPointerType(subject.objectType)};
  }

  Spelled here() override { return {}; }

  const FactSubject &subject;
};

} // namespace

llvm::Expected<NodeId> applyFact(FunctionLowering &lowering, const FactSubject &subject,
                                 const frontend::LibraryRow &row) {
  llvm::Expected<RowFormula> fact = parseFact(row.does);
  return fact ? FactTerms(lowering, subject).apply(*fact, row.origin) : fact.takeError();
}

} // namespace indexlint::lower
