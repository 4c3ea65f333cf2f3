#include "checks/lower/library/Terms.h"

#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringSwitch.h"

namespace indexlint::lower {

namespace {

using Kind = RowFormula::Kind;

std::optional<int64_t> globalConstant(clang::ASTContext &context, llvm::StringRef name) {
  for (const clang::NamedDecl *found :
       context.getTranslationUnitDecl()->lookup(&context.Idents.get(name))) {
    if (const auto *enumerator = llvm::dyn_cast<clang::EnumConstantDecl>(found))
      return enumerator->getInitVal().tryExtValue();
    if (const auto *variable = llvm::dyn_cast<clang::VarDecl>(found);
        variable != nullptr && variable->isUsableInConstantExpressions(context))
      if (const clang::APValue *value = variable->evaluateValue();
          value != nullptr && value->isInt())
        return value->getInt().tryExtValue();
  }
  return std::nullopt;
}

} // namespace

Terms::Term Terms::refuse(const llvm::Twine &message) {
  mistake = mistake.value_or(message.str());
  return {nodes.unknown(kPointer), unit.context().CharTy, true};
}

NodeId Terms::valueOf(const Term &given) {
  const ScalarType type = unit.scalarType(given.type);
  if (!given.isLvalue || given.type->isArrayType())
    return given.node;
  return type.isVoid() ? refuse("a struct stands where a number or a pointer is needed").node
                       : nodes.load(type, given.node, given.source);
}

Terms::Term Terms::dereferenced(const Term &pointer) {
  if (!pointer.type->isPointerType() && !pointer.type->isArrayType())
    return refuse("'" + pointer.source.text + "' is not a pointer");
  const clang::QualType target(pointer.type->getPointeeOrArrayElementType(), 0);
  return {valueOf(pointer), unit.sizeOf(target) ? target : unit.context().CharTy, true,
          pointer.source};
}

const clang::TemplateArgument *Terms::templateArgument(llvm::StringRef name) const {
  const auto among =
      [&](const clang::TemplateDecl &generic,
          const clang::TemplateArgumentList &given) -> const clang::TemplateArgument * {
    for (const auto [parameter, argument] :
         llvm::zip(*generic.getTemplateParameters(), given.asArray()))
      if (parameter->getNameAsString() == name)
        return &argument;
    return nullptr;
  };
  if (function == nullptr)
    return nullptr;
  const clang::FunctionDecl &callee = *function;
  if (const clang::FunctionTemplateDecl *generic = callee.getPrimaryTemplate())
    if (const clang::TemplateArgument *found =
            among(*generic, *callee.getTemplateSpecializationArgs()))
      return found;
  const auto *owner = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(callee.getParent());
  return owner != nullptr ? among(*owner->getSpecializedTemplate(), owner->getTemplateArgs())
                          : nullptr;
}

std::optional<Terms::Term> Terms::memberOf(const Term &holder, llvm::StringRef name) {
  const Term whole = holder.type->isPointerType() ? dereferenced(holder) : holder;
  const auto found = lowering.member(whole.node, whole.type, name);
  return found ? std::optional(Term{found->first, found->second, true, {{}, name.str()}})
               : std::nullopt;
}

Terms::Term Terms::named(llvm::StringRef name) {
  // Each declaration may name the parameters in its own way.
  if (function != nullptr)
    for (const clang::FunctionDecl *declaration : function->redecls())
      for (const auto [position, parameter] : llvm::enumerate(declaration->parameters()))
        if (parameter->getName() == name)
          return argument(position);
  if (const std::optional<Term> self = object()) {
    if (name == "this")
      return *self;
    if (const std::optional<Term> field = memberOf(*self, name))
      return *field;
  }
  if (const clang::TemplateArgument *given = templateArgument(name)) {
    if (given->getKind() == clang::TemplateArgument::Integral)
      return number(nodes.constant(given->getAsIntegral().extOrTrunc(64).getSExtValue()));
    if (given->getKind() == clang::TemplateArgument::Type)
      return {nodes.unknown(kPointer), given->getAsType(), true};
  }
  if (const std::optional<int64_t> value = globalConstant(unit.context(), name))
    return number(nodes.constant(*value));
  return refuse("it has no parameter, member or template parameter '" + name + "'");
}

std::optional<Operator> operatorNamed(llvm::StringRef symbol) {
  return llvm::StringSwitch<std::optional<Operator>>(symbol)
      .Case("+", Operator::Add)
      .Case("-", Operator::Subtract)
      .Case("*", Operator::Multiply)
      .Case("/", Operator::Divide)
      .Case("%", Operator::Remainder)
      .Case("&", Operator::BitAnd)
      .Case("|", Operator::BitOr)
      .Case("^", Operator::BitXor)
      .Case("<<", Operator::ShiftLeft)
      .Case(">>", Operator::ShiftRight)
      .Default(std::nullopt);
}

Terms::Term Terms::prefix(const RowFormula &formula) {
  const Term inner = term(formula.operands[0]);
  if (formula.text == "*")
    return dereferenced(inner);
  if (formula.text == "!")
    return {nodes.negation(nodes.cast(kBool, valueOf(inner))), unit.context().BoolTy};
  if (formula.text == "-")
    return number(nodes.binary(Operator::Subtract, nodes.constant(0), numberOf(inner)));
  return inner.isLvalue
             ? Term{inner.node, unit.context().getPointerType(inner.type), false, inner.source}
             : refuse("'&' needs something in memory");
}

Terms::Term Terms::infix(llvm::StringRef spelling, const Term &left, const Term &right) {
  if (spelling == ">" || spelling == ">=")
    return infix(spelling == ">" ? "<" : "<=", right, left);
  const clang::QualType truth = unit.context().BoolTy;
  if (spelling == "!=")
    return {nodes.negation(infix("==", left, right).node), truth};
  const Operator op = llvm::StringSwitch<Operator>(spelling)
                          .Case("||", Operator::Or)
                          .Case("&&", Operator::And)
                          .Case("==", Operator::Equal)
                          .Case("<", Operator::Less)
                          .Case("<=", Operator::LessEqual)
                          .Case("min", Operator::Min)
                          .Default(operatorNamed(spelling).value_or(Operator::Max));
  if (op == Operator::And || op == Operator::Or)
    return {nodes.binary(op, nodes.cast(kBool, valueOf(left)), valueOf(right)), truth};
  const bool isPointer = left.type->isPointerType() || left.type->isArrayType();
  if (isComparison(op))
    return {nodes.binary(op, isPointer ? valueOf(left) : numberOf(left), valueOf(right)), truth};
  if (!isPointer)
    return number(nodes.binary(op, numberOf(left), valueOf(right)));
  if ((op != Operator::Add && op != Operator::Subtract) || !right.type->isIntegerType())
    return refuse("a pointer can only be moved by a number");
  const Term element = dereferenced(left);
  const auto stride = static_cast<int64_t>(unit.sizeOf(element.type).value_or(1));
  return {nodes.offset(element.node, valueOf(right), op == Operator::Add ? stride : -stride),
          unit.context().getPointerType(element.type), false, left.source};
}

Terms::Term Terms::word(const Term &holder, bool isCount) {
  const Term whole = holder.type->isPointerType() ? dereferenced(holder) : holder;
  if (!whole.isLvalue || !whole.type->isRecordType() ||
      unit.sizeOf(whole.type).value_or(0) < uint64_t{kPointer.bytes()} * (isCount ? 2 : 1))
    return refuse("pointer() needs an object of at least 8 bytes, and count() one of 16");
  if (isCount)
    return {nodes.field(whole.node, kPointer.bytes()),
            unit.context().UnsignedLongLongTy,
            true,
            {{}, whole.source.text + ".size()"}};
  const clang::QualType element = typeArgumentOf(whole.type);
  return {whole.node,
          unit.context().getPointerType(unit.sizeOf(element) && !element->isReferenceType()
                                            ? element
                                            : unit.context().CharTy),
          true,
          {{}, whole.source.text}};
}

Terms::Term Terms::verb(const RowFormula &formula) {
  const llvm::StringRef name = formula.text;
  if (name == "unknown")
    return number(nodes.unknown(kInt64));
  if (!llvm::is_contained({"min", "max", "allocate", "pointer", "count", "sizeof", "atomic"}, name))
    return refuse("'" + name + "' gives no value");
  const Term first = term(formula.operands[0]);
  if (name == "min" || name == "max")
    return infix(name, first, term(formula.operands[1]));
  if (name == "allocate")
    return {nodes.allocateUnset(nodes.cast(kUInt64, valueOf(first)), here()),
            unit.context().VoidPtrTy};
  if (name == "pointer" || name == "count")
    return word(first, name == "count");
  const std::optional<uint64_t> bytes = unit.sizeOf(first.type);
  if (!bytes || (name == "atomic" && !first.isLvalue))
    return refuse("'" + name + "' needs something in memory of a known size");
  if (name == "sizeof")
    return number(nodes.constant(static_cast<int64_t>(*bytes)));
  const Spelled source{first.source.range.isValid() ? first.source.range : here().range,
                       first.source.text};
  return {nodes.make(Op::Atomic, unit.scalarType(first.type), {first.node},
                     static_cast<int64_t>(*bytes), source),
          first.type};
}

Terms::Term Terms::term(const RowFormula &formula) {
  const auto operand = [&](size_t position) { return term(formula.operands[position]); };
  switch (formula.kind) {
  case Kind::Number:
    return number(nodes.constant(formula.number));
  case Kind::Argument:
    return argument(formula.number);
  case Kind::Name:
    return named(formula.text);
  case Kind::Prefix:
    return prefix(formula);
  case Kind::Infix:
  case Kind::Index: {
    const Term left = operand(0);
    const Term right = operand(1);
    return formula.kind == Kind::Infix ? infix(formula.text, left, right)
                                       : dereferenced(infix("+", left, right));
  }
  case Kind::Member: {
    const std::optional<Term> member = memberOf(operand(0), formula.text);
    return member ? *member : refuse("there is no member '" + formula.text + "'");
  }
  default:
    return verb(formula);
  }
}

} // namespace indexlint::lower
