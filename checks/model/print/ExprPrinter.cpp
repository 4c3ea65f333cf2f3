#include "checks/model/print/ExprPrinter.h"

#include "checks/model/print/Names.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace indexlint {

std::string ExprPrinter::operator()(Expr value) { return spell(value).text; }

std::string ExprPrinter::operator()(llvm::ArrayRef<Expr> conditions) {
  std::optional<Phrase> all;
  for (const Expr condition : conditions)
    all = all ? phraseOf(Operator::And, *all, spell(condition)) : spell(condition);
  return all.value_or(Phrase()).text;
}

std::string ExprPrinter::newName(llvm::StringRef wanted) {
  const unsigned count = ++usesOfName[wanted];
  return count == 1 ? wanted.str() : (wanted + "#" + llvm::Twine(count)).str();
}

Phrase ExprPrinter::define(llvm::StringRef wanted, const Phrase &spelling) {
  const std::string name = newName(wanted);
  out << "  let " << name << " = " << spelling.text << '\n';
  return {name};
}

std::string ExprPrinter::introduce(Expr symbol) {
  constexpr std::array kKinds{"threadIdx", "blockIdx", "round",    "argc",  "input",
                              "parameter", "external", "property", "opaque"};
  constexpr std::array kOpacities{"not modelled",   "computed", "loaded",  "exchanged",
                                  "left by a loop", "polled",   "a status"};
  const Symbol &described = symbol.symbol();
  const std::string kind = kKinds[static_cast<size_t>(described.kind)];
  if (symbol.has(Traits::coordinates()))
    return newName(kind + "." + "xyz"[described.axis]);
  // The source's spelling of a load or a call would read as arithmetic.
  const bool isPlain =
      !described.name.empty() && llvm::isAlpha(described.name[0]) && !described.name.contains(' ');
  const std::string name = newName(isPlain ? described.name : kind);
  out << "  unknown " << name << ": " << nameOf(symbol.type()) << ", "
      << (symbol.is(SymbolKind::Opaque) ? kOpacities[static_cast<size_t>(described.opacity)] : kind)
      << '\n';
  return name;
}

Phrase ExprPrinter::spell(Expr value) {
  constexpr size_t kLongestSpelling = 80;
  if (const auto known = spellings.find(value); known != spellings.end())
    return known->second;
  Phrase spelling = spellAfresh(value);
  if (spelling.text.size() > kLongestSpelling)
    spelling = define("part", spelling);
  return spellings[value] = spelling;
}

Phrase ExprPrinter::spellAfresh(Expr value) {
  if (value.isConstant())
    return {toString(value.value())};
  if (const std::optional<double> real = value.real())
    return {llvm::formatv("{0}", *real)};
  switch (value.kind()) {
  case ExprKind::Symbol:
    return {introduce(value)};
  case ExprKind::Cast:
    return phraseOfCall(nameOf(value.type()), spell(value.operand(0)));
  case ExprKind::Named:
    // A parameter that only passes a variable on needs no line.
    return value.operand(0).name() == value.name() ? spell(value.operand(0))
                                                   : define(value.name(), spell(value.operand(0)));
  case ExprKind::Address:
    return phraseOf(Operator::Add, {"buffer" + std::to_string(value.index())},
                    spell(value.operand(0)));
  case ExprKind::Function:
    return {"function" + std::to_string(value.index())};
  case ExprKind::EveryEarlier:
    return phraseOfCall(
        "inEveryEarlierRound",
        llvm::map_to_vector(value.operands(), [&](Expr each) { return spell(each); }));
  default:
    return phraseOf(value, [&](Expr part) { return spell(part); });
  }
}

} // namespace indexlint
