#include "checks/lower/library/Summaries.h"

#include "clang/AST/DeclTemplate.h"

namespace indexlint::lower {
namespace {

using llvm::is_contained;
using llvm::StringRef;

/// A container is taken to hold a pointer to its elements, and after that their number. Thrust's
/// pointers and references, and a unique_ptr, hold just the pointer.
class ContainerSummary {
public:
  ContainerSummary(FunctionLowering &lowering, const CallSite &call)
      : lowering(lowering), nodes(lowering.nodes), call(call), name(call.name) {}

  std::optional<NodeId> summarise() {
    std::optional<NodeId> result;
    if (call.library == "at" || call.library == "c10" || call.library == "torch")
      result = tensor();
    else if (call.library == "std" &&
             is_contained({"unique_ptr", "shared_ptr", "__shared_ptr", "__shared_ptr_access"},
                          call.className))
      result = smartPointer();
    else if (isVector(call.className))
      result = call.isConstruction() ? construction() : vectorMethod();
    else if (call.library == "thrust")
      result = thrustPointer();
    else if (call.library == "__gnu_cxx")
      result = vectorIterator();
    return result ? std::optional(nodes.after(steps, *result)) : std::nullopt;
  }

private:
  bool isVector(StringRef className) const {
    return (call.library == "std" && className == "vector") ||
           (call.library == "thrust" &&
            is_contained({"device_vector", "host_vector", "vector_base"}, className));
  }

  std::optional<uint64_t> elementBytes() const {
    const auto *container = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(
        llvm::cast<clang::CXXMethodDecl>(call.callee)->getParent());
    if (container == nullptr ||
        container->getTemplateArgs()[0].getKind() != clang::TemplateArgument::Type)
      return std::nullopt;
    clang::QualType element = container->getTemplateArgs()[0].getAsType();
    if (call.className == "__normal_iterator")
      element = element->getPointeeType();
    if (element.isNull())
      return std::nullopt;
    return element->isBooleanType() && call.library == "std" ? std::nullopt
                                                             : lowering.unit.sizeOf(element);
  }

  NodeId object() { return nodes.keep(lowering.objectAddress(call), steps); }
  NodeId elements(NodeId container) { return nodes.load(kPointer, container); }
  NodeId countField(NodeId container) { return nodes.field(container, kPointer.bytes()); }

  /// A pointer result, which Thrust wraps in a struct.
  NodeId yield(NodeId pointer) {
    return call.destination ? nodes.store(*call.destination, pointer) : pointer;
  }

  std::optional<NodeId> countGivenBy(const clang::Expr &argument) {
    if (argument.getType()->isIntegerType())
      return nodes.cast(kUInt64, lowering.value(argument));
    if (is_contained({"vector", "device_vector", "host_vector", "vector_base", "initializer_list"},
                     classNameOf(argument.getType())))
      return nodes.load(kUInt64, countField(lowering.lower(argument)));
    return std::nullopt;
  }

  std::optional<NodeId> reallocate(NodeId container, std::optional<NodeId> count) {
    const std::optional<uint64_t> stride = elementBytes();
    if (!stride || !count)
      return std::nullopt;
    const NodeId kept = nodes.keep(*count, steps);
    const NodeId bytes =
        nodes.binary(Operator::Multiply, kept, nodes.constant(static_cast<int64_t>(*stride)));
    const MemorySpace space = call.library == "thrust" ? MemorySpace::Global : MemorySpace::Host;
    steps.push_back(nodes.store(countField(container), kept));
    return nodes.store(container,
                       nodes.allocate(space, bytes, {lowering.spell(*call.expression).range, {}}));
  }

  std::optional<NodeId> construction() {
    if (!call.destination)
      return std::nullopt;
    if (call.arguments.empty())
      return reallocate(*call.destination, nodes.constant(0, kUInt64));
    if (!llvm::isa<clang::CXXStdInitializerListExpr>(call[0].IgnoreImplicit()))
      return reallocate(*call.destination, countGivenBy(call[0]));
    const NodeId list = nodes.keep(lowering.lower(call[0]), steps);
    const NodeId count = nodes.load(kUInt64, countField(list));
    const std::optional<NodeId> storage = reallocate(*call.destination, count);
    if (!storage)
      return std::nullopt;
    const auto stride = static_cast<int64_t>(elementBytes().value_or(0));
    return nodes.make(Op::CopyBytes, kVoid,
                      {*storage, elements(list),
                       nodes.binary(Operator::Multiply, count, nodes.constant(stride))});
  }

  /// What a range-based `for` needs.
  std::optional<NodeId> vectorIterator() {
    if (call.className == "__normal_iterator" && call.object != nullptr && call.arguments.empty()) {
      const std::optional<uint64_t> stride = elementBytes();
      if (name == "operator*" || name == "operator->")
        return elements(object());
      if (name != "operator++" || !stride)
        return std::nullopt;
      const NodeId iterator = object();
      steps.push_back(nodes.store(iterator, nodes.offset(elements(iterator), nodes.constant(1),
                                                         static_cast<int64_t>(*stride))));
      return iterator;
    }
    if ((name != "operator==" && name != "operator!=") || call.arguments.size() != 2 ||
        classNameOf(call[0].getType()) != "__normal_iterator")
      return std::nullopt;
    const NodeId first = elements(lowering.lower(call[0]));
    const NodeId isSame = nodes.binary(Operator::Equal, first, elements(lowering.lower(call[1])));
    return name == "operator==" ? isSame : nodes.negation(isSame);
  }

