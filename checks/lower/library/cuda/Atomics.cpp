#include "checks/lower/library/Row.h"
#include "checks/lower/library/cuda/Lanes.h"

#include "llvm/ADT/StringSwitch.h"

namespace indexlint::lower {
namespace {

using llvm::StringRef;

Scope scopeInSuffix(StringRef name) {
  if (name.ends_with("_block"))
    return Scope::Block;
  return name.ends_with("_cluster") ? Scope::Cluster : Scope::Grid;
}

AtomicOp operatorOf(StringRef name) {
  return llvm::StringSwitch<AtomicOp>(name)
      .Cases({"Exch", "exchange", "store", "operator="}, AtomicOp::Exchange)
      .Cases({"CAS", "compare_exchange_weak", "compare_exchange_strong"}, AtomicOp::CompareAndSwap)
      .Case("Inc", AtomicOp::Increment)
      .Case("Dec", AtomicOp::Decrement)
      .Cases({"Add", "fetch_add", "operator+=", "operator++"}, AtomicOp::Add)
      .Cases({"Sub", "fetch_sub", "operator-=", "operator--"}, AtomicOp::Subtract)
      .Cases({"Min", "fetch_min"}, AtomicOp::Min)
      .Cases({"Max", "fetch_max"}, AtomicOp::Max)
      .Cases({"And", "fetch_and"}, AtomicOp::And)
      .Cases({"Or", "fetch_or"}, AtomicOp::Or)
      .Cases({"Xor", "fetch_xor"}, AtomicOp::Xor)
      .Default(AtomicOp::Other);
}

Meaning atomicFunction(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  const std::optional<uint64_t> bytes = call[0].getType()->isPointerType()
                                            ? call.unit.sizeOf(call[0].getType()->getPointeeType())
                                            : std::nullopt;
  if (!bytes)
    return std::nullopt;
  const bool isGeneric = call.name.starts_with("__nv");
  Steps operands;
  for (size_t position = 0; position < call.count(); ++position) {
    operands.push_back(call.argument(position));
    // The generic forms hand the old value back through a pointer.
    if (position > 0 && isGeneric && call[position].getType()->isPointerType())
      call.steps.push_back(nodes.fill(operands.back(), bytes, Filling::Opaque));
  }
  StringRef name = call.name;
  const bool isPlain =
      name.consume_front("atomic") && call.count() == (name.starts_with("CAS") ? 3 : 2);
  const NodeId update =
      nodes.atomic(isPlain ? operatorOf(name.split('_').first) : AtomicOp::Other,
                   {scopeInSuffix(name), isGeneric ? Ordering::AcquireRelease : Ordering::Legacy},
                   call.type, operands, call.target(0));
  nodes[update].value = static_cast<int64_t>(*bytes);
  if (name.contains("store") || (name.contains("exch") && !name.contains("compare")))
    nodes[update].detail |= kOverwrites;
  return call.site.destination ? nodes.sequence({update, call.yieldUnknown()}) : update;
}

/// Without an argument that is seen to say otherwise, the strongest.
Ordering orderingOf(LibraryCall &call) {
  constexpr std::array kOrderings{Ordering::Relaxed, Ordering::Acquire, Ordering::Acquire,
                                  Ordering::Release};
  for (const clang::Expr *argument : call.site.arguments)
    if (const clang::EnumDecl *named = argument->getType()->getAsEnumDecl();
        named != nullptr && named->getName() == "memory_order") {
      clang::Expr::EvalResult order;
      return argument->EvaluateAsInt(order, call.unit.context()) &&
                     order.Val.getInt().ult(kOrderings.size())
                 ? kOrderings[order.Val.getInt().getZExtValue()]
                 : Ordering::AcquireRelease;
    }
  return Ordering::AcquireRelease;
}

Meaning threadFence(LibraryCall &call) {
  Scope scope = scopeInSuffix(call.name);
  if (clang::Expr::EvalResult given;
      call.count() > 1 && call[1].EvaluateAsInt(given, call.unit.context()))
    scope = scopeNamed(call[1].getType(), given.Val.getInt());
  return call.nodes.fence({scope, orderingOf(call)}, call.here().range);
}

NodeId compareExchange(LibraryCall &call, NodeId target, ScalarType type, Strength strength) {
  NodeBuilder &nodes = call.nodes;
  const NodeId holder = call.address(0);
  const NodeId expected = call.keep(nodes.load(type, holder));
  const NodeId old =
      call.keep(nodes.atomic(AtomicOp::CompareAndSwap, strength, type,
                             {target, expected, call.argument(1, type)}, call.here()));
  call.steps.push_back(nodes.store(holder, old));
  return nodes.binary(Operator::Equal, old, expected);
}

NodeId update(LibraryCall &call, NodeId target, ScalarType type, Strength strength) {
  NodeBuilder &nodes = call.nodes;
  const AtomicOp op = type.isPointer() && operatorOf(call.name) > AtomicOp::CompareAndSwap
                          ? AtomicOp::Other
                          : operatorOf(call.name);
  if (op == AtomicOp::CompareAndSwap && call.count() >= 2)
    return compareExchange(call, target, type, strength);
  const bool isStep = call.name.ends_with("++") || call.name.ends_with("--");
  const NodeId given =
      isStep || call.count() == 0 ? nodes.constant(1, type) : call.argument(0, type);
  const NodeId old = nodes.atomic(op, strength, type, {target, given}, call.here());
  // These operators yield the new value, but for the postfix forms.
  if (!call.name.starts_with("operator") || (isStep && call.count() != 0))
    return old;
  if (op == AtomicOp::Add || op == AtomicOp::Subtract)
    return nodes.binary(op == AtomicOp::Add ? Operator::Add : Operator::Subtract, old, given);
  return nodes.sequence({old, op == AtomicOp::Exchange ? given : call.yieldUnknown()});
}

/// Its methods are spread over base classes, so it is the object's own class that counts.
Meaning atomicObject(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  const clang::QualType owner =
      call.site.object != nullptr ? LibraryCall::writtenType(*call.site.object) : call.objectType();
  const bool isReference = classNameOf(owner) == "atomic_ref";
  const clang::QualType element = typeArgumentOf(owner);
  const std::optional<uint64_t> bytes = call.unit.sizeOf(element);
  if ((!isReference && (classNameOf(owner) != "atomic" || call.site.library != "cuda")) || !bytes)
    return std::nullopt;
  const ScalarType type = call.unit.scalarType(element);
  if (call.site.isConstruction())
    return call.count() == 1 && (isReference || !type.isVoid())
               ? Meaning(nodes.store(call.object(),
                                     isReference ? call.address(0) : call.argument(0, type)))
               : std::nullopt;
  if (call.name.starts_with("notify"))
    return nodes.nothing();
  const NodeId target = isReference ? call.keep(call.pointerIn(call.object())) : call.object();
  const Strength strength{scopeOf(owner, 1), orderingOf(call)};
  if (type.isVoid()) {
    if (call.name.starts_with("compare_exchange") && call.count() > 0)
      call.steps.push_back(nodes.fill(call.address(0), bytes, Filling::Opaque));
    const NodeId whole = nodes.atomic(AtomicOp::Other, strength, call.type, {target}, call.here());
    nodes[whole].value = static_cast<int64_t>(*bytes);
    return whole;
  }
  if (call.name != "load" && call.name != "wait" &&
      !llvm::isa<clang::CXXConversionDecl>(call.site.callee))
    return update(call, target, type, strength);
  const NodeId loaded =
      nodes.withStrength(strength, nodes.detailed(true, nodes.load(type, target, call.here())));
  if (call.name != "wait" || call.count() == 0)
    return loaded;
  return nodes.make(Op::Loop, kVoid,
                    {nodes.binary(Operator::Equal, loaded, call.argument(0, type)), nodes.nothing(),
                     nodes.nothing()},
                    0, call.here());
}

} // namespace

Scope scopeNamed(clang::QualType scopes, const llvm::APSInt &value) {
  if (const clang::EnumDecl *named = scopes->getAsEnumDecl())
    for (const clang::EnumConstantDecl *each : named->enumerators())
      if (llvm::APSInt::isSameValue(each->getInitVal(), value))
        return each->getName().ends_with("_thread") ? Scope::Warp : scopeInSuffix(each->getName());
  return Scope::Grid;
}

Scope scopeOf(clang::QualType type, size_t position) {
  const clang::TemplateArgument *scope = templateArgumentOf(type, position);
  return scope != nullptr && scope->getKind() == clang::TemplateArgument::Integral
             ? scopeNamed(scope->getIntegralType(), scope->getAsIntegral())
             : Scope::Grid;
}

Rows atomicRows() {
  static constexpr Row kRows[] = {
      {"", "__threadfence..., __nv_atomic_thread_fence", 0, threadFence},
      {"cuda, std", "atomic_thread_fence", 1, threadFence},
      {"", "atomic..., __nv_atomic_..., gpuAtomic...", 1, atomicFunction},
      {"at", "fastAtomicAdd, fastSpecializedAtomicAdd", "atomic($0[$1])"},
      {"cuda..., std::...atomic...", "...", 0, atomicObject},
  };
  return kRows;
}

} // namespace indexlint::lower
