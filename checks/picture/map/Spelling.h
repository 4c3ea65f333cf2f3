#pragma once

#include "checks/model/print/Phrase.h"
#include "checks/model/symbolic/Launch.h"
#include "checks/prover/search/Witness.h"

#include <string>
#include <vector>

namespace indexlint::picture {

/// Writes values as formulas of threadIdx and blockIdx. A variable that is the same in all threads
/// keeps its name, a loop's counter is `iteration`, and an opaque value is `?`.
class Speller {
public:
  std::string spell(Expr value);
  /// The access's offset in its own elements, or if it has no such form, in bytes.
  std::string spellIndex(const Access &access);

  /// The variables that were named so far, as "width = 1920", as far as their values are known.
  std::vector<std::string> glossary(const prover::Witness &sizes) const;
  bool hasNamedIterations() const { return !counters.empty(); }

private:
  Phrase phrase(Expr value);
  Phrase symbol(Expr value);
  Phrase named(std::string name, Expr value);

  ExprSet counters;
  std::vector<std::pair<std::string, Expr>> names;
  /// A value is a graph, whose spelling as a tree may be vast.
  int nodesLeft = 0;
};

} // namespace indexlint::picture
