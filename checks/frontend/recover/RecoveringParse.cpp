#include "checks/frontend/recover/RecoveringParse.h"

#include "checks/frontend/recover/Hooks.h"
#include "checks/frontend/recover/Repairs.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Parse/Parser.h"
#include "clang/Sema/EnterExpressionEvaluationContext.h"

namespace indexlint::frontend {
namespace {

/// A header-only library's source begins with its header, which ends by including that source. The
/// inner copy is the one that its users get, so the rest of the outer one is left out.
class ReadsMainFileOnce : public clang::PPCallbacks {
public:
  explicit ReadsMainFileOnce(clang::Preprocessor &preprocessor) : preprocessor(preprocessor) {}

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason,
                        clang::SrcMgr::CharacteristicKind /*kind*/, clang::FileID previous,
                        clang::SourceLocation /*place*/) override {
    const clang::SourceManager &sources = preprocessor.getSourceManager();
    const clang::FileID main = sources.getMainFileID();
    if (reason == LexedFileChangeReason::EnterFile) {
      isReadAgain |= file != main && previous != main &&
                     sources.getFileEntryForID(file) == sources.getFileEntryForID(main);
    } else if (isReadAgain && file == main) {
      // With an include guard, it is the inner copy that was empty.
      auto &lexer = static_cast<clang::Lexer &>(*preprocessor.getCurrentFileLexer());
      isReadAgain = false;
      if (lexer.conditional_begin() == lexer.conditional_end())
        lexer.seek(lexer.getBuffer().size(), /*IsAtStartOfLine=*/true);
    }
  }

private:
  clang::Preprocessor &preprocessor;
  bool isReadAgain = false;
};

TokenStream readAndRepair(clang::Preprocessor &preprocessor, const AbsentNames::Reporter &report) {
  std::vector<clang::Token> tokens;
  while (tokens.empty() || tokens.back().isNot(clang::tok::eof))
    preprocessor.Lex(tokens.emplace_back());
  for (const auto repair : {repairDeclarations, repairStatements}) {
    const TokenStream stream(std::move(tokens), preprocessor.getSourceManager());
    TokenEdits edits(stream, preprocessor.getIdentifierTable());
    repair(edits);
    for (const clang::Token &name : edits.absent)
      report(name.getLocation(), "'" + name.getIdentifierInfo()->getName() + "' is not declared");
    tokens = edits.apply();
  }
  return {std::move(tokens), preprocessor.getSourceManager()};
}

} // namespace

void parseRecovering(clang::Sema &sema, Guesses &guesses, const AbsentNames::Reporter &report) {
  clang::Preprocessor &preprocessor = sema.getPreprocessor();
  clang::ASTConsumer &consumer = sema.getASTConsumer();
  // It has to exist by now, since it is what turns pragmas into tokens.
  clang::Parser parser(preprocessor, sema, /*SkipFunctionBodies=*/true);
  preprocessor.addPPCallbacks(std::make_unique<ReadsMainFileOnce>(preprocessor));
  preprocessor.EnterMainSourceFile();
  if (clang::ExternalASTSource *precompiled = sema.Context.getExternalSource())
    precompiled->StartTranslationUnit(&consumer);
  // A comment may draw a warning, for which Sema looks where it is.
  sema.CurContext = sema.Context.getTranslationUnitDecl();
  const TokenStream tokens = readAndRepair(preprocessor, report);
  sema.CurContext = nullptr;
  preprocessor.EnterTokenStream(tokens.all(), /*DisableMacroExpansion=*/true, /*IsReinject=*/true);

  AbsentNames names(sema, tokens, report);
  CallRecovery calls(names, guesses);
  const RecoveryHooks hooks(names, calls);
  parser.Initialize();
  {
    const clang::EnterExpressionEvaluationContext evaluated(
        sema, clang::Sema::ExpressionEvaluationContext::PotentiallyEvaluated);
    clang::Parser::DeclGroupPtrTy group;
    clang::Sema::ModuleImportState imports{};
    for (bool isAtEnd = parser.ParseFirstTopLevelDecl(group, imports); !isAtEnd;
         isAtEnd = parser.ParseTopLevelDecl(group, imports))
      if (group)
        consumer.HandleTopLevelDecl(group.get());
  }
  consumer.HandleTranslationUnit(sema.Context);
}

} // namespace indexlint::frontend
