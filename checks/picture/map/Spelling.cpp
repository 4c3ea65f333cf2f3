#include "checks/picture/map/Spelling.h"

#include "checks/analyses/inspection/Wording.h"
#include "checks/model/symbolic/ExprPool.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::picture {
namespace {

constexpr int kMostNodes = 120;
constexpr int kChoice = 1;
constexpr int kUnary = 12;
constexpr int kAtom = 13;

struct Sign {
  llvm::StringRef text;
  /// `kAtom` for one that is written as a call.
  int precedence;
};

Sign signOf(Operator op, bool isNegated) {
  switch (op) {
  case Operator::Add:
    return {"+", 10};
  case Operator::Subtract:
    return {"-", 10};
  case Operator::Multiply:
    return {"*", 11};
  case Operator::Divide:
    return {"/", 11};
  case Operator::Remainder:
    return {"%", 11};
  case Operator::ShiftLeft:
    return {"<<", 9};
  case Operator::ShiftRight:
    return {">>", 9};
  case Operator::Less:
    return {isNegated ? ">=" : "<", 8};
  case Operator::LessEqual:
    return {isNegated ? ">" : "<=", 8};
  case Operator::Equal:
    return {isNegated ? "!=" : "==", 7};
  case Operator::BitAnd:
    return {"&", 6};
  case Operator::BitXor:
    return {"^", 5};
  case Operator::BitOr:
    return {"|", 4};
  case Operator::And:
    return {"&&", 3};
  case Operator::Or:
    return {"||", 2};
  case Operator::FloorDivide:
    return {"floorDiv", kAtom};
  case Operator::CeilDivide:
    return {"ceilDiv", kAtom};
  case Operator::Min:
    return {"min", kAtom};
  case Operator::Max:
    return {"max", kAtom};
  case Operator::CeilLog:
    return {"ceilLog", kAtom};
  }
  llvm_unreachable("every operator has a sign");
}

bool isLiteral(Expr value, Int wanted) {
  return value.is(ExprKind::Constant) && value.isConstant(wanted);
}

/// Takes the element's width out of the evaluator's own sums and products, which are in bytes.
std::optional<Expr> inElements(Expr bytes, Int width, unsigned depth = 0) {
  if (bytes.is(Operator::Multiply) && bytes.operand(1).is(ExprKind::Constant) &&
      bytes.operand(1).value() % width == 0)
    return bytes.operand(0) * (bytes.operand(1).value() / width);
  constexpr unsigned kDeepest = 12;
  const auto part = [&](unsigned position) {
    return depth < kDeepest ? inElements(bytes.operand(position), width, depth + 1) : std::nullopt;
  };
  if (bytes.is(Operator::Add) || bytes.is(Operator::Subtract)) {
    if (const auto a = part(0), b = part(1); a && b)
      return bytes.pool().binary(bytes.op(), kExact, *a, *b);
  } else if (bytes.is(Operator::Multiply)) {
    if (const auto step = part(1))
      return bytes.operand(0) * *step;
  } else if (bytes.is(ExprKind::Select)) {
    if (const auto a = part(1), b = part(2); a && b)
      return bytes.pool().select(bytes.operand(0), *a, *b);
  }
  if (bytes.isConstant() && bytes.value() % width == 0)
    return constantBeside(bytes, bytes.value() / width);
  return std::nullopt;
}

} // namespace

std::string Speller::spell(Expr value) {
  nodesLeft = kMostNodes;
  return phrase(value).text;
}

std::string Speller::spellIndex(const Access &access) {
  if (const std::optional<Expr> index = inElements(access.offset, access.width))
    return spell(*index);
  return access.width == 1 ? spell(access.offset)
                           : analyses::text("({0}) / {1}", spell(access.offset), access.width);
}

std::vector<std::string> Speller::glossary(const prover::Witness &sizes) const {
  std::vector<std::string> entries;
  for (const auto &[name, value] : names) {
    const std::optional<Int> known = sizes.valueOf(value);
    if (std::string entry = analyses::text("{0} = {1}", name, known.value_or(0));
        known && !llvm::is_contained(entries, entry))
      entries.push_back(std::move(entry));
  }
  return entries;
}

