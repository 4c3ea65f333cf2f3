#include "checks/picture/map/Spelling.h"

#include "checks/analyses/inspection/Wording.h"
#include "checks/model/symbolic/ExprPool.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::picture {
namespace {

constexpr int kMostNodes = 120;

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

Phrase Speller::named(std::string name, Expr value) {
  names.emplace_back(name, value);
  return {std::move(name)};
}

Phrase Speller::symbol(Expr value) {
  if (value.has(Traits::coordinates()))
    return {analyses::text("{0}.{1}", value.is(SymbolKind::ThreadIdx) ? "threadIdx" : "blockIdx",
                           kAxisNames[value.symbol().axis])};
  if (value.is(SymbolKind::Counter) && value.has(Traits::perThread())) {
    counters.insert(value);
    const size_t number = llvm::find(counters, value) - counters.begin() + 1;
    return {number == 1 ? "iteration" : analyses::text("iteration{0}", number)};
  }
  if (value.is(SymbolKind::ArgumentCount))
    return named("argc", value);
  if (value.is(SymbolKind::Opaque) || value.name().empty())
    return {"?"};
  return named(value.name().str(), value);
}

Phrase Speller::phrase(Expr value) {
  if (--nodesLeft < 0)
    return {"..."};
  if (value.is(ExprKind::Symbol))
    return symbol(value);
  // A loop's variable bears its name too, and its start, which must not.
  if (value.is(Operator::Add) && value.has(SymbolKind::Counter) &&
      value.operand(1).type() == kExact && value.operand(0).is(ExprKind::Named))
    return phrase(value.operand(0).operand(0) + value.operand(1));
  if (value.is(ExprKind::Named) && !value.has(Traits::perThread()))
    return named(value.name().str(), value);
  if (value.is(ExprKind::BlockDim) || value.is(ExprKind::GridDim))
    return named(analyses::text("{0}.{1}", value.is(ExprKind::BlockDim) ? "blockDim" : "gridDim",
                                kAxisNames[value.index()]),
                 value);
  return phraseOf(value, [&](Expr part) { return phrase(part); });
}

} // namespace indexlint::picture
