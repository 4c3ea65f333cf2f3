#include "checks/frontend/Session.h"

#include "checks/frontend/BuiltInHeaders.h"
#include "checks/frontend/ClangArguments.h"
#include "checks/frontend/Limits.h"
#include "checks/frontend/Paths.h"
#include "checks/frontend/Repository.h"

#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/Utils.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace indexlint {
namespace {

Place placeOf(clang::SourceLocation location, const clang::SourceManager &sources,
              uint32_t length = 1) {
  const clang::SourceLocation inFile = sources.getFileLoc(location);
  const auto [file, offset] = sources.getDecomposedLoc(inFile);
  return {sources.getBufferName(inFile).str(), sources.getLineNumber(file, offset),
          sources.getColumnNumber(file, offset), length};
}

std::optional<std::string> limitBehind(unsigned diagnostic) {
  switch (diagnostic) {
  case clang::diag::err_pp_include_too_deep:
    return llvm::formatv("includes nest deeper than the limit of {0}; is there an include cycle?",
                         kMaxIncludeDepth);
  case clang::diag::err_bracket_depth_exceeded:
    return llvm::formatv("brackets nest deeper than the limit of {0}", kMaxBracketDepth);
  case clang::diag::err_template_recursion_depth_exceeded:
    return llvm::formatv("templates nest deeper than the limit of {0}", kMaxTemplateDepth);
  case clang::diag::fatal_too_many_errors:
    return llvm::formatv("it has more errors than the limit of {0}", kMaxErrors);
  default:
    return std::nullopt;
  }
}

class ErrorRecorder : public clang::DiagnosticConsumer {
public:
  ErrorRecorder(Observations &seen, std::string mainFile)
      : seen(seen), mainFile(std::move(mainFile)) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override {
    const clang::SourceLocation location = diagnostic.getLocation();
    const bool isInOwnCode =
        location.isValid() && !diagnostic.getSourceManager().isInSystemHeader(location);
    const auto place = [&] {
      return location.isValid() ? placeOf(location, diagnostic.getSourceManager())
                                : Place{mainFile, 1, 1, 0};
    };
    // An error inside a library is best shown where the user's code led to it.
    if (level == clang::DiagnosticsEngine::Note && wantsOwnPlace && isInOwnCode) {
      seen.outcome.errors.back().place = place();
      wantsOwnPlace = false;
    }
    if (level < clang::DiagnosticsEngine::Error)
      return;
    DiagnosticConsumer::HandleDiagnostic(level, diagnostic);

    llvm::SmallString<128> message;
    diagnostic.FormatDiagnostic(message);
    const Remark &error = seen.outcome.errors.emplace_back(place(), message.str().str());
    wantsOwnPlace = !isInOwnCode;
    if (location.isValid())
      seen.errorLocations.push_back(location);

    const std::optional<std::string> limit = limitBehind(diagnostic.getID());
    if (seen.failure || (!limit && level != clang::DiagnosticsEngine::Fatal))
      return;
    seen.failure = limit.value_or(error.message);
    if (isInOwnCode && error.place.file != "<built-in>")
      *seen.failure += llvm::formatv(" (at {0}:{1})", error.place.file, error.place.line);
  }

private:
  Observations &seen;
  std::string mainFile;
  bool wantsOwnPlace = false;
};

/// Clang would stop at a missing header, and instantiate no template after it.
class IncludeHandler : public clang::PPCallbacks {
public:
  IncludeHandler(clang::Preprocessor &preprocessor, const Compilation &compilation,
                 Observations &seen)
      : preprocessor(preprocessor), sources(preprocessor.getSourceManager()), seen(seen),
        mainFile(compilation.file) {
    if (!compilation.repository.empty())
      repository.emplace(compilation.repository);
  }

  bool FileNotFound(llvm::StringRef /*name*/) override { return true; }

