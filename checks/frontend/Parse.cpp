#include "checks/frontend/Parse.h"

#include "checks/frontend/DroppedCode.h"
#include "checks/frontend/build/BuiltInHeaders.h"
#include "checks/frontend/parse/AnalysisConsumer.h"
#include "checks/frontend/parse/Session.h"
#include "checks/frontend/precompile/Opening.h"
#include "checks/frontend/precompile/Precompile.h"
#include "checks/frontend/recover/RecoveringParse.h"
#include "checks/frontend/recover/UnusedTemplates.h"
#include "checks/support/files/Paths.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Sema/SemaConsumer.h"
#include "llvm/ADT/StringSet.h"

namespace indexlint::frontend {
namespace {

using UseCompiler =
    llvm::function_ref<void(clang::CompilerInstance &, clang::ASTContext &, TemplateBudget &)>;

/// A file is parsed as it is, and if that has errors, once more with all means to get past them.
enum class Attempt : uint8_t { First, Second };

bool needsSecondAttempt(const Compilation &compilation, const Session &session) {
  const ParseOutcome &outcome = session.observations().outcome;
  if (compilation.language == support::Language::Cuda)
    return !outcome.errors.empty() || !outcome.missingHeaders.empty();
  // The errors may come from libraries being read sooner than the file has them.
  return !session.headersReadFirst().empty() && !outcome.errors.empty() &&
         outcome.missingHeaders.empty();
}

class AstConsumer : public AnalysisConsumer<clang::SemaConsumer> {
public:
  AstConsumer(clang::CompilerInstance &compiler, UseCompiler use,
              llvm::function_ref<bool()> isInVain)
      : compiler(compiler), use(use), isInVain(isInVain) {}

  void InitializeSema(clang::Sema &started) override {
    AnalysisConsumer::InitializeSema(started);
    budget = &TemplateBudget::install(started);
  }
  bool shouldSkipFunctionBody(clang::Decl *declaration) override {
    return isInVain() || AnalysisConsumer::shouldSkipFunctionBody(declaration);
  }
  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    return AnalysisConsumer::HandleTopLevelDecl(group) && !isInVain();
  }
  void HandleTranslationUnit(clang::ASTContext &context) override {
    if (!isInVain())
      use(compiler, context, *budget);
  }

private:
  clang::CompilerInstance &compiler;
  UseCompiler use;
  llvm::function_ref<bool()> isInVain;
  TemplateBudget *budget = nullptr;
};

class AstAction : public clang::ASTFrontendAction {
public:
  AstAction(const Compilation &compilation, Session &session, Attempt attempt, Guesses &guesses,
            UseCompiler use)
      : session(session), guesses(guesses), use(use),
        recovers(attempt == Attempt::Second && compilation.language == support::Language::Cuda),
        isInVain([&compilation, &session, attempt] {
          return attempt == Attempt::First && needsSecondAttempt(compilation, session);
        }) {}

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef /*file*/) override {
    return std::make_unique<AstConsumer>(compiler, use, isInVain);
  }

