#include "tests/frontend/ScratchProject.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/FrontendAction.h"

namespace indexlint::frontend {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

template <typename Declaration>
const Declaration &find(clang::ASTContext &context, const char *name) {
  const auto found = context.getTranslationUnitDecl()->lookup(&context.Idents.get(name));
  if (found.empty())
    throw std::runtime_error(std::string("no declaration of ") + name);
  return *llvm::cast<Declaration>(found.front());
}

bool hasBody(clang::ASTContext &context, const char *function) {
  return find<clang::FunctionDecl>(context, function).getBody() != nullptr;
}

class Ast : public ScratchProject {
protected:
  void inspect(llvm::StringRef file,
               llvm::function_ref<void(clang::ASTContext &, llvm::ArrayRef<clang::SourceLocation>)>
                   check) const {
    bool wasCalled = false;
    valueOf(parse(valueOf(compilationOf(file)), [&](const ParsedAst &ast) {
      wasCalled = true;
      check(ast.context, ast.errors);
    }));
    EXPECT_TRUE(wasCalled);
  }

  void writeLibraryUser() {
    write("system/library.h",
          "inline int plain() { return 1; }\nconstexpr int constant() { return 2; }\n");
    write("a.cpp", "#include <library.h>\nint own() { return plain() + EXTRA; }\n");
    options.compilerFlags = {"-isystem", "system"};
  }
};

TEST_F(Ast, KeepsTheAttributesThatTheAnalysisReads) {
  inspect(TEST_SOURCE_DIR "/data/dialect.cu", [](clang::ASTContext &context, auto /*errors*/) {
    EXPECT_FALSE(find<clang::FunctionDecl>(context, "eitherSide").isInlined());
    EXPECT_TRUE(find<clang::VarDecl>(context, "counter").hasAttr<clang::CUDADeviceAttr>());
    EXPECT_TRUE(
        find<clang::FunctionDecl>(context, "bounded").hasAttr<clang::CUDALaunchBoundsAttr>());
    EXPECT_TRUE(find<clang::FunctionDecl>(context, "clustered").hasAttr<clang::AnnotateAttr>());
  });
}

TEST_F(Ast, ItsScopeHoldsOnlyTheProjectsDeclarations) {
  write("own.h", "#pragma once\n#include <vector>\nint precompiled;\n");
  write("a.cu", "#include \"own.h\"\nint parsed = min(1, 2);\n");
  for (const char *cacheFolder : {"", "cache"}) {
    options.cacheFolder = cacheFolder;
    inspect("a.cu", [](clang::ASTContext &context, auto /*errors*/) {
      std::vector<std::string> names;
      for (const clang::Decl *declaration : context.getTraversalScope())
        names.push_back(llvm::cast<clang::NamedDecl>(declaration)->getNameAsString());
      EXPECT_THAT(names, ElementsAre("precompiled", "parsed"));
    });
  }
}

TEST_F(Ast, DispatchMacrosInstantiateKernelsWithRealTypes) {
  inspect(TEST_SOURCE_DIR "/data/extension.cu", [](clang::ASTContext &context, auto /*errors*/) {
    std::vector<std::string> types;
    for (const auto *kernel : find<clang::FunctionTemplateDecl>(context, "scale").specializations())
      if (kernel->hasBody())
        types.push_back(kernel->getTemplateSpecializationArgs()->get(0).getAsType().getAsString());
    EXPECT_THAT(types, UnorderedElementsAre("float", "double", "struct c10::Half"));
  });
}

TEST_F(Ast, ComesWithThePlacesOfItsErrorsUnderTheNameGiven) {
  write("src/a.c", "int fine;\nint wrong = missing;\n");
  inspect("./src/a.c",
          [](clang::ASTContext &context, llvm::ArrayRef<clang::SourceLocation> errors) {
            ASSERT_EQ(errors.size(), 1U);
            EXPECT_EQ(errors[0].printToString(context.getSourceManager()), "./src/a.c:2:13");
          });
}

TEST_F(Ast, LacksOnlyTheBodiesOfPlainLibraryFunctions) {
  writeLibraryUser();
  options.defines = {"EXTRA=1"};
  inspect("a.cpp", [](clang::ASTContext &context, auto /*errors*/) {
    EXPECT_TRUE(hasBody(context, "own"));
    EXPECT_TRUE(hasBody(context, "constant"));
    EXPECT_FALSE(hasBody(context, "plain"));
  });
}

class BodyLister : public clang::ASTFrontendAction {
public:
  std::vector<std::string> functionsWithBodies;

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance & /*compiler*/,
                                                        llvm::StringRef /*file*/) override {
    struct Consumer : clang::ASTConsumer {
      explicit Consumer(std::vector<std::string> &names) : names(names) {}
      void HandleTranslationUnit(clang::ASTContext &context) override {
        for (const char *name : {"plain", "own"})
          if (hasBody(context, name))
            names.emplace_back(name);
      }
      std::vector<std::string> &names;
    };
    return std::make_unique<Consumer>(functionsWithBodies);
  }
};

TEST_F(Ast, AnActionGetsEveryBodyAndItsOwnFlags) {
  writeLibraryUser();
  BodyLister action;
  EXPECT_TRUE(
      valueOf(runAction(valueOf(compilationOf("a.cpp")), action, {"-DEXTRA=1"})).isComplete());
  EXPECT_THAT(action.functionsWithBodies, ElementsAre("plain", "own"));
}

} // namespace
} // namespace indexlint::frontend