  void HasInclude(clang::SourceLocation /*location*/, llvm::StringRef name, bool /*isAngled*/,
                  clang::OptionalFileEntryRef /*file*/,
                  clang::SrcMgr::CharacteristicKind /*kind*/) override {
    seen.namesSearchedFor.insert(name.str());
  }

  void InclusionDirective(clang::SourceLocation /*hash*/, const clang::Token & /*keyword*/,
                          llvm::StringRef name, bool isAngled, clang::CharSourceRange nameRange,
                          clang::OptionalFileEntryRef file, llvm::StringRef searchPath,
                          llvm::StringRef /*relativePath*/, const clang::Module * /*module*/,
                          bool /*isImported*/,
                          clang::SrcMgr::CharacteristicKind /*kind*/) override {
    const clang::SourceLocation location = sources.getExpansionLoc(nameRange.getBegin());
    const clang::OptionalFileEntryRef includer =
        sources.getFileEntryRefForID(sources.getFileID(location));
    if (isAngled || !includer || searchPath != includer->getDir().getName())
      seen.namesSearchedFor.insert(name.str());
    seen.outcome.usedBuiltInTorch |= name == kTorchStandIn;
    if (file || seen.failure)
      return;

    const llvm::StringRef includerName = includer ? includer->getName() : mainFile;
    if (isWithin(includerName, kBuiltInRoot))
      seen.failure = llvm::formatv(
          "the standard header <{0}> is not installed; install a C++ compiler such as g++", name);
    else if (const clang::OptionalFileEntryRef found = findInRepository(name, includerName))
      enter(*found, location);
    else if (llvm::none_of(seen.outcome.missingHeaders,
                           [&](const Remark &header) { return header.message == name; }))
      seen.outcome.missingHeaders.push_back({placeInOwnCode(location, name), name.str()});
  }

private:
  clang::OptionalFileEntryRef findInRepository(llvm::StringRef name, llvm::StringRef includer) {
    const std::optional<std::string> path =
        repository ? repository->findHeader(name, canonicalPath(includer)) : std::nullopt;
    if (!path)
      return std::nullopt;
    return preprocessor.getFileManager().getOptionalFileRef(*path, /*OpenFile=*/true);
  }

  /// Does what the preprocessor would have done had it found the header itself.
  void enter(clang::FileEntryRef header, clang::SourceLocation location) {
    unsigned depth = 1;
    for (auto at = location; at.isValid(); at = sources.getIncludeLoc(sources.getFileID(at)))
      ++depth;
    bool isFirstInclude = false;
    if (depth >= kMaxIncludeDepth)
      preprocessor.Diag(location, clang::diag::err_pp_include_too_deep);
    else if (preprocessor.getHeaderSearchInfo().ShouldEnterIncludeFile(
                 preprocessor, header, /*isImport=*/false, /*ModulesEnabled=*/false, nullptr,
                 isFirstInclude))
      preprocessor.EnterSourceFile(sources.createFileID(header, location, clang::SrcMgr::C_User),
                                   nullptr, location, isFirstInclude);
  }

  Place placeInOwnCode(clang::SourceLocation location, llvm::StringRef name) const {
    if (!sources.getFileEntryRefForID(sources.getFileID(location)))
      return {mainFile.str(), 1, 1, 0};
    if (!sources.isInSystemHeader(location))
      return placeOf(location, sources, name.size() + 2);
    return placeInOwnCode(sources.getIncludeLoc(sources.getFileID(location)), "");
  }

  clang::Preprocessor &preprocessor;
  clang::SourceManager &sources;
  Observations &seen;
  llvm::StringRef mainFile;
  std::optional<Repository> repository;
};

/// Clang's one way to reach the preprocessor of any action before it starts.
class PreprocessorHook : public clang::DependencyCollector {
public:
  PreprocessorHook(const Compilation &compilation, Observations &seen)
      : compilation(compilation), seen(seen) {}

