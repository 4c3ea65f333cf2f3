#pragma once

#include "checks/model/print/Phrase.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/raw_ostream.h"

namespace indexlint {

/// Spells values. Variables, unknowns and long parts each get a line of their own when they are
/// first met, so that the text stays as small as the graph. It makes no expressions, which would
/// count as work and so could change results.
class ExprPrinter {
public:
  explicit ExprPrinter(llvm::raw_ostream &out) : out(out) {}

  /// Prints the lines that the spelling refers to, so call it between lines.
  std::string operator()(Expr value);
  /// Joined by `&&`.
  std::string operator()(llvm::ArrayRef<Expr> conditions);

private:
  Phrase spell(Expr value);
  Phrase spellAfresh(Expr value);
  std::string introduce(Expr symbol);
  std::string newName(llvm::StringRef wanted);
  Phrase define(llvm::StringRef wanted, const Phrase &spelling);

  llvm::raw_ostream &out;
  llvm::DenseMap<Expr, Phrase> spellings;
  llvm::StringMap<unsigned> usesOfName;
};

} // namespace indexlint
