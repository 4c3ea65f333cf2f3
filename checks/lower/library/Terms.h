#pragma once

#include "checks/lower/formula/Formula.h"
#include "checks/lower/library/LibraryCall.h"

namespace indexlint::lower {

/// Lowers a formula's expressions for one call.
class Terms {
protected:
  struct Term {
    /// The value, or an lvalue's address.
    NodeId node;
    clang::QualType type;
    bool isLvalue = false;
    Spelled source = {};
  };

  explicit Terms(LibraryCall &call)
      : call(call), unit(call.unit), nodes(call.nodes), arguments(call.count()) {}

  Term term(const Formula &formula);
  NodeId valueOf(const Term &given);
  NodeId numberOf(const Term &given) { return nodes.cast(kInt64, valueOf(given)); }
  Term dereferenced(const Term &pointer);
  /// Notes the first mistake, and gives a term that stands in.
  Term refuse(const llvm::Twine &message);

  LibraryCall &call;
  UnitLowering &unit;
  NodeBuilder &nodes;
  std::optional<std::string> mistake;

private:
  Term number(NodeId value) { return {nodes.cast(kInt64, value), unit.context().LongLongTy}; }
  Term argument(size_t position);
  Term named(llvm::StringRef name);
  const clang::TemplateArgument *templateArgument(llvm::StringRef name) const;
  std::optional<Term> memberOf(const Term &object, llvm::StringRef name);
  Term prefix(const Formula &formula);
  Term infix(llvm::StringRef spelling, const Term &left, const Term &right);
  Term word(const Term &holder, bool isCount);
  Term verb(const Formula &formula);

  std::vector<std::optional<Term>> arguments;
};

} // namespace indexlint::lower
