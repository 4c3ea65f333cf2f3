#include "checks/model/print/ExprPrinter.h"

#include "checks/model/print/Names.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace indexlint {

std::string ExprPrinter::operator()(Expr value) { return withoutBrackets(spell(value)).str(); }

std::string ExprPrinter::operator()(llvm::ArrayRef<Expr> conditions) {
  if (conditions.size() == 1)
    return (*this)(conditions.front());
  std::vector<std::string> parts;
  for (const Expr condition : conditions)
    parts.push_back(spell(condition));
  return llvm::join(parts, " && ");
}

std::string ExprPrinter::newName(llvm::StringRef wanted) {
  const unsigned count = ++usesOfName[wanted];
  return count == 1 ? wanted.str() : (wanted + "#" + llvm::Twine(count)).str();
}

std::string ExprPrinter::define(llvm::StringRef wanted, const std::string &spelling) {
  const std::string name = newName(wanted);
  out << "  let " << name << " = " << withoutBrackets(spelling) << '\n';
  return name;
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

std::string ExprPrinter::spell(Expr value) {
  constexpr size_t kLongestSpelling = 80;
  if (const auto known = spellings.find(value); known != spellings.end())
    return known->second;
  std::string spelling = spellAfresh(value);
  if (spelling.size() > kLongestSpelling)
    spelling = define("part", spelling);
  return spellings[value] = spelling;
}

std::string ExprPrinter::spellAfresh(Expr value) {
  if (value.isConstant())
    return toString(value.value());
  if (const std::optional<double> real = value.real())
    return llvm::formatv("{0}", *real);
  if (value.is(ExprKind::Symbol))
    return introduce(value);
  std::vector<std::string> operands;
  for (const Expr operand : value.operands())
    operands.push_back(spell(operand));
  const auto applied = [&](const llvm::Twine &word) {
    return (word + "(" + llvm::join(llvm::map_range(operands, withoutBrackets), ", ") + ")").str();
  };
  switch (value.kind()) {
  case ExprKind::Binary:
    return spellOperation(value.op(), operands[0], operands[1]);
  case ExprKind::Not:
    return "!" + operands[0];
  case ExprKind::Cast:
    return applied(nameOf(value.type()));
  case ExprKind::Select:
    return "(" + operands[0] + " ? " + operands[1] + " : " + operands[2] + ")";
  case ExprKind::Named:
    // A parameter that only passes a variable on needs no line.
    return value.operand(0).name() == value.name() ? operands[0]
                                                   : define(value.name(), operands[0]);
  case ExprKind::BlockDim:
  case ExprKind::GridDim:
    return operands[0];
  case ExprKind::Ceil:
    return applied("ceil");
  case ExprKind::Floor:
    return applied("floor");
  case ExprKind::Address:
    return "(buffer" + std::to_string(value.index()) + " + " + operands[0] + ")";
  case ExprKind::Function:
    return "function" + std::to_string(value.index());
  case ExprKind::EveryEarlier:
    return applied("inEveryEarlierRound");
  case ExprKind::Constant:
  case ExprKind::Symbol:
    break;
  }
  return "nothing";
}

} // namespace indexlint
