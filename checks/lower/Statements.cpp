#include "checks/lower/Assembly.h"
#include "checks/lower/FunctionLowering.h"
#include "checks/model/symbolic/Launch.h"

#include "clang/AST/Attr.h"

namespace indexlint::lower {

NodeId FunctionLowering::condition(const clang::Expr *test, const clang::Stmt *variable) {
  if (test == nullptr)
    return nodes.constant(1, kBool);
  Steps steps;
  if (variable != nullptr)
    steps.push_back(statement(variable));
  return nodes.after(steps, isSpoiled(*test) ? spoiled(*test, kBool) : fullExpression([&] {
                       return nodes.cast(kBool, value(*test));
                     }));
}

NodeId FunctionLowering::declaration(const clang::VarDecl &variable) {
  if (!variable.hasLocalStorage() || variable.hasAttr<clang::CUDASharedAttr>())
    return nodes.nothing();
  const Variable described = unit.describe(variable);
  const uint32_t local = nodes.addLocal(described);
  locals[&variable] = local;
  Steps steps{nodes.declare(local)};
  const clang::Expr *initial = variable.getInit();
  const llvm::SmallVector<size_t> errors = unit.errorsIn(variable.getSourceRange());
  explainedErrors.insert_range(errors);
  if (variable.isInvalidDecl() || (initial != nullptr ? isSpoiled(*initial) : !errors.empty())) {
    if (initial != nullptr)
      steps.push_back(spoiled(*initial, kVoid));
    return nodes.after(steps, nodes.fill(nodes.local(local), described.bytes, Filling::Opaque));
  }
  if (initial != nullptr)
    steps.push_back(fullExpression([&] {
      return initialise(nodes.local(local), variable.getType(), *initial,
                        {described.range, described.name});
    }));
  // A variable that is built in its function's result lives on there.
  if (!variable.isNRVOVariable())
    if (const auto step = destruction(nodes.local(local), variable.getType(), described.range))
      cleanUps.push_back(*step);
  if (const auto *unpacked = llvm::dyn_cast<clang::DecompositionDecl>(&variable)) {
    for (const clang::BindingDecl *binding : unpacked->bindings()) {
      if (const clang::VarDecl *holder = binding->getHoldingVar())
        steps.push_back(declaration(*holder));
    }
  }
  return nodes.sequence(steps);
}

NodeId FunctionLowering::ifStatement(const clang::IfStmt &statement) {
  const NodeId setUp = this->statement(statement.getInit());
  if (statement.isConsteval())
    return this->statement(statement.isNegatedConsteval() ? statement.getThen()
                                                          : statement.getElse());
  if (const auto taken = statement.getNondiscardedCase(unit.context())) {
    explainedErrors.insert_range(
        unit.errorsIn(*taken == statement.getThen() && statement.getElse() != nullptr
                          ? statement.getElse()->getSourceRange()
                          : clang::SourceRange()));
    return nodes.sequence({setUp, this->statement(statement.getConditionVariableDeclStmt()),
                           this->statement(*taken)});
  }
  const NodeId test = condition(statement.getCond(), statement.getConditionVariableDeclStmt());
  const NodeId whenTrue = this->statement(statement.getThen());
  const NodeId whenFalse = this->statement(statement.getElse());
  return nodes.sequence({setUp, nodes.make(Op::If, kVoid, {test, whenTrue, whenFalse})});
}

NodeId FunctionLowering::loop(const clang::Stmt &whole, NodeId test, NodeId body,
                              const clang::Expr *step) {
  const NodeId lowered = nodes.make(Op::Loop, kVoid, {test, body, statement(step)}, 0,
                                    {unit.rangeOf(whole.getBeginLoc()), {}});
  return nodes.detailed(llvm::isa<clang::DoStmt>(whole), lowered);
}

NodeId FunctionLowering::switchStatement(const clang::SwitchStmt &statement) {
  const NodeId setUp = nodes.sequence({this->statement(statement.getInit()),
                                       this->statement(statement.getConditionVariableDeclStmt())});
  const clang::Expr &selector = *statement.getCond();
  Steps operands{isSpoiled(selector) ? spoiled(selector, kInt32) : value(selector)};
  const clang::Stmt *whole = statement.getBody();
  llvm::ArrayRef<const clang::Stmt *> parts(whole);
  if (const auto *block = llvm::dyn_cast<clang::CompoundStmt>(whole))
    parts = llvm::ArrayRef<const clang::Stmt *>(block->body_begin(), block->size());

  std::vector<Steps> bodies;
  for (const clang::Stmt *part : parts) {
    if (bodies.empty() || llvm::isa<clang::SwitchCase>(part)) {
      operands.push_back(nodes.make(Op::Case, kVoid, {0}));
      bodies.emplace_back();
    }
    while (const auto *label = llvm::dyn_cast_or_null<clang::SwitchCase>(part)) {
      if (const auto *match = llvm::dyn_cast<clang::CaseStmt>(label)) {
        hasUnsupportedFlow |= match->caseStmtIsGNURange();
        const NodeId constant = isSpoiled(*match->getLHS())
                                    ? nodes.unknown(nodes.typeOf(operands.front()))
                                    : value(*match->getLHS());
        nodes[operands.back()].operands.push_back(constant);
      } else {
        nodes.detailed(true, operands.back());
      }
      part = label->getSubStmt();
    }
    bodies.back().push_back(this->statement(part));
  }
  for (const auto [body, branch] : llvm::zip(bodies, llvm::drop_begin(operands))) {
    const NodeId steps = nodes.sequence(body);
    nodes[branch].operands[0] = steps;
  }
  return nodes.sequence({setUp, nodes.make(Op::Switch, kVoid, operands)});
}

NodeId FunctionLowering::returnStatement(const clang::ReturnStmt &statement) {
  const clang::Expr *result = statement.getRetValue();
  if (result == nullptr)
    return nodes.make(Op::Return, kVoid);
  if (isSpoiled(*result))
    return nodes.sequence({spoiled(*result, kVoid), nodes.make(Op::Return, kVoid)});
  if (returnSlot)
    return nodes.sequence(
        {fullExpression([&] { return initialise(*returnSlot, result->getType(), *result); }),
         nodes.make(Op::Return, kVoid)});
  return nodes.make(Op::Return, kVoid, {fullExpression([&] { return lower(*result); })});
}

int64_t FunctionLowering::labelNumber(const clang::LabelDecl *label) {
  return labels.try_emplace(label, labels.size()).first->second;
}

NodeId FunctionLowering::statement(const clang::Stmt *statement) {
  if (statement == nullptr)
    return nodes.nothing();
  const size_t kept = cleanUps.size();
  const NodeId lowered = bareStatement(*statement);
  // A declaration's scope is that of the statement around it.
  return llvm::isa<clang::DeclStmt, clang::LabelStmt>(statement) ? lowered
                                                                 : closeScope(lowered, kept);
}

NodeId FunctionLowering::bareStatement(const clang::Stmt &whole) {
  using clang::Stmt;
  const Stmt *statement = &whole;
  if (const auto *expression = llvm::dyn_cast<clang::Expr>(statement)) {
    discarded = expression->IgnoreImplicit();
    return isSpoiled(*expression) ? spoiled(*expression, kVoid)
                                  : fullExpression([&] { return lower(*expression); });
  }

  Steps steps;
  switch (statement->getStmtClass()) {
  case Stmt::CompoundStmtClass:
    return compound(*llvm::cast<clang::CompoundStmt>(statement));
  case Stmt::DeclStmtClass:
    for (const clang::Decl *declared : llvm::cast<clang::DeclStmt>(statement)->decls()) {
      if (const auto *variable = llvm::dyn_cast<clang::VarDecl>(declared))
        steps.push_back(declaration(*variable));
    }
    explainedErrors.insert_range(unit.errorsIn(statement->getSourceRange()));
    return nodes.sequence(steps);
  case Stmt::IfStmtClass:
    return ifStatement(*llvm::cast<clang::IfStmt>(statement));
  case Stmt::ForStmtClass: {
    const auto &counted = *llvm::cast<clang::ForStmt>(statement);
    steps.push_back(this->statement(counted.getInit()));
    const NodeId test = condition(counted.getCond(), counted.getConditionVariableDeclStmt());
    return nodes.after(steps,
                       loop(counted, test, this->statement(counted.getBody()), counted.getInc()));
  }
  case Stmt::CXXForRangeStmtClass: {
    const auto &ranged = *llvm::cast<clang::CXXForRangeStmt>(statement);
    for (const Stmt *part : std::initializer_list<const Stmt *>{
             ranged.getInit(), ranged.getRangeStmt(), ranged.getBeginStmt(), ranged.getEndStmt()})
      steps.push_back(this->statement(part));
    const NodeId test =
        ranged.getCond() != nullptr ? condition(ranged.getCond()) : nodes.unknown(kBool);
    const NodeId body = block({ranged.getLoopVarStmt(), ranged.getBody()});
    return nodes.after(steps, loop(ranged, test, body, ranged.getInc()));
  }
  case Stmt::WhileStmtClass: {
    const auto &repeated = *llvm::cast<clang::WhileStmt>(statement);
    const NodeId test = condition(repeated.getCond(), repeated.getConditionVariableDeclStmt());
    return loop(repeated, test, this->statement(repeated.getBody()), nullptr);
  }
  case Stmt::DoStmtClass: {
    const auto &repeated = *llvm::cast<clang::DoStmt>(statement);
    const NodeId body = this->statement(repeated.getBody());
    return loop(repeated, condition(repeated.getCond()), body, nullptr);
  }
  case Stmt::SwitchStmtClass:
    return switchStatement(*llvm::cast<clang::SwitchStmt>(statement));
  case Stmt::ReturnStmtClass:
    return returnStatement(*llvm::cast<clang::ReturnStmt>(statement));
  case Stmt::BreakStmtClass:
    return nodes.make(Op::Break, kVoid);
  case Stmt::ContinueStmtClass:
    return nodes.make(Op::Continue, kVoid);
  case Stmt::GotoStmtClass: {
    const clang::LabelDecl *target = llvm::cast<clang::GotoStmt>(statement)->getLabel();
    hasUnsupportedFlow |= passedLabels.contains(target);
    return nodes.make(Op::Goto, kVoid, {}, labelNumber(target));
  }
  case Stmt::LabelStmtClass: {
    const auto &labelled = *llvm::cast<clang::LabelStmt>(statement);
    passedLabels.insert(labelled.getDecl());
    return nodes.make(Op::Label, kVoid, {this->statement(labelled.getSubStmt())},
                      labelNumber(labelled.getDecl()));
  }
  case Stmt::AttributedStmtClass:
    return this->statement(llvm::cast<clang::AttributedStmt>(statement)->getSubStmt());
  case Stmt::CXXTryStmtClass:
    return tryStatement(*llvm::cast<clang::CXXTryStmt>(statement));
  case Stmt::GCCAsmStmtClass:
    return isSpoiled(*statement) ? spoiled(*statement, kVoid)
                                 : lowerAssembly(*this, *llvm::cast<clang::GCCAsmStmt>(statement));
  case Stmt::NullStmtClass:
    return nodes.nothing();
  default:
    hasUnsupportedFlow = true;
    return nodes.nothing();
  }
}

} // namespace indexlint::lower