  void attachToASTReader(clang::ASTReader & /*reader*/) override {}
  void attachToPreprocessor(clang::Preprocessor &preprocessor) override {
    preprocessor.addPPCallbacks(std::make_unique<IncludeHandler>(preprocessor, compilation, seen));
    preprocessor.setTokenWatcher([this, &preprocessor](const clang::Token &token) {
      if (token.is(clang::tok::lesslessless) && !isAfterOperator)
        recordLaunch(token.getLocation(), preprocessor.getSourceManager());
      isAfterOperator = token.is(clang::tok::kw_operator);
    });
  }

private:
  void recordLaunch(clang::SourceLocation location, const clang::SourceManager &sources) {
    if (!sources.isInSystemHeader(location))
      if (const auto [place, isNew] = launches.insert(placeOf(location, sources, 3)); isNew)
        seen.outcome.launchTokens.push_back(*place);
  }

  const Compilation &compilation;
  Observations &seen;
  std::set<Place> launches;
  bool isAfterOperator = false;
};

} // namespace

Session::Session(const Compilation &compilation)
    : compilation(compilation),
      fileSystem(llvm::makeIntrusiveRefCnt<SourceFileSystem>(compilation)) {}

llvm::Expected<Session> Session::open(const Compilation &compilation,
                                      llvm::ArrayRef<std::string> extraFlags) {
  std::vector<std::string> command = clangArguments(compilation);
  llvm::append_range(command, extraFlags);
  // The real name is put in below, where it cannot be taken for a flag.
  command.emplace_back("input");
  const auto pointers = llvm::map_to_vector(command, [](auto &word) { return word.c_str(); });

  Session session(compilation);
  Observations seen;
  ErrorRecorder recorder(seen, compilation.file);
  clang::DiagnosticOptions diagnosticOptions;
  clang::CreateInvocationOptions options;
  options.Diags = clang::CompilerInstance::createDiagnostics(
      *llvm::vfs::getRealFileSystem(), diagnosticOptions, &recorder, /*ShouldOwnClient=*/false);
  options.CC1Args = &session.arguments;
  session.settings = clang::createInvocation(pointers, options);
  if (!seen.outcome.errors.empty())
    return llvm::createStringError("Clang refuses its flags: " + seen.outcome.errors[0].message);
  if (!session.settings)
    return llvm::createStringError("Clang refuses its flags");

  clang::FrontendOptions &frontend = session.settings->getFrontendOpts();
  frontend.Inputs = {clang::FrontendInputFile(compilation.file, frontend.Inputs[0].getKind())};
  frontend.DisableFree = false;
  // Makes `#pragma once` work in a header that is given directly.
  session.settings->getLangOpts().IsHeaderFile = isHeader(compilation.file);
  if (compilation.language == Language::Cuda) {
    std::vector<std::string> &includes = session.settings->getPreprocessorOpts().Includes;
    includes.insert(includes.begin(), preludePath());
  }
  return session;
}

llvm::Expected<ParseOutcome> Session::run(clang::FrontendAction &action) {
  if (llvm::Error error = fileSystem->textOf(compilation.file).takeError())
    return error;
  ErrorRecorder recorder(seen, compilation.file);
  clang::CompilerInstance compiler(settings);
  compiler.setVirtualFileSystem(fileSystem);
  compiler.createDiagnostics(&recorder, /*ShouldOwnClient=*/false);
  compiler.addDependencyCollector(std::make_shared<PreprocessorHook>(compilation, seen));
  compiler.ExecuteAction(action);

  if (seen.failure)
    return llvm::createStringError(fileSystem->lastRefusal().empty() ? *seen.failure
                                                                     : fileSystem->lastRefusal());
  for (const FileStamp &file : fileSystem->filesRead())
    seen.outcome.filesRead.push_back(file.path);
  seen.outcome.usedBuiltInCuda = !compilation.toolkit;
  return seen.outcome;
}

} // namespace indexlint
