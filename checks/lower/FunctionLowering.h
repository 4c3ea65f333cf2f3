#pragma once

#include "checks/lower/NodeBuilder.h"
#include "checks/lower/UnitLowering.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/DenseSet.h"

#include <optional>

namespace indexlint::lower {

/// A call of any form, with its parts in fixed places.
struct CallSite {
  const clang::Expr *expression = nullptr;
  const clang::FunctionDecl *callee = nullptr;
  /// The object of a method call, as a pointer or as a value.
  const clang::Expr *object = nullptr;
  /// What stands before the dot, also where the method is static.
  const clang::Expr *member = nullptr;
  llvm::ArrayRef<const clang::Expr *> arguments;
  /// Where a constructor builds, or a struct is returned.
  std::optional<NodeId> destination;
  /// The callee's name, or for an operator its spelling.
  std::string name;
  /// The name of a method's class.
  llvm::StringRef className;
  /// The outermost namespace around the callee.
  llvm::StringRef library;

  const clang::Expr &operator[](size_t position) const { return *arguments[position]; }
  bool isConstruction() const { return llvm::isa<clang::CXXConstructorDecl>(callee); }
};

inline Function madeFunction(std::string name, SourceRange range) {
  Function made;
  made.name = std::move(name);
  made.range = range;
  return made;
}

/// Lowers one function. Each family of constructs has a file beside this one.
class FunctionLowering {
public:
  FunctionLowering(UnitLowering &unit, Function &function)
      : unit(unit), nodes(function), function(function) {}

  void lowerFunction(const clang::FunctionDecl &declaration, bool wantsBody);
  void lowerInitialiser(const clang::VarDecl &variable);

  /// A scalar's value, or the address of anything else.
  NodeId lower(const clang::Expr &expression);
  /// A scalar's value, also where the expression is an lvalue.
  NodeId value(const clang::Expr &expression);
  NodeId initialise(NodeId destination, clang::QualType type, const clang::Expr &initial,
                    const Spelled &name = {});
  /// The address that `this` has in the call.
  NodeId objectAddress(const CallSite &call) { return lower(*call.object); }
  NodeId copy(NodeId to, NodeId from, clang::QualType type, Spelled source = {});
  /// A local that `steps` declares.
  NodeId temporary(clang::QualType type, Steps &steps);
  /// The address of the named member, if `type` has one.
  std::optional<std::pair<NodeId, clang::QualType>> member(NodeId object, clang::QualType type,
                                                           llvm::StringRef name);
  /// The type of the node that stands for the expression.
  ScalarType typeOf(const clang::Expr &expression) const;
  Spelled spell(const clang::Expr &expression);
  NodeId launch(const clang::Expr &whole, NodeId kernel, llvm::ArrayRef<NodeId> configuration,
                llvm::ArrayRef<const clang::Expr *> arguments);
  /// A launch's grid or block, which keeps its spelling for the rules.
  NodeId launchExtent(const clang::Expr &extent);

  /// A pointer to a function that the source does not have. Nothing if `build` gives no body.
  std::optional<NodeId>
  makeFunction(Function made, llvm::function_ref<std::optional<NodeId>(FunctionLowering &)> build);
  /// Adds one to such a function, and gives what it holds.
  NodeId parameter(std::string name, clang::QualType type);
  /// An expression that stands for a node, to be given to `Synthesis`.
  clang::Expr *standIn(NodeId node, clang::QualType type, clang::ExprValueKind kind,
                       clang::SourceLocation place);
  /// Builds an object from arguments that a library passes on to its constructor.
  std::optional<NodeId> emplace(NodeId object, clang::QualType type,
                                llvm::ArrayRef<const clang::Expr *> arguments,
                                clang::SourceLocation place);
  /// Nothing if its destructor can have no effect that is modelled.
  std::optional<NodeId> destruction(NodeId object, clang::QualType type, SourceRange range);
  /// Destroys and frees what a pointer, perhaps null, points to.
  NodeId deleteObject(NodeId object, clang::QualType type, SourceRange range);

