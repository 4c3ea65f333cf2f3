#include "checks/lower/FunctionLowering.h"

namespace indexlint::lower {
namespace {

size_t countIn(const clang::Stmt *statement, llvm::function_ref<bool(const clang::Stmt &)> matches,
               llvm::function_ref<bool(const clang::Stmt &)> isPassedOver = {}) {
  if (statement == nullptr || (isPassedOver && isPassedOver(*statement)))
    return 0;
  size_t count = matches(*statement) ? 1 : 0;
  for (const clang::Stmt *child : statement->children())
    count += countIn(child, matches, isPassedOver);
  return count;
}

} // namespace

std::optional<NodeId> FunctionLowering::jumpLoop(llvm::ArrayRef<const clang::Stmt *> statements) {
  const auto *start = llvm::dyn_cast<clang::LabelStmt>(statements.front());
  if (start == nullptr || labels.contains(start->getDecl()))
    return std::nullopt;
  std::vector<const clang::Stmt *> body = statements;
  body.front() = start->getSubStmt();
  const auto jumpsBack = [&](const clang::Stmt &each) {
    const auto *jump = llvm::dyn_cast<clang::GotoStmt>(&each);
    return jump != nullptr && jump->getLabel() == start->getDecl();
  };
  const auto isLoop = [](const clang::Stmt &each) {
    return llvm::isa<clang::ForStmt, clang::WhileStmt, clang::DoStmt, clang::CXXForRangeStmt>(each);
  };
  // These would belong to the new loop, or lead into it.
  const auto isInTheWay = [&](const clang::Stmt *part) {
    return countIn(part, llvm::IsaPred<clang::LabelStmt>) +
               countIn(part, llvm::IsaPred<clang::BreakStmt, clang::ContinueStmt>, isLoop) !=
           0;
  };
  if (llvm::none_of(body, [&](const clang::Stmt *part) { return countIn(part, jumpsBack) != 0; }) ||
      llvm::any_of(body, isInTheWay))
    return std::nullopt;
  const int64_t again = labelNumber(start->getDecl());
  const NodeId round = nodes.sequence({block(body), nodes.make(Op::Break, kVoid),
                                       nodes.make(Op::Label, kVoid, {nodes.nothing()}, again)});
  passedLabels.insert(start->getDecl());
  return loop(*start, nodes.constant(1, kBool), round, nullptr);
}

NodeId FunctionLowering::block(llvm::ArrayRef<const clang::Stmt *> statements) {
  const size_t kept = cleanUps.size();
  Steps steps;
  while (!statements.empty() && cleanUps.size() == kept) {
    if (const auto gap = gaps.find(statements.front()); gap != gaps.end())
      if (const std::optional<NodeId> dropped =
              droppedBetween(gap->second.first, gap->second.second))
        steps.push_back(*dropped);
    if (const std::optional<NodeId> repeated = jumpLoop(statements))
      return nodes.after(steps, *repeated);
    const clang::Stmt *next = statements.consume_front();
    steps.push_back(statement(next));
    // Clang leaves an empty statement for a branch or a loop's body that it drops.
    llvm::SmallVector<size_t> errors =
        unit.errorsIn(next != nullptr ? next->getSourceRange() : clang::SourceRange());
    llvm::erase_if(errors, [&](size_t error) { return explainedErrors.contains(error); });
    if (!errors.empty())
      steps.push_back(droppedWithin(next->getSourceRange(), errors));
  }
  if (cleanUps.size() > kept)
    steps.push_back(closeScope(block(statements), kept));
  return nodes.sequence(steps);
}

NodeId FunctionLowering::compound(const clang::CompoundStmt &statement) {
  if (unit.errorsIn(statement.getSourceRange()).empty())
    return block({statement.body_begin(), statement.size()});
  clang::SourceRange previous = statement.getLBracLoc();
  for (const clang::Stmt *part : statement.body())
    gaps[part] = {std::exchange(previous, part->getSourceRange()), part->getSourceRange()};
  const NodeId body = block({statement.body_begin(), statement.size()});
  const std::optional<NodeId> dropped = droppedBetween(previous, statement.getRBracLoc());
  return dropped ? nodes.sequence({body, *dropped}) : body;
}

} // namespace indexlint::lower
