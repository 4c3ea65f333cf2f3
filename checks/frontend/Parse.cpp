#include "checks/frontend/Parse.h"

#include "checks/frontend/BuiltInHeaders.h"
#include "checks/frontend/Precompile.h"
#include "checks/frontend/Session.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Frontend/FrontendAction.h"
#include "llvm/ADT/StringSet.h"

namespace indexlint {
namespace {

class AstConsumer : public clang::ASTConsumer {
public:
  AstConsumer(AstCallback useAst, const Observations &seen) : useAst(useAst), seen(seen) {}

  // Clang asks only about bodies that no constant or deduced type can depend on.
  bool shouldSkipFunctionBody(clang::Decl *function) override {
    return function->getASTContext().getSourceManager().isInSystemHeader(function->getLocation());
  }

  void HandleTranslationUnit(clang::ASTContext &context) override {
    if (!seen.failure)
      useAst(context, seen.errorLocations);
  }

private:
  AstCallback useAst;
  const Observations &seen;
};

class AstAction : public clang::ASTFrontendAction {
public:
  AstAction(AstCallback useAst, const Observations &seen) : useAst(useAst), seen(seen) {}

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance & /*compiler*/,
                                                        llvm::StringRef /*file*/) override {
    return std::make_unique<AstConsumer>(useAst, seen);
  }

private:
  AstCallback useAst;
  const Observations &seen;
};

/// Makes the outcome what it would have been had the headers been parsed with the file.
void addPrecompiled(ParseOutcome &outcome, llvm::ArrayRef<PrecompiledHeader> headers) {
  llvm::StringSet<> known(llvm::from_range, outcome.filesRead);
  for (const PrecompiledHeader &header : headers) {
    outcome.usedBuiltInTorch |=
        llvm::is_contained(header.dependencies.namesSearchedFor, kTorchStandIn);
    for (const FileStamp &file : header.dependencies.filesRead)
      if (known.insert(file.path).second)
        outcome.filesRead.push_back(file.path);
  }
}

} // namespace

llvm::Expected<ParseOutcome> parse(const Compilation &compilation, AstCallback useAst) {
  llvm::Expected<Session> session = Session::open(compilation);
  if (!session)
    return session.takeError();
  if (llvm::Error error = session->files().textOf(compilation.file).takeError())
    return error;
  session->invocation().getFrontendOpts().SkipFunctionBodies = true;
  const std::vector<PrecompiledHeader> headers = usePrecompiledHeaders(compilation, *session);
  AstAction action(useAst, session->observations());
  llvm::Expected<ParseOutcome> outcome = session->run(action);
  if (outcome)
    addPrecompiled(*outcome, headers);
  return outcome;
}

llvm::Expected<ParseOutcome> runAction(const Compilation &compilation,
                                       clang::FrontendAction &action,
                                       llvm::ArrayRef<std::string> extraFlags) {
  llvm::Expected<Session> session = Session::open(compilation, extraFlags);
  if (!session)
    return session.takeError();
  // Precompiled headers know nothing of the extra flags.
  const std::vector<PrecompiledHeader> headers = extraFlags.empty()
                                                     ? usePrecompiledHeaders(compilation, *session)
                                                     : std::vector<PrecompiledHeader>();
  llvm::Expected<ParseOutcome> outcome = session->run(action);
  if (outcome)
    addPrecompiled(*outcome, headers);
  return outcome;
}

} // namespace indexlint
