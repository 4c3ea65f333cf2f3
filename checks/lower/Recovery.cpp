#include "checks/frontend/text/Lexer.h"
#include "checks/lower/FunctionLowering.h"

#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringSet.h"

namespace indexlint::lower {
namespace {

bool isBroken(const clang::Expr &value) {
  return value.containsErrors() || value.isTypeDependent() || value.isValueDependent();
}

bool assigns(const clang::Stmt &whole) {
  if (const auto *binary = llvm::dyn_cast<clang::BinaryOperator>(&whole))
    return binary->isAssignmentOp();
  const auto *overloaded = llvm::dyn_cast<clang::CXXOperatorCallExpr>(&whole);
  return overloaded != nullptr && overloaded->isAssignmentOp();
}

/// Whether it is known to do no more with its parts than to read them.
bool onlyReads(const clang::Stmt &whole) {
  const auto *overloaded = llvm::dyn_cast<clang::CXXOperatorCallExpr>(&whole);
  if (overloaded != nullptr)
    return overloaded->isInfixBinaryOp() && !assigns(whole) &&
           overloaded->getOperator() != clang::OO_GreaterGreater;
  return !assigns(whole) &&
         llvm::isa<clang::BinaryOperator, clang::ArraySubscriptExpr, clang::CastExpr,
                   clang::ParenExpr, clang::ParenListExpr, clang::InitListExpr>(whole);
}

} // namespace

bool FunctionLowering::isSpoiled(const clang::Stmt &statement) {
  const llvm::SmallVector<size_t> errors = unit.errorsIn(statement.getSourceRange());
  explainedErrors.insert_range(errors);
  const auto *expression = llvm::dyn_cast<clang::Expr>(&statement);
  return expression != nullptr ? isBroken(*expression) : !errors.empty();
}

// Its sound parts are evaluated. It may have changed any variable among them, and checked any
// number.
NodeId FunctionLowering::spoiledParts(const clang::Stmt &whole, ScalarType type) {
  Steps steps;
  Steps numbers;
  Steps pointers;
  for (const clang::Stmt *child : whole.children()) {
    const auto *part = llvm::dyn_cast_or_null<clang::Expr>(child);
    if (part == nullptr || part->getType().isNull() || part->hasPlaceholderType())
      continue;
    const ScalarType own = isBroken(*part) ? kInt64 : unit.scalarType(part->getType());
    if (isBroken(*part)) {
      numbers.push_back(nodes.keep(spoiled(*part, own), steps));
      continue;
    }
    const NodeId held = nodes.keep(value(*part), steps);
    if (nodes.typeOf(held).isPointer() ? !onlyReads(whole) : own.isInteger())
      (nodes.typeOf(held).isPointer() ? pointers : numbers).push_back(held);
    if (!onlyReads(whole) && part->isLValue() && !own.isVoid() &&
        !part->getType().isConstQualified() && !part->HasSideEffects(unit.context()))
      steps.push_back(nodes.fill(lower(*part), own.bytes(), Filling::Opaque));
  }
  const SourceRange range = unit.rangeOf(whole.getSourceRange());
  steps.push_back(nodes.detailed(
      UnseenCode::Absent, nodes.make(Op::Unseen, kVoid, pointers,
                                     static_cast<int64_t>(Cooperation::AnyThreads), {range, {}})));
  if (&whole == discarded && !assigns(whole) && runsOnlyOnHost)
    steps.push_back(nodes.assume(nodes.unknown(kBool, Opacity::Unmodelled, numbers)));
  // With its text, so that the gate sees a change to it.
  return nodes.after(steps, nodes.unknown(type, Opacity::Unmodelled, numbers,
                                          unit.spellingOf(whole.getSourceRange())));
}

NodeId FunctionLowering::spoiled(const clang::Stmt &statement, ScalarType type) {
  const auto *whole = llvm::dyn_cast<clang::Expr>(&statement);
  if (whole == nullptr)
    return spoiledParts(statement, type);
  const clang::Expr &bare = *whole->IgnoreParens();
  if (!isBroken(bare) && !bare.getType().isNull() && !bare.hasPlaceholderType() &&
      !unit.scalarType(bare.getType()).isVoid())
    return type.isVoid() ? nodes.sequence({value(bare), nodes.nothing()})
                         : nodes.cast(type, value(bare));
  const auto *logical = llvm::dyn_cast<clang::BinaryOperator>(&bare);
  if (logical != nullptr && logical->isLogicalOp()) {
    const NodeId left = spoiled(*logical->getLHS(), kBool);
    const NodeId both =
        nodes.binary(logical->getOpcode() == clang::BO_LAnd ? Operator::And : Operator::Or, kBool,
                     left, spoiled(*logical->getRHS(), kBool));
    return type.isVoid() ? both : nodes.cast(type, both);
  }
  if (const auto *choice = llvm::dyn_cast<clang::ConditionalOperator>(&bare))
    return nodes.make(Op::If, type,
                      {spoiled(*choice->getCond(), kBool), spoiled(*choice->getTrueExpr(), type),
                       spoiled(*choice->getFalseExpr(), type)});
  return isBroken(bare) || bare.getType().isNull() || bare.hasPlaceholderType()
             ? spoiledParts(bare, type)
             : nodes.sequence({lower(bare), nodes.unknown(type)});
}

std::optional<NodeId> FunctionLowering::droppedBetween(clang::SourceRange before,
                                                       clang::SourceRange after) {
  llvm::SmallVector<size_t> errors = unit.errorsIn({before.getEnd(), after.getBegin()});
  for (const clang::SourceRange neighbour : {before, after})
    llvm::erase_if(
        errors, [&](size_t error) { return llvm::is_contained(unit.errorsIn(neighbour), error); });
  return errors.empty() ? std::nullopt
                        : std::optional(droppedWithin({before.getEnd(), after.getBegin()}, errors));
}

// Clang drops a statement that it cannot make sense of, so only its text says what it touches.
NodeId FunctionLowering::droppedWithin(clang::SourceRange text, llvm::ArrayRef<size_t> errors) {
  clang::ASTContext &context = unit.context();
  const clang::SourceManager &sources = context.getSourceManager();
  const auto textPlace = [&](clang::SourceLocation place) {
    return sources.getDecomposedLoc(sources.getFileLoc(place));
  };
  const auto [file, begin] = textPlace(text.getBegin());
  const auto [endFile, end] = textPlace(text.getEnd());
  // Within a macro, or across two, the text may be anything.
  const bool isInMacro = file != endFile || end <= begin;
  llvm::StringSet<> words;
  bool hidesNames = isInMacro;
  for (const frontend::Lexeme &lexeme :
       frontend::lexCode(isInMacro ? "" : sources.getBufferData(file).slice(begin, end)))
    if (lexeme.kind == frontend::Lexeme::Kind::Name && words.insert(lexeme.spelling).second)
      hidesNames |= context.Idents.get(lexeme.spelling).hadMacroDefinition();
  explainedErrors.insert_range(errors);

  // It may be a call that is given the address of every variable that it names.
  Steps touched{nodes.unknown(kPointer)};
  std::vector<std::pair<uint32_t, const clang::VarDecl *>> variables;
  for (const auto &[declared, local] : locals)
    if ((hidesNames || words.contains(declared->getName())) &&
        !declared->getType().getNonReferenceType().isConstQualified())
      variables.emplace_back(local, llvm::cast<clang::VarDecl>(declared));
  llvm::sort(variables, llvm::less_first());
  for (const llvm::StringRef word :
       std::set<llvm::StringRef>(words.keys().begin(), words.keys().end()))
    for (const clang::NamedDecl *found :
         context.getTranslationUnitDecl()->lookup(&context.Idents.get(word)))
      if (const auto *global = llvm::dyn_cast<clang::VarDecl>(found);
          global != nullptr && !global->getType().isConstQualified())
        variables.emplace_back(0, global);
  for (const clang::VarDecl *variable : llvm::make_second_range(variables))
    touched.push_back(lower(*clang::DeclRefExpr::Create(
        context, {}, {}, const_cast<clang::VarDecl *>(variable), false, clang::SourceLocation(),
        variable->getType().getNonReferenceType(), clang::VK_LValue)));
  if (thisPointer)
    touched.push_back(*thisPointer);
  const Spelled place{unit.rangeOf(text.getBegin()), {}};
  Steps steps{nodes.detailed(UnseenCode::Errors, nodes.make(Op::Unseen, kVoid, {}, 0, place)),
              nodes.make(Op::Call, kVoid, touched, 0, place), nodes.assume(nodes.unknown(kBool))};
  for (const auto &[word, departure] : {std::pair("return", Op::Return),
                                        {"goto", Op::Return},
                                        {"break", Op::Break},
                                        {"continue", Op::Continue}})
    if (words.contains(word) || (hidesNames && departure == Op::Return))
      steps.push_back(nodes.when(nodes.unknown(kBool), nodes.make(departure, kVoid)));
  return nodes.sequence(steps);
}

} // namespace indexlint::lower