  std::optional<NodeId> vectorMethod() {
    const std::optional<uint64_t> stride = elementBytes();
    if (call.object == nullptr || !stride)
      return std::nullopt;
    if (name == "size")
      return nodes.load(kUInt64, countField(object()), lowering.spell(*call.expression));
    if (name == "empty")
      return nodes.negation(nodes.cast(kBool, nodes.load(kUInt64, countField(object()))));
    if (is_contained({"data", "front", "begin", "cbegin"}, name))
      return yield(elements(object()));
    if (is_contained({"end", "cend"}, name)) {
      const NodeId container = object();
      return yield(nodes.offset(elements(container), nodes.load(kUInt64, countField(container)),
                                static_cast<int64_t>(*stride)));
    }
    if (name == "reserve")
      return nodes.nothing();
    if (call.arguments.empty())
      return std::nullopt;
    if (name == "operator[]" || name == "at") {
      const NodeId first = elements(object());
      return yield(nodes.offset(first, lowering.value(call[0]), static_cast<int64_t>(*stride)));
    }
    if (name == "push_back" || name == "emplace_back") {
      const NodeId container = object();
      const NodeId count = nodes.load(kUInt64, countField(container));
      Steps kept{container};
      for (const clang::Expr *argument : call.arguments)
        kept.push_back(lowering.value(*argument));
      steps.push_back(nodes.make(Op::Keep, kVoid, kept));
      steps.push_back(nodes.store(countField(container),
                                  nodes.binary(Operator::Add, count, nodes.constant(1))));
      return nodes.store(container, nodes.unknown(kPointer));
    }
    if (!is_contained({"resize", "assign", "operator="}, name))
      return std::nullopt;
    const NodeId container = object();
    const std::optional<NodeId> resized = reallocate(container, countGivenBy(call[0]));
    return resized ? std::optional(nodes.sequence({*resized, container})) : std::nullopt;
  }

  std::optional<NodeId> smartPointer() {
    const bool takesPointer = !call.arguments.empty() && call[0].getType()->isPointerType();
    if (call.isConstruction() && call.destination && takesPointer)
      return nodes.store(*call.destination, lowering.value(call[0]));
    if (call.object == nullptr)
      return std::nullopt;
    if (name == "reset" && takesPointer)
      return nodes.store(object(), lowering.value(call[0]));
    if (is_contained({"get", "operator->", "operator*"}, name))
      return elements(object());
    return std::nullopt;
  }

  std::optional<NodeId> thrustPointer() {
    const bool isPointerMethod =
        call.object != nullptr &&
        is_contained({"device_ptr", "pointer", "device_reference", "reference"}, call.className);
    if (isPointerMethod && is_contained({"get", "operator&"}, name))
      return yield(elements(object()));
    if (call.arguments.size() != 1 ||
        !is_contained({"raw_pointer_cast", "device_pointer_cast", "device_ptr"}, name))
      return std::nullopt;
    const NodeId given = lowering.value(call[0]);
    return yield(call[0].getType()->isPointerType() ? given : elements(given));
  }

  /// A tensor's shape is an input, and its storage is out of sight. Copies of a tensor share both.
  std::optional<NodeId> tensor() {
    if (call.isConstruction() && call.destination &&
        llvm::cast<clang::CXXConstructorDecl>(call.callee)->isCopyOrMoveConstructor() &&
        call.className.starts_with("Tensor"))
      return nodes.store(*call.destination, elements(lowering.lower(call[0])));
    if (call.object == nullptr || !call.className.starts_with("Tensor"))
      return std::nullopt;
    const ScalarType type = call.destination ? kVoid : lowering.typeOf(*call.expression);
    const Spelled source = lowering.spell(*call.expression);
    if (name == "contiguous" && call.destination)
      return nodes.store(*call.destination, elements(object()));
    if (type.isPointer() && (name.ends_with("data_ptr") || name == "data"))
      return nodes.load(kPointer, elements(object()), lowering.spell(*call.object));
    constexpr int64_t kElementCountKey = 1000;
    if (name == "numel")
      return nodes.make(Op::Input, type, {elements(object()), nodes.constant(kElementCountKey)}, 0,
                        source);
    if (name == "size" && call.arguments.size() == 1 && type.isInteger())
      return nodes.make(Op::Input, type, {elements(object()), lowering.value(call[0])}, 0, source);
    return std::nullopt;
  }

  FunctionLowering &lowering;
  NodeBuilder &nodes;
  const CallSite &call;
  StringRef name;
  Steps steps;
};

} // namespace

std::optional<NodeId> summariseContainerCall(FunctionLowering &lowering, const CallSite &call) {
  return ContainerSummary(lowering, call).summarise();
}

} // namespace indexlint::lower
