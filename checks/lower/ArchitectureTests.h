#pragma once

#include "checks/frontend/text/Directives.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringSet.h"

namespace clang {
class Preprocessor;
class Sema;
} // namespace clang

namespace indexlint::lower {

/// Finds the code that `#if` chooses by `__CUDA_ARCH__`. A file is parsed as the device sees it, so
/// what the host sees of such code is not known.
class ArchitectureTests {
public:
  explicit ArchitectureTests(const clang::Sema &sema);

  /// Whether any of its text is chosen so.
  bool govern(const clang::FunctionDecl &function);
  /// Whether it is a constant that is defined so, or computed from one.
  bool govern(const clang::Expr &value);

private:
  using Stretches = std::vector<std::pair<unsigned, unsigned>>;
  struct Chosen {
    Stretches code;
    /// Of the macros without parameters.
    Stretches definitions;
  };

  bool agreesOnBothSides(const frontend::Directive &test) const;
  const Chosen &chosenIn(clang::FileID file);
  bool overlaps(Stretches Chosen::*kind, clang::SourceLocation begin, clang::SourceLocation end);
  bool governWithin(const clang::Stmt *statement);

  const clang::SourceManager &sources;
  const clang::Preprocessor &preprocessor;
  /// `__CUDA_ARCH__`, and the macros that are defined under tests of these.
  llvm::StringSet<> macros{"__CUDA_ARCH__"};
  llvm::DenseMap<clang::FileID, Chosen> files;
  llvm::DenseMap<const clang::Decl *, bool> variables;
};

} // namespace indexlint::lower
