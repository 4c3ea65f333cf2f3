#include "checks/lower/FunctionLowering.h"

#include "clang/AST/VTableBuilder.h"

namespace indexlint::lower {
namespace {

// Slots are numbered as the ABI does, so that all files agree.
clang::ItaniumVTableContext &tablesOf(clang::ASTContext &context) {
  return *llvm::cast<clang::ItaniumVTableContext>(context.getVTableContext());
}

} // namespace

NodeId FunctionLowering::virtualCallee(NodeId object, clang::GlobalDecl method) {
  if (llvm::cast<clang::CXXMethodDecl>(method.getDecl())->getParent()->isInvalidDecl())
    return nodes.sequence({object, nodes.unknown(kPointer)});
  const uint64_t slot = tablesOf(unit.context()).getMethodVTableIndex(method.getCanonicalDecl());
  return nodes.load(kPointer, nodes.field(nodes.load(kPointer, object), slot * kPointer.bytes()));
}

// Only the whole object's first table is set, once it is built. Any other call is not followed.
NodeId FunctionLowering::setVirtualTable(NodeId object, const clang::CXXRecordDecl &record,
                                         SourceRange place) {
  const clang::VTableLayout &layout = tablesOf(unit.context()).getVTableLayout(&record);
  const size_t first = layout.getAddressPointIndices().front();
  const auto slots =
      layout.vtable_components().take_front(layout.getVTableSize(0)).drop_front(first);
  const auto methodIn = [&](size_t slot) -> const clang::CXXMethodDecl * {
    const bool isAdjusted =
        llvm::is_contained(llvm::make_first_range(layout.vtable_thunks()), first + slot);
    return !isAdjusted && slots[slot].getKind() == clang::VTableComponent::CK_FunctionPointer &&
                   !slots[slot].getFunctionDecl()->isPureVirtual()
               ? slots[slot].getFunctionDecl()
               : nullptr;
  };
  const SourceRange range = unit.rangeOf(record.getLocation());
  const auto destroy = [&](FunctionLowering &inner) {
    const NodeId self = inner.parameter("this", unit.context().VoidPtrTy);
    return std::optional(inner.destruction(self, unit.context().getCanonicalTagType(&record), range)
                             .value_or(inner.nodes.nothing()));
  };
  const auto fillTable = [&](FunctionLowering &inner) {
    const NodeId table = inner.parameter("", unit.context().VoidPtrTy);
    Steps steps{inner.nodes.fill(table, std::nullopt, Filling::Opaque)};
    for (size_t slot = 0; slot < slots.size(); ++slot) {
      std::optional<NodeId> target;
      if (const clang::CXXMethodDecl *method = methodIn(slot))
        target = inner.nodes.make(Op::Function, kPointer, {}, unit.functionIndex(*method));
      else if (slots[slot].getKind() == clang::VTableComponent::CK_CompleteDtorPointer)
        target = inner.makeFunction(madeFunction("~" + record.getNameAsString(), range), destroy);
      if (target)
        steps.push_back(
            inner.nodes.store(inner.nodes.field(table, slot * kPointer.bytes()), *target));
    }
    return std::optional(inner.nodes.sequence(steps));
  };
  const uint32_t table = unit.virtualTableIndex(record, [&] {
    Global global;
    global.variable = {"", range, slots.size() * kPointer.bytes()};
    global.isConst = true;
    if (const std::optional<NodeId> filler = makeFunction({}, fillTable))
      global.initialiser = nodes[*filler].value;
    return global;
  });
  // To the call graph, whoever builds the object may be the one that calls its methods.
  for (size_t slot = 0; slot < slots.size(); ++slot)
    if (const clang::CXXMethodDecl *method = methodIn(slot))
      nodes.make(Op::Function, kPointer, {}, unit.functionIndex(*method));
  return nodes.store(object, nodes.make(Op::Global, kPointer, {}, table), {place, {}});
}

} // namespace indexlint::lower
