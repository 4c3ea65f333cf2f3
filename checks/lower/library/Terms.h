#pragma once

#include "checks/lower/formula/Formula.h"
#include "checks/lower/library/LibraryCall.h"

namespace indexlint::lower {

/// For the arithmetic and bitwise operators of C++.
std::optional<Operator> operatorNamed(llvm::StringRef symbol);

/// Lowers a formula's expressions for one function or object.
class Terms {
public:
  virtual ~Terms() = default;

protected:
  struct Term {
    /// The value, or an lvalue's address.
    NodeId node;
    clang::QualType type;
    bool isLvalue = false;
    Spelled source = {};
  };

  /// The names are those of the function, if there is one.
  Terms(FunctionLowering &lowering, const clang::FunctionDecl *function)
      : lowering(lowering), unit(lowering.unit), nodes(lowering.nodes), function(function) {}

  virtual Term argument(size_t position) = 0;
  /// A pointer to what `this` means.
  virtual std::optional<Term> object() = 0;
  virtual Spelled here() = 0;

  virtual Term term(const RowFormula &formula);
  NodeId valueOf(const Term &given);
  NodeId numberOf(const Term &given) { return nodes.cast(kInt64, valueOf(given)); }
  Term dereferenced(const Term &pointer);
  /// Notes the first mistake, and gives a term that stands in.
  Term refuse(const llvm::Twine &message);

  FunctionLowering &lowering;
  UnitLowering &unit;
  NodeBuilder &nodes;
  std::optional<std::string> mistake;

private:
  Term number(NodeId value) { return {nodes.cast(kInt64, value), unit.context().LongLongTy}; }
  Term named(llvm::StringRef name);
  const clang::TemplateArgument *templateArgument(llvm::StringRef name) const;
  std::optional<Term> memberOf(const Term &holder, llvm::StringRef name);
  Term prefix(const RowFormula &formula);
  Term infix(llvm::StringRef spelling, const Term &left, const Term &right);
  Term word(const Term &holder, bool isCount);
  Term verb(const RowFormula &formula);

  const clang::FunctionDecl *function;
};

} // namespace indexlint::lower
