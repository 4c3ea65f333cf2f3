#include "checks/frontend/Parse.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Decl.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"

namespace indexlint {
namespace {

class ErrorRecorder : public clang::DiagnosticConsumer {
public:
  ParseOutcome outcome;
  std::vector<clang::SourceLocation> locations;

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override {
    if (level < clang::DiagnosticsEngine::Error)
      return;
    llvm::SmallString<128> message;
    diagnostic.FormatDiagnostic(message);
    Place place;
    if (diagnostic.getLocation().isValid()) {
      locations.push_back(diagnostic.getLocation());
      const clang::PresumedLoc at =
          diagnostic.getSourceManager().getPresumedLoc(diagnostic.getLocation());
      place = {at.getFilename(), at.getLine(), at.getColumn(), 1};
    }
    outcome.errors.push_back({place, message.str().str()});
  }
};

class AstConsumer : public clang::ASTConsumer {
public:
  AstConsumer(AstCallback useAst, const ErrorRecorder &errors) : useAst(useAst), errors(errors) {}

  bool shouldSkipFunctionBody(clang::Decl *function) override {
    return function->getASTContext().getSourceManager().isInSystemHeader(function->getLocation());
  }
  void HandleTranslationUnit(clang::ASTContext &context) override {
    useAst(context, errors.locations);
  }

private:
  AstCallback useAst;
  const ErrorRecorder &errors;
};

class AstAction : public clang::ASTFrontendAction {
public:
  AstAction(AstCallback useAst, const ErrorRecorder &errors) : useAst(useAst), errors(errors) {}

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef /*file*/) override {
    compiler.getFrontendOpts().SkipFunctionBodies = true;
    return std::make_unique<AstConsumer>(useAst, errors);
  }

private:
  AstCallback useAst;
  const ErrorRecorder &errors;
};

llvm::Expected<ParseOutcome> run(const Compilation &compilation, clang::FrontendAction &action,
                                 llvm::ArrayRef<std::string> extraFlags, ErrorRecorder &errors) {
  std::vector<std::string> arguments = {"/usr/bin/clang", "-fsyntax-only", "-w", "-ferror-limit=0",
                                        "-resource-dir=" INDEXLINT_RESOURCE_DIR};
  if (compilation.language == Language::Cuda)
    arguments.insert(arguments.end(),
                     {"-xcuda", "--cuda-device-only", "-nocudalib", "-nocudainc", "-fgpu-rdc",
                      "--cuda-gpu-arch=" + compilation.architecture.name(), "--cuda-feature=+ptx88",
                      "-Xclang", "-target-sdk-version=12.9", "-include",
                      "__clang_cuda_runtime_wrapper.h"});
  if (const auto &toolkit = compilation.toolkit)
    arguments.insert(arguments.end(), {"-isystem" + toolkit->includeFolder,
                                       "-isystem" + toolkit->includeFolder + "/cccl"});
  llvm::append_range(arguments, compilation.flags);
  llvm::append_range(arguments, extraFlags);
  arguments.insert(arguments.end(), {"-UNDEBUG", compilation.file});
  std::vector<const char *> pointers;
  for (const std::string &argument : arguments)
    pointers.push_back(argument.c_str());
  std::shared_ptr<clang::CompilerInvocation> invocation = clang::createInvocation(pointers);
  if (!invocation)
    return llvm::createStringError("Clang refuses its flags");
  invocation->getFrontendOpts().DisableFree = false;
  clang::CompilerInstance compiler(std::move(invocation));
  compiler.createVirtualFileSystem();
  compiler.createDiagnostics(&errors, /*ShouldOwnClient=*/false);
  compiler.ExecuteAction(action);
  errors.outcome.filesRead = {compilation.file};
  return std::move(errors.outcome);
}

} // namespace

Remark ParseOutcome::explain() const { return errors.front(); }

llvm::Expected<ParseOutcome> parse(const Compilation &compilation, AstCallback useAst) {
  ErrorRecorder errors;
  AstAction action(useAst, errors);
  return run(compilation, action, {}, errors);
}

llvm::Expected<ParseOutcome> runAction(const Compilation &compilation,
                                       clang::FrontendAction &action,
                                       llvm::ArrayRef<std::string> extraFlags) {
  ErrorRecorder errors;
  return run(compilation, action, extraFlags, errors);
}

} // namespace indexlint
