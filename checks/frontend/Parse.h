#pragma once

#include "checks/frontend/build/Compilation.h"
#include "checks/frontend/parse/ParseOutcome.h"
#include "checks/model/program/Program.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <string>

namespace clang {
class ASTContext;
class Decl;
class FrontendAction;
class Sema;
class SourceLocation;
} // namespace clang

namespace indexlint::frontend {

struct Dependencies;
class DroppedCode;

/// It lives only during the call that it is given to.
struct ParsedAst {
  /// Its traversal scope is the project's own declarations.
  clang::ASTContext &context;
  clang::Sema &sema;
  llvm::ArrayRef<clang::SourceLocation> errors;
  /// The numbers of all those that the build has code for.
  std::vector<uint32_t> architectures;
  /// By canonical declaration.
  const llvm::DenseMap<const clang::Decl *, Guess> &guesses;
  const DroppedCode &dropped;
};
using AstCallback = llvm::function_ref<void(const ParsedAst &)>;

/// Parses a file for analysis: both sides of a CUDA file at once, without the bodies of functions
/// in system headers. Errors in the code are part of the outcome; this fails only if the file
/// cannot be parsed at all (unreadable, binary, past a limit, refused flags). Both functions here
/// recurse deeply on deeply nested code: give them a stack of 64 MiB or more. The AST's memory is
/// left for the end of the process to free.
llvm::Expected<ParseOutcome> parse(const Compilation &compilation, AstCallback useAst,
                                   Dependencies *dependencies = nullptr);

/// Runs any action, such as code generation, on the device side of a file with no body skipped.
/// `extraFlags` are for Clang's driver.
llvm::Expected<ParseOutcome> runAction(const Compilation &compilation,
                                       clang::FrontendAction &action,
                                       llvm::ArrayRef<std::string> extraFlags = {});

} // namespace indexlint::frontend
