#include "checks/lower/library/Row.h"

#include "checks/lower/library/cuda/Lanes.h"
#include "clang/AST/DeclTemplate.h"

namespace indexlint::lower {
namespace {

/// Whether the template argument at `position` is this `cuda::thread_scope`.
bool hasScope(clang::QualType type, size_t position, llvm::StringRef name) {
  const clang::TemplateArgument *scope = templateArgumentOf(type, position);
  const clang::EnumDecl *scopes =
      scope != nullptr && scope->getKind() == clang::TemplateArgument::Integral
          ? scope->getIntegralType()->getAsEnumDecl()
          : nullptr;
  return scopes != nullptr && llvm::any_of(scopes->enumerators(), [&](const auto *each) {
           return each->getName() == name &&
                  llvm::APSInt::isSameValue(each->getInitVal(), scope->getAsIntegral());
         });
}

bool isOwnPipeline(clang::QualType type) {
  return classNameOf(type) == "pipeline" && hasScope(type, 0, "thread_scope_thread");
}

NodeId bytesIn(LibraryCall &call, size_t position) {
  const NodeId size = call.argument(position);
  return call.nodes.typeOf(size).isPointer() ? call.nodes.load(kUInt64, size) : size;
}

// The copy may happen as soon as it is asked for.
Meaning ownCopy(LibraryCall &call) {
  // A fourth argument of the primitive asks for zeros in place of some of the bytes.
  if (!call[0].getType()->isPointerType() || (call.site.library.empty() && call.isGiven(3)))
    return std::nullopt;
  return call.nodes.make(Op::CopyBytes, kVoid,
                         {call.argument(0), call.argument(1), bytesIn(call, 2)}, 0, call.here());
}

/// Which thread of the group copies which bytes is not specified, so the first stands for all.
Meaning groupCopy(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  if (classNameOf(LibraryCall::writtenType(call[0])) != "thread_block" ||
      !call[1].getType()->isPointerType() || !call[2].getType()->isPointerType())
    return std::nullopt;
  const NodeId copy = nodes.make(
      Op::CopyBytes, kVoid, {call.argument(1), call.argument(2), bytesIn(call, 3)}, 0, call.here());
  const NodeId unordered = nodes.barrier(Scope::Block, call.here().range, BarrierKind::Partial);
  return nodes.sequence(
      {nodes.make(Op::Unseen, kVoid, {}, static_cast<int64_t>(Cooperation::Block)), unordered,
       nodes.when(nodes.negation(
                      nodes.cast(kBool, nodes.flattened(Builtin::ThreadIdx, Builtin::BlockDim))),
                  copy),
       unordered});
}

Meaning ownPipeline(LibraryCall &call) {
  const clang::QualType result = call.site.expression->getType();
  const bool isOwn = isOwnPipeline(result) || isOwnPipeline(call.objectType()) ||
                     (call.count() == 1 && isOwnPipeline(call[0].getType()));
  return isOwn && call.type.isVoid() ? Meaning(call.nodes.nothing()) : std::nullopt;
}

/// Its methods are spread over base classes, so it is the object's own class that counts.
Meaning atomicReference(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  const clang::QualType owner =
      call.site.object != nullptr ? LibraryCall::writtenType(*call.site.object) : call.objectType();
  const std::optional<uint64_t> bytes = call.unit.sizeOf(typeArgumentOf(owner));
  if (classNameOf(owner) != "atomic_ref" || !bytes)
    return std::nullopt;
  if (call.site.isConstruction())
    return call.count() == 1 ? Meaning(nodes.store(call.object(), call.address(0))) : std::nullopt;
  const NodeId target = call.pointerIn(call.object());
  if (call.name.starts_with("compare_exchange") && call.count() > 0)
    call.steps.push_back(nodes.fill(call.address(0), bytes, Filling::Opaque));
  return nodes.detailed(
      atomicFlagsOf(call.name, hasScope(owner, 1, "thread_scope_block")),
      nodes.make(Op::Atomic, call.type, {target}, static_cast<int64_t>(*bytes), call.here()));
}

} // namespace

Rows asynchronousRows() {
  static constexpr Row kRows[] = {
      {"", "__pipeline_memcpy_async", 3, ownCopy},
      {"cuda", "memcpy_async", 4, ownCopy},
      {"cuda, cooperative_groups", "memcpy_async", 4, groupCopy},
      {"", "__pipeline_commit, __pipeline_wait_prior", ""},
      {"cuda::aligned_size_t", "new", "pointer(this) = pointer($0)"},
      {"cuda::aligned_size_t", "new", "value = $0"},
      {"cuda..., std::...atomic...", "...", 0, atomicReference},
      {"cuda...", "...", 0, ownPipeline},
  };
  return kRows;
}

} // namespace indexlint::lower
