#include "checks/frontend/Parse.h"

#include "checks/frontend/build/BuiltInHeaders.h"
#include "checks/frontend/parse/AnalysisConsumer.h"
#include "checks/frontend/parse/Session.h"
#include "checks/frontend/precompile/Opening.h"
#include "checks/frontend/precompile/Precompile.h"

#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Sema/SemaConsumer.h"
#include "llvm/ADT/StringSet.h"

namespace indexlint::frontend {
namespace {

using UseCompiler = llvm::function_ref<void(clang::CompilerInstance &, clang::ASTContext &)>;

class AstConsumer : public AnalysisConsumer<clang::SemaConsumer> {
public:
  AstConsumer(clang::CompilerInstance &compiler, UseCompiler use) : compiler(compiler), use(use) {}

  void HandleTranslationUnit(clang::ASTContext &context) override { use(compiler, context); }

private:
  clang::CompilerInstance &compiler;
  UseCompiler use;
};

class AstAction : public clang::ASTFrontendAction {
public:
  explicit AstAction(UseCompiler use) : use(use) {}

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef /*file*/) override {
    return std::make_unique<AstConsumer>(compiler, use);
  }

private:
  UseCompiler use;
};

/// Makes the outcome what it would have been had the headers been parsed with the file.
void addPrecompiled(ParseOutcome &outcome, llvm::ArrayRef<PrecompiledHeader> headers,
                    const SourceFileSystem &files) {
  llvm::StringSet<> known(llvm::from_range, outcome.filesRead);
  std::vector<Place> launchTokens;
  for (const PrecompiledHeader &header : headers) {
    outcome.usedBuiltInTorch |= llvm::is_contained(header.facts.namesSearchedFor, kTorchStandIn);
    for (const FileVersion &file : header.facts.dependencies.filesRead)
      if (std::string name = files.tidyName(file.path); known.insert(name).second)
        outcome.filesRead.push_back(std::move(name));
    llvm::append_range(launchTokens, header.facts.launchTokens);
  }
  for (Place &place : launchTokens)
    place.file = files.tidyName(place.file);
  outcome.launchTokens.insert(outcome.launchTokens.begin(), launchTokens.begin(),
                              launchTokens.end());
}

/// Whether there are errors that may come from libraries being read sooner than the file has them.
bool mayBlameOrder(const Session &session) {
  const ParseOutcome &outcome = session.observations().outcome;
  return !session.headersReadFirst().empty() && !outcome.errors.empty() &&
         outcome.missingHeaders.empty();
}

llvm::Expected<ParseOutcome> parseIn(Session &session, const Compilation &compilation,
                                     AstCallback useAst, Dependencies *dependencies) {
  session.invocation().getFrontendOpts().SkipFunctionBodies = true;
  session.invocation().getFrontendOpts().DisableFree = true;
  const std::vector<PrecompiledHeader> headers = usePrecompiledHeaders(compilation, session);

  const auto use = [&](clang::CompilerInstance &compiler, clang::ASTContext &context) {
    if (session.observations().failure || mayBlameOrder(session))
      return;
    std::vector<clang::Decl *> declarations = precompiledDeclarations(headers, compiler);
    llvm::append_range(declarations, parsedDeclarations(context));
    context.setTraversalScope(declarations);
    ParsedAst ast{context, compiler.getSema(), session.observations().errorLocations,
                  compilation.otherArchitectures};
    ast.architectures.push_back(compilation.architecture.number);
    useAst(ast);
  };
  AstAction action(use);
  llvm::Expected<ParseOutcome> outcome = session.run(action);
  if (!outcome)
    return outcome;
  addPrecompiled(*outcome, headers, session.files());
  if (dependencies != nullptr) {
    dependencies->append(session.files().dependencies());
    for (const PrecompiledHeader &header : headers)
      dependencies->append(header.facts.dependencies);
  }
  return outcome;
}

} // namespace

llvm::Expected<ParseOutcome> parse(const Compilation &compilation, AstCallback useAst,
                                   Dependencies *dependencies) {
  llvm::Expected<Session> session = Session::open(compilation);
  if (!session)
    return session.takeError();
  if (llvm::Error error = session->files().textOf(compilation.file).takeError())
    return error;
  // With a cache or without, so that the cache cannot change a result.
  if (!session->hasForcedIncludes())
    session->readFirst(
        OpeningScanner(compilation, session->headerFolders(), session->files().repository())
            .librariesOf(compilation.file));
  llvm::Expected<ParseOutcome> outcome = parseIn(*session, compilation, useAst, dependencies);
  if (!outcome || !mayBlameOrder(*session))
    return outcome;
  llvm::Expected<Session> asWritten = Session::open(compilation);
  return asWritten ? parseIn(*asWritten, compilation, useAst, dependencies) : asWritten.takeError();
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
    addPrecompiled(*outcome, headers, session->files());
  return outcome;
}

} // namespace indexlint::frontend
