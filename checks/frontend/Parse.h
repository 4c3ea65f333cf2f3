#pragma once

#include "checks/frontend/Compilation.h"
#include "checks/model/Finding.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <string>
#include <tuple>
#include <vector>

namespace clang {
class ASTContext;
class FrontendAction;
class SourceLocation;
} // namespace clang

namespace indexlint {

struct ParseOutcome {
  /// The compiler's errors in order, other than those in `missingHeaders`.
  std::vector<Remark> errors;
  /// The first `#include` of each header that was not found; the message is the header's name.
  std::vector<Remark> missingHeaders;
  /// Every file read from disk, the main file first.
  std::vector<std::string> filesRead;
  /// The `<<<` tokens that the preprocessor kept, outside system headers, each place once.
  std::vector<Place> launchTokens;

  bool isComplete() const { return errors.empty() && missingHeaders.empty(); }
  /// One line on why the file is incomplete and what would help, at the place of the first cause.
  /// Only for an outcome that is not complete.
  Remark explain() const;

  auto fields() { return std::tie(errors, missingHeaders, filesRead, launchTokens); }
};

/// Given the AST, which lives only during the call, and where its errors are.
using AstCallback =
    llvm::function_ref<void(clang::ASTContext &, llvm::ArrayRef<clang::SourceLocation> errors)>;

/// Parses a file for analysis: both sides of a CUDA file at once, without the bodies of functions
/// in system headers. Errors in the code are part of the outcome; this fails only if the file
/// cannot be parsed at all (unreadable, binary, past a limit, refused flags).
llvm::Expected<ParseOutcome> parse(const Compilation &compilation, AstCallback useAst);

/// Runs any action, such as code generation, on the device side of a file with no body skipped.
/// `extraFlags` are for Clang's driver.
llvm::Expected<ParseOutcome> runAction(const Compilation &compilation,
                                       clang::FrontendAction &action,
                                       llvm::ArrayRef<std::string> extraFlags = {});

} // namespace indexlint
