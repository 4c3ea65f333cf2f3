#include "checks/lower/UsedFiles.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/DenseSet.h"

#include <set>

namespace indexlint::lower {

class UsedFiles::Visitor final : public clang::ConstDynamicRecursiveASTVisitor {
public:
  explicit Visitor(UsedFiles &owner)
      : owner(owner), sources(owner.unit.context().getSourceManager()) {}

  void addPlace(clang::SourceLocation place) {
    const clang::FileID id = sources.getFileID(place);
    if (place.isInvalid() || !seen.insert(id).second)
      return;
    if (place.isMacroID()) {
      addPlace(sources.getImmediateSpellingLoc(place));
      addPlace(sources.getImmediateExpansionRange(place).getBegin());
    } else if (!sources.isInSystemHeader(place) && sources.getFileEntryRefForID(id)) {
      files.insert(owner.unit.fileIndex(id));
    }
  }

  bool VisitStmt(const clang::Stmt *statement) override {
    // The others begin with a part of theirs, and asking where takes a walk down to it.
    if (const auto *operation = llvm::dyn_cast<clang::BinaryOperator>(statement))
      addPlace(operation->getOperatorLoc());
    else if (statement->children().empty() || !llvm::isa<clang::Expr>(statement))
      addPlace(statement->getBeginLoc());
    return true;
  }
  bool VisitDeclRefExpr(const clang::DeclRefExpr *name) override { return use(name->getDecl()); }
  bool VisitMemberExpr(const clang::MemberExpr *name) override {
    return use(name->getMemberDecl());
  }
  bool VisitTypeLoc(clang::TypeLoc type) override {
    addPlace(type.getLocalSourceRange().getBegin());
    if (const auto alias = type.getAs<clang::TypedefTypeLoc>())
      return use(alias.getDecl());
    if (const auto tag = type.getAs<clang::TagTypeLoc>())
      addPlace(tag.getDecl()->getLocation());
    return true;
  }

  std::set<uint32_t> files;

private:
  /// A constant expression may have folded a function's call away.
  bool use(const clang::Decl *named) {
    const auto *function = llvm::dyn_cast<clang::FunctionDecl>(named);
    if (named->getParentFunctionOrMethod() == nullptr &&
        (function == nullptr || function->isConstexpr())) {
      const std::vector<uint32_t> own = owner.of(*named);
      files.insert(own.begin(), own.end());
    }
    return true;
  }

  UsedFiles &owner;
  const clang::SourceManager &sources;
  llvm::DenseSet<clang::FileID> seen;
};

std::vector<uint32_t> UsedFiles::of(const clang::Decl &declaration) {
  if (unit.isLibrary(declaration))
    return {};
  if (const auto [entry, isNew] = known.try_emplace(&declaration); !isNew)
    return entry->second;
  Visitor visitor(*this);
  visitor.addPlace(declaration.getLocation());
  visitor.ShouldVisitImplicitCode = declaration.isImplicit();
  visitor.TraverseDecl(&declaration);
  return known[&declaration] = {visitor.files.begin(), visitor.files.end()};
}

} // namespace indexlint::lower