  /// The address of an absent value. `name` tells it from others with the same operands.
  NodeId absentValue(AbsentKind kind, llvm::StringRef name, llvm::ArrayRef<NodeId> operands,
                     const clang::Expr &spelled);
  /// What the absent value at an address is as a number.
  NodeId absentNumber(NodeId address, const clang::Expr &spelled);
  /// Whether the call is a statement of its own.
  bool isDiscarded(const clang::Expr &call) const { return &call == discarded; }
  /// What a call's pointer is at once cast to point to; null if it is not.
  clang::QualType pointeeWantedOf(const clang::Expr &call) const {
    return pointerCast != nullptr && pointerCast->getSubExpr()->IgnoreParenImpCasts() == &call
               ? pointerCast->getType()->getPointeeType()
               : clang::QualType();
  }
  bool isHostOnly() const { return runsOnlyOnHost; }

  UnitLowering &unit;
  NodeBuilder nodes;

private:
  void declareParameters(const clang::FunctionDecl &declaration);
  uint32_t addParameter(Variable variable, clang::QualType type);
  /// Gives a library's function the body of its model, and returns whether it has one.
  bool lowerModel(const clang::FunctionDecl &declaration);
  void listPreparers(const clang::CXXMethodDecl &method);
  void readLaunchAttributes(const clang::FunctionDecl &declaration);
  NodeId memberInitialiser(const clang::CXXConstructorDecl &constructor,
                           const clang::CXXCtorInitializer &initialiser);

  /// The object's address, after what is assumed of its type. `prefix` begins its members' names.
  NodeId withFacts(NodeId object, clang::QualType type, std::string prefix);
  void assumeOfParameters(const clang::FunctionDecl &declaration, Steps &steps);

  NodeId statement(const clang::Stmt *statement);
  NodeId bareStatement(const clang::Stmt &whole);
  NodeId block(llvm::ArrayRef<const clang::Stmt *> statements);
  NodeId tryStatement(const clang::CXXTryStmt &statement);
  NodeId condition(const clang::Expr *test, const clang::Stmt *variable = nullptr);
  NodeId declaration(const clang::VarDecl &variable);
  NodeId ifStatement(const clang::IfStmt &statement);
  NodeId loop(const clang::Stmt &whole, NodeId test, NodeId body, const clang::Expr *step);
  NodeId switchStatement(const clang::SwitchStmt &statement);
  NodeId returnStatement(const clang::ReturnStmt &statement);
  int64_t labelNumber(const clang::LabelDecl *label);
  bool isSpoiled(const clang::Stmt &statement);
  NodeId spoiled(const clang::Stmt &statement, ScalarType type);
  NodeId spoiledParts(const clang::Stmt &whole, ScalarType type);
  /// Stands for the code that Clang dropped within this text for these errors.
  NodeId droppedWithin(clang::SourceRange text, llvm::ArrayRef<size_t> errors);
  /// The same between two statements, if it did.
  std::optional<NodeId> droppedBetween(clang::SourceRange before, clang::SourceRange after);
  NodeId compound(const clang::CompoundStmt &statement);
  /// For a label that the rest of its block jumps back to.
  std::optional<NodeId> jumpLoop(llvm::ArrayRef<const clang::Stmt *> statements);

  std::optional<NodeId> folded(const clang::Expr &expression);
  /// The result alone, for a node whose parts have been lowered.
  NodeId unmodelled(const clang::Expr &expression);
  /// Evaluates its parts, and makes unknown whatever they point to.
  NodeId unknownEffects(const clang::Expr &expression);
  /// Reads what a `bit_cast` is given.
  NodeId bitsOf(const clang::CastExpr &cast);
  NodeId unknownNode(const clang::Expr &expression);
  NodeId storeInBitField(NodeId address, NodeId value, const Spelled &target);
  NodeId initialiseBitField(NodeId object, const clang::FieldDecl &field,
                            const clang::Expr &initial, SourceRange range);
  NodeId inheritedConstruction(NodeId object, const clang::CXXInheritedCtorInitExpr &inherited);
  NodeId globalAddress(const clang::VarDecl &variable);
  NodeId read(const clang::Expr &lvalue);
  NodeId reference(const clang::DeclRefExpr &reference);
  NodeId memberAccess(const clang::MemberExpr &access);
  NodeId absentName(const clang::DeclRefExpr &reference);
  NodeId absentMember(const clang::MemberExpr &access);
  NodeId fieldAddress(NodeId object, const clang::FieldDecl &field);
  NodeId conversion(const clang::CastExpr &cast);
  NodeId decayed(const clang::Expr &array);
  NodeId baseOffset(const clang::CastExpr &cast);
  NodeId unary(const clang::UnaryOperator &operation);
  NodeId increment(const clang::UnaryOperator &operation);
  NodeId binary(const clang::BinaryOperator &operation);
  NodeId assignment(const clang::BinaryOperator &operation);
  NodeId arithmetic(const clang::BinaryOperator &operation, NodeId left, NodeId right);
  NodeId advance(NodeId pointer, NodeId index, clang::QualType element, int64_t direction = 1);
  NodeId conditional(const clang::AbstractConditionalOperator &choice,
                     llvm::function_ref<NodeId(const clang::Expr &)> arm);
  NodeId self();

