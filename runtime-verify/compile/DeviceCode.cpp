#include "runtime-verify/compile/DeviceCode.h"

#include "runtime-verify/compile/DeviceUnit.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"

namespace indexlint::runtime {
namespace {

class FirstError : public clang::DiagnosticConsumer {
public:
  llvm::SmallString<128> message;

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override {
    if (level >= clang::DiagnosticsEngine::Error && message.empty())
      diagnostic.FormatDiagnostic(message);
  }
};

clang::CodeGenOptions codeGenOptions(const clang::CompilerInstance &compiler) {
  clang::CodeGenOptions options = compiler.getCodeGenOpts();
  options.OptimizationLevel = 0;
  options.DisableO0ImplyOptNone = 1;
  options.DiscardValueNames = 0;
  options.DebugColumnInfo = 1;
  options.setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
  return options;
}

/// Leaves a library's accesses to be located at the user's call, and broken functions undefined.
void keepUsableBodies(const DeviceUnit &unit, clang::CodeGenerator &generator) {
  for (llvm::Function &function : *generator.GetModule()) {
    const clang::Decl *declaration =
        function.isDeclaration() ? nullptr : generator.GetDeclForMangledName(function.getName());
    if (declaration == nullptr)
      continue;
    if (unit.hasErrorsIn(*declaration)) {
      function.deleteBody();
      function.setComdat(nullptr);
    } else if (unit.compiler->getSourceManager().isInSystemHeader(declaration->getLocation())) {
      llvm::stripDebugInfo(function);
    }
  }
}

/// The file's device functions and, if one is given, that kernel.
llvm::Expected<std::unique_ptr<llvm::Module>>
generate(const DeviceUnit &unit, llvm::LLVMContext &context, clang::FunctionDecl *kernel) {

  // The generator stops at any error that its diagnostics have seen, so it gets its own.
  clang::CompilerInstance &compiler = *unit.compiler;
  FirstError error;
  clang::DiagnosticsEngine diagnostics(compiler.getDiagnostics().getDiagnosticIDs(),
                                       compiler.getDiagnosticOpts(), &error,
                                       /*ShouldOwnClient=*/false);
  diagnostics.setSourceManager(&compiler.getSourceManager());

  const clang::CodeGenOptions options = codeGenOptions(compiler);
  const std::unique_ptr<clang::CodeGenerator> generator = clang::CreateLLVMCodeGen(
      diagnostics, "device", compiler.getVirtualFileSystemPtr(), compiler.getHeaderSearchOpts(),
      compiler.getPreprocessorOpts(), options, context);
  generator->Initialize(compiler.getASTContext());

  unit.onDefinition = [&](clang::Decl *definition) {
    const bool isOtherKernel = definition != kernel && definition->hasAttr<clang::CUDAGlobalAttr>();
    if (!isOtherKernel && !unit.hasErrorsIn(*definition))
      generator->HandleTopLevelDecl(clang::DeclGroupRef(definition));
  };
  // A copy, since generating code loads more definitions.
  llvm::for_each(std::vector(unit.definitions), unit.onDefinition);
  if (kernel != nullptr)
    generator->GetAddrOfGlobal({kernel, clang::KernelReferenceKind::Kernel},
                               /*isForDefinition=*/false);
  generator->HandleTranslationUnit(compiler.getASTContext());
  unit.onDefinition = nullptr;
  if (generator->GetModule() == nullptr)
    return llvm::createStringError("the kernel does not compile: " + error.message);

  keepUsableBodies(unit, *generator);
  return generator->ReleaseModule();
}

llvm::Expected<CompiledKernel> compileKernel(const DeviceUnit &unit, llvm::StringRef linkName) {
  llvm::Expected<clang::FunctionDecl *> kernel = unit.findKernel(linkName);
  if (!kernel)
    return kernel.takeError();
  CompiledKernel compiled;
  compiled.code.context = std::make_unique<llvm::LLVMContext>();
  if (llvm::Error error =
          generate(unit, *compiled.code.context, *kernel).moveInto(compiled.code.module))
    return error;
  for (llvm::Function &function : *compiled.code.module)
    if (function.getCallingConv() == llvm::CallingConv::PTX_Kernel && !function.isDeclaration())
      compiled.function = &function;
  if (compiled.function == nullptr)
    return llvm::createStringError("Clang generates no code for the kernel");
  return compiled;
}

} // namespace

OwnedModule::OwnedModule() = default;
OwnedModule::OwnedModule(OwnedModule &&) noexcept = default;
OwnedModule::~OwnedModule() = default;

llvm::Error linkDeviceFunctions(CompiledKernel &kernel, const frontend::Compilation &other) {
  // A function that stays undefined halts the run where it is called.
  return parseDeviceUnit(other, [&](const DeviceUnit &unit) {
    if (auto module = llvm::expectedToOptional(generate(unit, *kernel.code.context, nullptr)))
      llvm::Linker::linkModules(*kernel.code.module, std::move(*module),
                                llvm::Linker::LinkOnlyNeeded);
  });
}

llvm::Error withDeviceCode(const frontend::Compilation &compilation,
                           llvm::function_ref<void(KernelCompiler)> use) {
  return parseDeviceUnit(compilation, [&](const DeviceUnit &unit) {
    use([&](llvm::StringRef linkName) { return compileKernel(unit, linkName); });
  });
}

} // namespace indexlint::runtime