Speller::Phrase Speller::named(std::string name, Expr value) {
  names.emplace_back(name, value);
  return {std::move(name), kAtom};
}

Speller::Phrase Speller::symbol(Expr value) {
  if (value.has(Traits::coordinates()))
    return {analyses::text("{0}.{1}", value.is(SymbolKind::ThreadIdx) ? "threadIdx" : "blockIdx",
                           kAxisNames[value.symbol().axis]),
            kAtom};
  if (value.is(SymbolKind::Counter) && value.has(Traits::perThread())) {
    counters.insert(value);
    const size_t number = llvm::find(counters, value) - counters.begin() + 1;
    return {number == 1 ? "iteration" : analyses::text("iteration{0}", number), kAtom};
  }
  if (value.is(SymbolKind::ArgumentCount))
    return named("argc", value);
  if (value.is(SymbolKind::Opaque) || value.name().empty())
    return {"?", kAtom};
  return named(value.name().str(), value);
}

Speller::Phrase Speller::binary(Expr value, bool isNegated) {
  const Expr a = value.operand(0);
  const Expr b = value.operand(1);
  const bool adds = value.is(Operator::Add);
  if (adds || value.is(Operator::Multiply)) {
    const Int neutral = adds ? 0 : 1;
    if (isLiteral(a, neutral) || isLiteral(b, neutral))
      return phrase(isLiteral(a, neutral) ? b : a);
  }
  // The model turns `at >= count` round; what varies most reads best on the left.
  const auto variety = [](Expr side) {
    return std::pair(side.has(Traits::varying()), !side.is(ExprKind::Constant));
  };
  if (variety(a) < variety(b) && (value.is(Operator::Less) || value.is(Operator::LessEqual)))
    return binary(value.is(Operator::Less) ? b <= a : b < a, !isNegated);
  const Sign sign = signOf(value.op(), isNegated);
  const Phrase left = phrase(a);
  Phrase right = phrase(b);
  if (sign.precedence == kAtom)
    return {analyses::text("{0}({1}, {2})", sign.text, left.text, right.text), kAtom};
  // A loop's variable that starts at 0 is just its steps.
  if (adds && left.text == "0")
    return right;
  const bool associates = adds || value.is(Operator::And) || value.is(Operator::Or);
  return {analyses::text("{0} {1} {2}", left.within(sign.precedence), sign.text,
                         right.within(sign.precedence + (associates ? 0 : 1))),
          sign.precedence};
}

Speller::Phrase Speller::phrase(Expr value) {
  if (--nodesLeft < 0)
    return {"...", kAtom};
  switch (value.kind()) {
  case ExprKind::Symbol:
    return symbol(value);
  case ExprKind::Binary:
    // A loop's variable bears its name too, and its start, which must not.
    if (value.is(Operator::Add) && value.has(SymbolKind::Counter) &&
        value.operand(1).type() == kExact && value.operand(0).is(ExprKind::Named))
      return phrase(value.operand(0).operand(0) + value.operand(1));
    return binary(value, false);
  case ExprKind::Not:
    if (const Expr test = value.operand(0).unnamed();
        test.is(ExprKind::Binary) && isComparison(test.op()))
      return binary(test, true);
    return {"!" + phrase(value.operand(0)).within(kUnary), kUnary};
  case ExprKind::Cast:
    return phrase(value.operand(0));
  case ExprKind::Select: {
    const Phrase test = phrase(value.operand(0));
    const Phrase whenTrue = phrase(value.operand(1));
    const Phrase whenFalse = phrase(value.operand(2));
    return {analyses::text("{0} ? {1} : {2}", test.within(kChoice + 1),
                           whenTrue.within(kChoice + 1), whenFalse.text),
            kChoice};
  }
  case ExprKind::Named:
    return value.has(Traits::perThread()) ? phrase(value.operand(0))
                                          : named(value.name().str(), value);
  case ExprKind::BlockDim:
  case ExprKind::GridDim:
    return named(analyses::text("{0}.{1}", value.is(ExprKind::BlockDim) ? "blockDim" : "gridDim",
                                kAxisNames[value.index()]),
                 value);
  default:
    return {value.isConstant() ? toString(value.value()) : "?", kAtom};
  }
}

} // namespace indexlint::picture
