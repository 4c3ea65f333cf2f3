#include "checks/lower/Signatures.h"

#include "checks/support/bytes/StableHash.h"

#include "clang/AST/DeclCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace indexlint::lower {
namespace {

class SignatureMaker {
public:
  explicit SignatureMaker(const UnitLowering &unit) : unit(unit), ast(unit.context()) {}

  Signature make(const clang::FunctionDecl &kernel) && {
    for (const auto [position, parameter] : llvm::enumerate(kernel.parameters()))
      add(parameter->getName(), llvm::formatv("argument {0}", position), parameter->getType());
    // NOLINTNEXTLINE(modernize-loop-convert): a record's members add to the list.
    for (size_t number = 0; number < records.size(); ++number)
      addMembers(*records[number], number);
    if (!lambdaTexts.empty())
      signature.lambdas = support::stableHashOf({lambdaTexts});
    return std::move(signature);
  }

private:
  /// Records are known by the order in which they turn up, so that renaming one changes nothing.
  std::string describe(clang::QualType type) {
    if (type->isPointerType() || type->isReferenceType())
      return "*" + describe(type->getPointeeType());
    if (const clang::ConstantArrayType *array = ast.getAsConstantArrayType(type))
      return llvm::formatv("[{0}]{1}", array->getZExtSize(), describe(array->getElementType()));
    const std::optional<uint64_t> bytes = unit.sizeOf(type);
    const clang::RecordDecl *record = type->getAsRecordDecl();
    if (!bytes || record == nullptr || unit.isLibrary(*record))
      return llvm::formatv("{0}{1}", type->isRealFloatingType() ? "f" : "", bytes.value_or(0));
    records.insert(record);
    return llvm::formatv("#{0}:{1}", llvm::find(records, record) - records.begin(), *bytes);
  }

  void add(const llvm::Twine &name, const std::string &place, clang::QualType type) {
    signature.slots.push_back({name.str(), place + " " + describe(type)});
  }

  void addMembers(const clang::RecordDecl &record, size_t number) {
    const auto at = [&](uint64_t bits) { return llvm::formatv("#{0}+{1}", number, bits).str(); };
    const auto *whole = llvm::dyn_cast<clang::CXXRecordDecl>(&record);
    if (whole != nullptr)
      for (const clang::CXXBaseSpecifier &base : whole->bases())
        if (!base.isVirtual())
          add("", at(8 * unit.offsetOf(*base.getType()->getAsCXXRecordDecl(), *whole)),
              base.getType());
    if (whole == nullptr || !whole->isLambda()) {
      for (const clang::FieldDecl *field : record.fields())
        add(field->getName().empty() ? ""
                                     : llvm::formatv("#{0}.{1}", number, field->getName()).str(),
            at(ast.getFieldOffset(field)), field->getType());
      return;
    }
    // A capture under another name is another variable.
    for (const auto [field, capture] : llvm::zip(record.fields(), whole->captures()))
      add("",
          at(ast.getFieldOffset(field)) + " " +
              (capture.capturesVariable() ? capture.getCapturedVar()->getName().str() : ""),
          field->getType());
    const clang::SourceManager &sources = ast.getSourceManager();
    llvm::copy_if(clang::Lexer::getSourceText(
                      sources.getExpansionRange(whole->getLambdaCallOperator()->getSourceRange()),
                      sources, ast.getLangOpts()),
                  std::back_inserter(lambdaTexts), std::not_fn(llvm::isSpace));
  }

  const UnitLowering &unit;
  const clang::ASTContext &ast;
  llvm::SetVector<const clang::RecordDecl *> records;
  std::string lambdaTexts;
  Signature signature;
};

} // namespace

Signature signatureOf(const UnitLowering &unit, const clang::FunctionDecl &kernel) {
  return SignatureMaker(unit).make(kernel);
}

} // namespace indexlint::lower