  NodeId initialiseAggregate(NodeId destination, const clang::Expr &initial);
  NodeId initialiseList(NodeId destination, clang::QualType type,
                        llvm::ArrayRef<clang::Expr *> items, const clang::Expr *filler);
  NodeId initialiseClosure(NodeId destination, const clang::LambdaExpr &lambda);
  NodeId construct(NodeId destination, const clang::CXXConstructExpr &construction);
  NodeId materialise(const clang::Expr &expression, bool outlivesExpression = false);
  NodeId allocation(const clang::CXXNewExpr &allocation);

  std::optional<NodeId> destructionOfParts(NodeId object, const clang::CXXRecordDecl &record,
                                           SourceRange range);
  NodeId deletion(const clang::CXXDeleteExpr &expression);
  /// Adds to `steps` what has the temporary destroyed at the end of its full expression.
  void scheduleDestruction(NodeId object, const clang::Expr &initial, Steps &steps);
  NodeId fullExpression(llvm::function_ref<NodeId()> lowerIt);
  /// `body`, followed by the clean-ups beyond the first `kept`.
  NodeId closeScope(NodeId body, size_t kept);
  NodeId seenFromHost(const clang::Expr &constant, NodeId value);

  NodeId call(const clang::CallExpr &expression, std::optional<NodeId> destination);
  NodeId call(CallSite site);
  NodeId virtualCallee(NodeId object, clang::GlobalDecl method);
  /// Makes the object's virtual calls go to its own class's methods.
  NodeId setVirtualTable(NodeId object, const clang::CXXRecordDecl &record, SourceRange place);
  NodeId kernelCall(const clang::CUDAKernelCallExpr &expression);
  NodeId trivialAssignment(const CallSite &site);

  Function &function;
  llvm::DenseMap<const clang::ValueDecl *, uint32_t> locals;
  llvm::DenseMap<const clang::ValueDecl *, clang::FieldDecl *> captures;
  llvm::DenseMap<const clang::OpaqueValueExpr *, NodeId> boundValues;
  llvm::DenseMap<const clang::LabelDecl *, int64_t> labels;
  llvm::DenseSet<const clang::LabelDecl *> passedLabels;
  llvm::DenseSet<const clang::CXXRecordDecl *> deletedClasses;
  /// With the register from which the facts take the object.
  llvm::DenseMap<const clang::RecordDecl *, std::pair<uint32_t, std::optional<NodeId>>>
      factsOfTypes;
  llvm::DenseSet<size_t> explainedErrors;
  /// What was dropped before a statement.
  llvm::DenseMap<const clang::Stmt *, std::pair<clang::SourceRange, clang::SourceRange>> gaps;
  clang::FieldDecl *capturedThis = nullptr;
  std::optional<NodeId> thisPointer;
  /// The struct whose default member initialisers are being lowered.
  std::optional<NodeId> objectUnderConstruction;
  std::optional<NodeId> returnSlot;
  const clang::Expr *discarded = nullptr;
  const clang::CastExpr *pointerCast = nullptr;
  bool hasUnsupportedFlow = false;
  bool isInitialiser = false;
  bool runsOnlyOnHost = false;

  struct Temporary {
    /// A local that says whether it was made, since it may stand in one arm of a choice.
    uint32_t wasMade;
    NodeId destruction;
  };
  /// Of the full expression being lowered, if there is one.
  std::vector<Temporary> *temporaries = nullptr;
  /// Of the variables in scope, in the order of their declarations.
  std::vector<NodeId> cleanUps;
};

} // namespace indexlint::lower