  void ExecuteAction() override {
    if (!recovers)
      return ASTFrontendAction::ExecuteAction();
    clang::CompilerInstance &compiler = getCompilerInstance();
    compiler.createSema(getTranslationUnitKind(), nullptr);
    parseRecovering(compiler.getSema(), guesses,
                    [&](clang::SourceLocation place, const llvm::Twine &message) {
                      if (!compiler.getDiagnostics().getSuppressAllDiagnostics())
                        session.noteAbsent(compiler.getSourceManager(), place, message);
                    });
  }

private:
  Session &session;
  Guesses &guesses;
  UseCompiler use;
  bool recovers;
  std::function<bool()> isInVain;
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

std::vector<Remark> droppedLaunchesOf(const DroppedCode &dropped, const ParseOutcome &outcome,
                                      llvm::ArrayRef<std::string> systemFolders) {
  std::vector<Remark> launches;
  for (const std::string &file : outcome.filesRead)
    if (llvm::none_of(systemFolders,
                      [&](const std::string &folder) { return support::isWithin(file, folder); }))
      llvm::append_range(launches, dropped.launchesIn(file));
  return launches;
}

llvm::Expected<ParseOutcome> parseIn(Session &session, const Compilation &compilation,
                                     Attempt attempt, AstCallback useAst,
                                     Dependencies *dependencies) {
  session.invocation().getFrontendOpts().SkipFunctionBodies = true;
  session.invocation().getFrontendOpts().DisableFree = true;
  const std::vector<PrecompiledHeader> headers = usePrecompiledHeaders(
      compilation, session,
      attempt == Attempt::First ? Precompiled::WithProjectHeaders : Precompiled::LibrariesOnly);

  Guesses guesses;
  std::vector<Remark> droppedLaunches;
  std::vector<Remark> droppedKernels;
  bool hasTooManyTemplates = false;
  const auto use = [&](clang::CompilerInstance &compiler, clang::ASTContext &context,
                       TemplateBudget &budget) {
    hasTooManyTemplates = budget.hasDroppedBodies();
    if (session.observations().failure)
      return;
    std::vector<clang::Decl *> declarations = precompiledDeclarations(headers, compiler);
    llvm::append_range(declarations, parsedDeclarations(context));
    context.setTraversalScope(declarations);
    const DroppedCode dropped(compilation, session, compiler.getPreprocessor());
    if (compilation.language == support::Language::Cuda) {
      instantiateUnusedLaunchers(compiler.getSema(), guesses, budget);
      ParseOutcome read;
      read.filesRead = session.files().filesRead();
      addPrecompiled(read, headers, session.files());
      droppedLaunches = droppedLaunchesOf(dropped, read, session.headerFolders().system);
      droppedKernels = dropped.kernelsIn(compilation.file);
    }
    ParsedAst ast{context,
                  compiler.getSema(),
                  session.observations().errorLocations,
                  compilation.otherArchitectures,
                  guesses,
                  dropped};
    ast.architectures.push_back(compilation.architecture.number);
    useAst(ast);
  };
  AstAction action(compilation, session, attempt, guesses, use);
  llvm::Expected<ParseOutcome> outcome = session.run(action);
  if (!outcome)
    return outcome;
  addPrecompiled(*outcome, headers, session.files());
  outcome->droppedLaunches = std::move(droppedLaunches);
  outcome->hasTooManyTemplates = hasTooManyTemplates;
  outcome->droppedKernels = std::move(droppedKernels);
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
  llvm::Expected<ParseOutcome> outcome =
      parseIn(*session, compilation, Attempt::First, useAst, dependencies);
  if (!outcome || !needsSecondAttempt(compilation, *session))
    return outcome;
  llvm::Expected<Session> second = Session::open(compilation);
  if (!second)
    return second.takeError();
  // Unless a header is missing, the errors may come from the order of the libraries.
  if (!outcome->missingHeaders.empty())
    second->readFirst(session->headersReadFirst());
  return parseIn(*second, compilation, Attempt::Second, useAst, dependencies);
}

llvm::Expected<ParseOutcome> runAction(const Compilation &compilation,
                                       clang::FrontendAction &action,
                                       llvm::ArrayRef<std::string> extraFlags) {
  llvm::Expected<Session> session = Session::open(compilation, extraFlags);
  if (!session)
    return session.takeError();
  // Precompiled headers know nothing of the extra flags.
  const std::vector<PrecompiledHeader> headers =
      extraFlags.empty() ? usePrecompiledHeaders(compilation, *session, Precompiled::LibrariesOnly)
                         : std::vector<PrecompiledHeader>();
  llvm::Expected<ParseOutcome> outcome = session->run(action);
  if (outcome)
    addPrecompiled(*outcome, headers, session->files());
  return outcome;
}

} // namespace indexlint::frontend
