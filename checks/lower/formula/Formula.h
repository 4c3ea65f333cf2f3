#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace indexlint::lower {

/// What a row of the library table says, parsed. docs/library.md describes the language.
struct RowFormula {
  enum class Kind : uint8_t {
    Number,
    Argument, ///< `$0`
    Name,
    Prefix, ///< `text` is the operator, here and in the next.
    Infix,
    Member, ///< `text` is its name.
    Index,
    Verb, ///< `text` is its name.
    Assignment,
    Return,
    If,
    Sequence,
  };

  Kind kind = Kind::Sequence;
  std::string text = {};
  int64_t number = 0;
  std::vector<RowFormula> operands = {};
};

llvm::Expected<RowFormula> parseFormula(llvm::StringRef text);

/// A condition, or `extent(pointer) >= count` or the same with `bytes`.
llvm::Expected<RowFormula> parseFact(llvm::StringRef text);

/// Whether a fact is of the second kind.
bool statesExtent(const RowFormula &fact);

} // namespace indexlint::lower
