#include "checks/frontend/precompile/PrecompiledHeader.h"

#include "checks/frontend/build/BuiltInHeaders.h"
#include "checks/frontend/parse/AnalysisConsumer.h"
#include "checks/support/files/Paths.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTReader.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/Support/xxhash.h"

#include <algorithm>

namespace indexlint::frontend {
namespace {

std::string binaryPath(size_t index) {
  return support::joinPath(kBuiltInRoot, "precompiled" + std::to_string(index) + ".pch");
}

/// Fills `PrecompiledFacts::novelties`.
class NoveltyRecorder : public clang::PPCallbacks {
public:
  NoveltyRecorder(clang::Preprocessor &preprocessor, std::vector<std::vector<uint64_t>> &novelties)
      : preprocessor(preprocessor), novelties(novelties) {}

  void InclusionDirective(clang::SourceLocation hash, const clang::Token & /*keyword*/,
                          llvm::StringRef /*name*/, bool /*isAngled*/,
                          clang::CharSourceRange /*nameRange*/,
                          clang::OptionalFileEntryRef /*file*/, llvm::StringRef /*searchPath*/,
                          llvm::StringRef /*relativePath*/, const clang::Module * /*module*/,
                          bool /*isImported*/,
                          clang::SrcMgr::CharacteristicKind /*kind*/) override {
    if (preprocessor.getSourceManager().isWrittenInMainFile(hash) && begun < novelties.size()) {
      noteIdentifiers();
      ++begun;
    }
  }

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason,
                        clang::SrcMgr::CharacteristicKind /*kind*/, clang::FileID /*previous*/,
                        clang::SourceLocation /*location*/) override {
    if (reason == LexedFileChangeReason::EnterFile)
      if (const auto entry = preprocessor.getSourceManager().getFileEntryRefForID(file))
        note(support::canonicalPath(entry->getName()));
  }

  void noteIdentifiers() {
    if (identifiers.size() == preprocessor.getIdentifierTable().size())
      return;
    for (const auto &identifier : preprocessor.getIdentifierTable())
      if (identifiers.insert(&identifier).second)
        note(identifier.getKey());
  }

private:
  void note(llvm::StringRef name) {
    novelties[std::max<size_t>(begun, 1) - 1].push_back(llvm::xxh3_64bits(name));
  }

  clang::Preprocessor &preprocessor;
  std::vector<std::vector<uint64_t>> &novelties;
  llvm::DenseSet<const void *> identifiers;
  size_t begun = 0;
};

/// <assert.h> has no guard, so including it again would undo what a header has done to `assert`.
bool leavesAssertAlone(clang::Preprocessor &preprocessor) {
  const clang::MacroDirective *latest =
      preprocessor.getLocalMacroDirectiveHistory(preprocessor.getIdentifierInfo("assert"));
  return !preprocessor.isMacroDefined("NDEBUG") &&
         (latest == nullptr ||
          preprocessor.getSourceManager().isInSystemHeader(latest->getLocation()));
}

/// At the end of each file, Clang would load all that these lists name, to no effect.
void forgetLooseEnds(clang::Sema &sema) {
  auto &unused = sema.UnusedFileScopedDecls;
  unused.erase(unused.begin(nullptr, /*LocalOnly=*/true), unused.end());
  sema.UnusedLocalTypedefNameCandidates.clear();
  sema.DeclsToCheckForDeferredDiags.clear();
  sema.UndefinedButUsed.remove_if([](const auto &use) { return isLibrarys(*use.first); });
  llvm::erase_if(sema.PendingInstantiations, [](const auto &pending) {
    const auto *function = llvm::dyn_cast<clang::FunctionDecl>(pending.first);
    const clang::FunctionDecl *pattern =
        function != nullptr ? function->getTemplateInstantiationPattern() : nullptr;
    return pattern != nullptr && pattern->hasSkippedBody();
  });
}

struct Output {
  std::shared_ptr<clang::PCHBuffer> buffer = std::make_shared<clang::PCHBuffer>();
  PrecompiledFacts facts;
};

class Generator : public AnalysisConsumer<clang::PCHGenerator> {
public:
  Generator(clang::CompilerInstance &compiler, llvm::StringRef path, Output &output)
      : AnalysisConsumer(compiler.getPreprocessor(), compiler.getModuleCache(), path,
                         /*isysroot=*/"", output.buffer, compiler.getCodeGenOpts(), {}),
        facts(output.facts) {
    auto owned = std::make_unique<NoveltyRecorder>(getPreprocessor(), facts.novelties);
    recorder = owned.get();
    getPreprocessor().addPPCallbacks(std::move(owned));
  }

