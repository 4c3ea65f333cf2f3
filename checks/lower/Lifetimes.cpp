#include "checks/lower/FunctionLowering.h"
#include "checks/lower/library/standard/SmartPointers.h"
#include "checks/lower/library/standard/Vectors.h"

#include "llvm/Support/SaveAndRestore.h"

namespace indexlint::lower {
namespace {

/// The message of a failed check, as glog and its many copies make it. Its destructor, which is
/// seldom in sight, ends the program.
bool isFatalMessage(const clang::Expr &initial) {
  const auto *construction =
      llvm::dyn_cast<clang::CXXConstructExpr>(initial.IgnoreParenCasts()->IgnoreImplicit());
  const auto saysFatal = [](const clang::Expr *argument) {
    const auto *level = llvm::dyn_cast<clang::DeclRefExpr>(argument->IgnoreParenImpCasts());
    return level != nullptr && level->getDecl()->getNameAsString().ends_with("FATAL");
  };
  const llvm::StringRef name = classNameOf(initial.getType());
  return name.starts_with("LogMessageFatal") ||
         (name.contains("Message") && construction != nullptr &&
          llvm::any_of(construction->arguments(), saysFatal));
}

} // namespace

std::optional<NodeId> FunctionLowering::destruction(NodeId object, clang::QualType type,
                                                    SourceRange range) {
  const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition() || record->isInvalidDecl() ||
      record->hasTrivialDestructor() || record->getDestructor() == nullptr)
    return std::nullopt;
  const clang::CXXDestructorDecl &destructor = *record->getDestructor();
  if (unit.isLibrary(*record)) {
    if (ownsDeviceMemory(type))
      return nodes.make(Op::Free, kVoid, {nodes.load(kPointer, object)}, 0, {range, {}});
    return destructor.isNoReturn() ? nodes.make(Op::Abort, kVoid)
                                   : letGo(*this, object, type, range);
  }
  if (!destructor.isUserProvided())
    return destructionOfParts(object, *record, range);
  const NodeId callee = nodes.make(Op::Function, kPointer, {}, unit.functionIndex(destructor));
  const NodeId call = nodes.make(Op::Call, kVoid, {callee, object}, 0, {range, {}});
  return destructor.isNoReturn() ? nodes.sequence({call, nodes.make(Op::Abort, kVoid)}) : call;
}

std::optional<NodeId> FunctionLowering::destructionOfParts(NodeId object,
                                                           const clang::CXXRecordDecl &record,
                                                           SourceRange range) {
  if (record.isUnion() || record.isInvalidDecl())
    return std::nullopt;
  Steps steps;
  const auto add = [&](uint64_t offset, clang::QualType type) {
    if (const std::optional<NodeId> step = destruction(nodes.field(object, offset), type, range))
      steps.insert(steps.begin(), *step);
  };
  for (const clang::CXXBaseSpecifier &base : record.bases())
    if (!base.isVirtual())
      add(unit.offsetOf(*base.getType()->getAsCXXRecordDecl(), record), base.getType());
  for (const clang::FieldDecl *field : record.fields())
    if (field->getType()->isRecordType())
      add(unit.offsetOf(*field), field->getType());
  return steps.empty() ? std::nullopt : std::optional(nodes.sequence(steps));
}

NodeId FunctionLowering::deleteObject(NodeId object, clang::QualType type, SourceRange range) {
  Steps steps;
  object = nodes.keep(object, steps);
  const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
  const clang::CXXDestructorDecl *destructor =
      record != nullptr && record->hasDefinition() ? record->getDestructor() : nullptr;
  // A class may own a pointer to itself.
  if (destructor != nullptr && !unit.isLibrary(*record) && deletedClasses.insert(record).second) {
    const std::optional<NodeId> step =
        !destructor->isVirtual()
            ? destruction(object, type, range)
            : nodes.make(Op::Call, kVoid,
                         {virtualCallee(object, {destructor, clang::Dtor_Complete}), object}, 0,
                         {range, {}});
    deletedClasses.erase(record);
    if (step)
      steps.push_back(nodes.when(object, *step));
  }
  return nodes.after(steps, nodes.make(Op::Free, kVoid, {object}));
}

NodeId FunctionLowering::deletion(const clang::CXXDeleteExpr &expression) {
  const NodeId object = nodes.cast(kPointer, value(*expression.getArgument()));
  return expression.isArrayForm()
             ? nodes.make(Op::Free, kVoid, {object})
             : deleteObject(object, expression.getDestroyedType(), spell(expression).range);
}

void FunctionLowering::scheduleDestruction(NodeId object, const clang::Expr &initial,
                                           Steps &steps) {
  if (temporaries == nullptr)
    return;
  const std::optional<NodeId> step =
      isFatalMessage(initial) ? nodes.make(Op::Abort, kVoid)
                              : destruction(object, initial.getType(), spell(initial).range);
  if (!step)
    return;
  temporaries->push_back({nodes.addLocal({"", {}, kBool.bytes()}), *step});
  steps.push_back(nodes.store(nodes.local(temporaries->back().wasMade), nodes.constant(1, kBool)));
}

NodeId FunctionLowering::fullExpression(llvm::function_ref<NodeId()> lowerIt) {
  std::vector<Temporary> made;
  const llvm::SaveAndRestore current(temporaries, &made);
  const NodeId whole = lowerIt();
  if (made.empty())
    return whole;
  Steps steps;
  for (const Temporary &each : made)
    steps.push_back(nodes.store(nodes.declare(each.wasMade), nodes.constant(0, kBool)));
  const NodeId result = nodes.keep(whole, steps);
  for (const Temporary &each : llvm::reverse(made))
    steps.push_back(nodes.make(
        Op::If, kVoid,
        {nodes.load(kBool, nodes.local(each.wasMade)), each.destruction, nodes.nothing()}));
  return nodes.after(steps, result);
}

NodeId FunctionLowering::closeScope(NodeId body, size_t kept) {
  for (; cleanUps.size() > kept; cleanUps.pop_back())
    body = nodes.make(Op::Finally, nodes.typeOf(body), {body, cleanUps.back()});
  return body;
}

NodeId FunctionLowering::tryStatement(const clang::CXXTryStmt &statement) {
  Steps parts{this->statement(statement.getTryBlock())};
  bool catchesAll = false;
  for (unsigned index = 0; index < statement.getNumHandlers(); ++index) {
    const clang::CXXCatchStmt &handler = *statement.getHandler(index);
    Steps steps;
    if (const clang::VarDecl *caught = handler.getExceptionDecl()) {
      const Variable described = unit.describe(*caught);
      locals[caught] = nodes.addLocal(described);
      steps.push_back(nodes.fill(nodes.declare(locals[caught]), described.bytes, Filling::Opaque));
    } else {
      catchesAll = true;
    }
    parts.push_back(nodes.after(steps, this->statement(handler.getHandlerBlock())));
  }
  return nodes.detailed(catchesAll, nodes.make(Op::Try, kVoid, parts));
}

} // namespace indexlint::lower
