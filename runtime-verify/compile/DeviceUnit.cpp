#include "runtime-verify/compile/DeviceUnit.h"

#include "checks/frontend/Parse.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Mangle.h"
#include "clang/Frontend/ChainedDiagnosticConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"

namespace indexlint::runtime {
namespace {

using UnitCallback = llvm::function_ref<void(const DeviceUnit &)>;

class ErrorLocator : public clang::DiagnosticConsumer {
public:
  explicit ErrorLocator(std::shared_ptr<DeviceUnit> unit) : unit(std::move(unit)) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override {
    if (level < clang::DiagnosticsEngine::Error || diagnostic.getLocation().isInvalid())
      return;
    llvm::SmallString<128> message;
    diagnostic.FormatDiagnostic(message);
    unit->errors.push_back({diagnostic.getLocation(), message.str().str()});
  }

private:
  std::shared_ptr<DeviceUnit> unit;
};

class IncludeLocator : public clang::PPCallbacks {
public:
  explicit IncludeLocator(std::shared_ptr<DeviceUnit> unit) : unit(std::move(unit)) {}

  void InclusionDirective(clang::SourceLocation hash, const clang::Token & /*keyword*/,
                          llvm::StringRef /*name*/, bool /*isAngled*/,
                          clang::CharSourceRange /*nameRange*/,
                          clang::OptionalFileEntryRef /*file*/, llvm::StringRef /*searchPath*/,
                          llvm::StringRef /*relativePath*/, const clang::Module * /*module*/,
                          bool /*isImport*/, clang::SrcMgr::CharacteristicKind kind) override {
    if (!clang::SrcMgr::isSystem(kind))
      unit->userIncludes.push_back(hash);
  }

private:
  std::shared_ptr<DeviceUnit> unit;
};

class DefinitionCollector : public clang::ASTConsumer {
public:
  DefinitionCollector(std::shared_ptr<DeviceUnit> unit, UnitCallback use)
      : unit(std::move(unit)), use(use) {}

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl *declaration : group)
      collect(declaration);
    return true;
  }
  void HandleCXXStaticMemberVarInstantiation(clang::VarDecl *variable) override {
    collect(variable);
  }
  void HandleTranslationUnit(clang::ASTContext & /*context*/) override { use(*unit); }

  /// No kernel can call the host's library, whose bodies are much of the cost of a parse.
  bool shouldSkipFunctionBody(clang::Decl *declaration) override {
    const clang::FunctionDecl *function = declaration->getAsFunction();
    return function != nullptr && !function->hasAttr<clang::CUDADeviceAttr>() &&
           !function->hasAttr<clang::CUDAGlobalAttr>() &&
           unit->compiler->getSourceManager().isInSystemHeader(function->getLocation());
  }

private:
  void add(clang::Decl *definition) {
    unit->definitions.push_back(definition);
    if (unit->onDefinition)
      unit->onDefinition(definition);
  }

  void collect(clang::Decl *declaration) {
    if (llvm::isa<clang::FunctionDecl, clang::VarDecl>(declaration))
      add(declaration);
    else if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration))
      for (clang::Decl *member : llvm::cast<clang::DeclContext>(declaration)->decls())
        collect(member);
    else if (const auto *record = llvm::dyn_cast<clang::CXXRecordDecl>(declaration))
      for (clang::Decl *member : record->decls())
        if (llvm::isa<clang::VarDecl, clang::CXXRecordDecl>(member))
          collect(member);
  }

  std::shared_ptr<DeviceUnit> unit;
  UnitCallback use;
};

class CollectAction : public clang::ASTFrontendAction {
public:
  explicit CollectAction(UnitCallback use) : use(use) {}

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef /*file*/) override {
    auto unit = std::make_shared<DeviceUnit>();
    unit->compiler = &compiler;
    compiler.getFrontendOpts().SkipFunctionBodies = true;
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<IncludeLocator>(unit));
    clang::DiagnosticsEngine &diagnostics = compiler.getDiagnostics();
    ownedClient = diagnostics.takeClient();
    diagnostics.setClient(new clang::ChainedDiagnosticConsumer(
        diagnostics.getClient(), std::make_unique<ErrorLocator>(unit)));
    return std::make_unique<DefinitionCollector>(unit, use);
  }

private:
  UnitCallback use;
  std::unique_ptr<clang::DiagnosticConsumer> ownedClient;
};

std::string linkNameOf(clang::MangleContext &mangler, const clang::FunctionDecl &kernel) {
  if (!mangler.shouldMangleDeclName(&kernel))
    return kernel.getNameAsString();
  std::string name;
  llvm::raw_string_ostream stream(name);
  mangler.mangleName(clang::GlobalDecl(&kernel, clang::KernelReferenceKind::Kernel), stream);
  return name;
}

} // namespace

llvm::Expected<clang::FunctionDecl *> DeviceUnit::findKernel(llvm::StringRef linkName) const {
  const std::unique_ptr<clang::MangleContext> mangler(
      compiler->getASTContext().createMangleContext());
  for (clang::Decl *declaration : definitions) {
    auto *function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
    if (function == nullptr || !function->hasAttr<clang::CUDAGlobalAttr>() ||
        !function->doesThisDeclarationHaveABody() || function->isTemplated() ||
        function->isInvalidDecl() || linkNameOf(*mangler, *function) != linkName)
      continue;
    if (const CompileError *error = firstErrorIn(*function))
      return llvm::createStringError("the kernel does not compile: " + error->message);
    return function;
  }
  return llvm::createStringError(
      "the file does not define the kernel" +
      (errors.empty() ? "" : ", perhaps because of an error: " + errors.front().message));
}

const CompileError *DeviceUnit::firstErrorIn(const clang::Decl &declaration) const {
  if (errors.empty() || declaration.getSourceRange().isInvalid())
    return nullptr;
  const clang::SourceManager &sources = compiler->getSourceManager();
  const clang::CharSourceRange range = sources.getExpansionRange(declaration.getSourceRange());
  const auto first = llvm::find_if(errors, [&](const CompileError &error) {
    return sources.isPointWithin(sources.getExpansionLoc(error.location), range.getBegin(),
                                 range.getEnd());
  });
  return first != errors.end() ? &*first : nullptr;
}

bool DeviceUnit::hasErrorsIn(const clang::Decl &declaration) const {
  return declaration.isInvalidDecl() || firstErrorIn(declaration) != nullptr;
}

llvm::Error parseDeviceUnit(const frontend::Compilation &compilation, UnitCallback use) {
  bool wasParsed = false;
  const auto useOnce = [&](const DeviceUnit &unit) {
    wasParsed = true;
    use(unit);
  };
  CollectAction action(useOnce);
  llvm::Expected<frontend::ParseOutcome> outcome = frontend::runAction(compilation, action);
  if (!outcome)
    return outcome.takeError();
  return wasParsed ? llvm::Error::success() : llvm::createStringError("the file cannot be parsed");
}

} // namespace indexlint::runtime