  void HandleTranslationUnit(clang::ASTContext &context) override {
    recorder->noteIdentifiers();
    for (std::vector<uint64_t> &hashes : facts.novelties)
      llvm::sort(hashes);
    if (!leavesAssertAlone(getPreprocessor()))
      return;
    forgetLooseEnds(*sema);
    const std::vector<clang::Decl *> declarations = parsedDeclarations(context);
    PCHGenerator::HandleTranslationUnit(context);
    if (isComplete())
      for (const clang::Decl *declaration : declarations)
        facts.declarations.push_back(getWriter().getDeclID(declaration).getRawValue());
  }

private:
  PrecompiledFacts &facts;
  NoveltyRecorder *recorder = nullptr;
};

class PrecompileAction : public clang::ASTFrontendAction {
public:
  explicit PrecompileAction(Output &output) : output(output) {}

  clang::TranslationUnitKind getTranslationUnitKind() override { return clang::TU_Prefix; }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef file) override {
    return std::make_unique<Generator>(compiler, (file + ".pch").str(), output);
  }

private:
  Output &output;
};

} // namespace

std::optional<size_t> PrecompiledFacts::firstToMeet(llvm::StringRef name) const {
  const uint64_t hash = llvm::xxh3_64bits(name);
  for (const auto [index, hashes] : llvm::enumerate(novelties))
    if (std::ranges::binary_search(hashes, hash))
      return index;
  return std::nullopt;
}

void startFrom(llvm::ArrayRef<PrecompiledHeader> chain, Session &session) {
  if (chain.empty())
    return;
  for (const auto [index, header] : llvm::enumerate(chain)) {
    session.files().addCopy(header.source.path, header.source.text);
    session.files().addFile(binaryPath(index), header.entry.bulk);
  }
  clang::PreprocessorOptions &options = session.invocation().getPreprocessorOpts();
  options.ImplicitPCHInclude = binaryPath(chain.size() - 1);
  // The cache has checked more than Clang would, and Clang would object to the file's own flags.
  options.DisablePCHOrModuleValidation = clang::DisableValidationForModuleKind::PCH;
}

void buildPrecompiled(Session &builder, const PrecompiledSource &source,
                      const support::CacheFolder &cache, const support::Digest &key) {
  builder.files().addCopy(source.path, source.text);
  Output output;
  output.facts.novelties.resize(source.includeCount);
  PrecompileAction action(output);
  const std::optional<ParseOutcome> outcome = llvm::expectedToOptional(builder.run(action));
  const bool isUsable = outcome && outcome->isComplete() && output.buffer->IsComplete;

  PrecompiledFacts &facts = output.facts;
  facts.dependencies = builder.files().dependencies();
  llvm::append_range(facts.namesSearchedFor, builder.observations().namesSearchedFor);
  facts.launchTokens = builder.observations().outcome.launchTokens;
  const llvm::StringRef bytes(output.buffer->Data.data(), output.buffer->Data.size());
  cache.store(key, isUsable ? bytes : "", support::serialize(facts));
}

std::vector<clang::Decl *> precompiledDeclarations(llvm::ArrayRef<PrecompiledHeader> chain,
                                                   clang::CompilerInstance &compiler) {
  std::vector<clang::Decl *> declarations;
  for (const auto [index, header] : llvm::enumerate(chain)) {
    clang::ASTReader &reader = *compiler.getASTReader();
    clang::serialization::ModuleFile &file =
        *reader.getModuleManager().lookupByFileName(binaryPath(index));
    for (const uint64_t number : header.facts.declarations)
      declarations.push_back(
          reader.GetLocalDecl(file, clang::LocalDeclID::get(reader, file, number)));
  }
  return declarations;
}

} // namespace indexlint::frontend
