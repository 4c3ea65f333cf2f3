#include "checks/lower/library/Row.h"
#include "checks/model/program/Target.h"

namespace indexlint::lower {
namespace {

/// A collective keeps the address of its temporary storage first. Null stands for its own.
Meaning construct(LibraryCall &call) {
  if (call.count() > 1 ||
      (call.count() == 1 && !classNameOf(call[0].getType()).contains("TempStorage")))
    return std::nullopt;
  return call.nodes.store(call.object(),
                          call.count() == 1 ? call.address(0) : call.nodes.constant(0, kPointer));
}

NodeId threadRank(NodeBuilder &nodes) {
  return nodes.cast(kInt64, nodes.flattened(Builtin::ThreadIdx, Builtin::BlockDim));
}

/// One thread's access to the first byte of the temporary storage, which stands for the rest.
NodeId useStorage(LibraryCall &call, int64_t thread, bool isWrite) {
  NodeBuilder &nodes = call.nodes;
  const NodeId storage = call.pointerIn(call.object());
  const NodeId access =
      touch(call.lowering, storage, call.unit.context().CharTy, isWrite, call.here());
  return nodes.when(
      storage,
      nodes.when(nodes.binary(Operator::Equal, threadRank(nodes), nodes.constant(thread)), access));
}

bool holdsNoPointer(LibraryCall &call, clang::QualType type) {
  const Layout &layout = call.unit.layoutOf(type);
  return layout.isComplete && llvm::none_of(layout.leaves, [](const Layout::Leaf &leaf) {
           return leaf.type.isPointer();
         });
}

// The warps leave their parts in the storage, wait, and the first thread reads them. Nothing makes
// the others wait for that before they use the storage again.
Meaning combine(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  if (!call.hasObject() || !llvm::all_of(call.site.arguments, [&](auto *each) {
        return holdsNoPointer(call, each->getType());
      }))
    return std::nullopt;
  Steps given;
  Steps results;
  for (size_t position = 0; position < call.count(); ++position) {
    const clang::QualType type = call[position].getType();
    const bool isResult = call[position].isLValue() && !type.isConstQualified() &&
                          (position > 0 || call.count() == 1) &&
                          !call.site.className.ends_with("Reduce");
    if (isResult)
      results.push_back(
          touch(call.lowering, call.address(position), type, true, call.target(position)));
    else if (const NodeId value = call.argument(position); !nodes.typeOf(value).isPointer())
      given.push_back(value);
  }
  call.steps.push_back(
      nodes.make(Op::Unseen, kVoid, given, static_cast<int64_t>(Cooperation::Block)));
  if (call.site.className.starts_with("Block"))
    llvm::append_values(call.steps, useStorage(call, static_cast<int64_t>(kWarpSize), true),
                        nodes.barrier(Scope::Block, call.here().range), useStorage(call, 0, false));
  else
    call.steps.push_back(nodes.barrier(Scope::Warp, call.here().range, BarrierKind::Partial));
  call.steps.append(results);
  return call.yieldUnknown(Opacity::Exchanged, given);
}

/// Whatever the algorithm, the threads together touch one run of elements, up to a count if given.
Meaning transfer(LibraryCall &call) {
  constexpr int64_t kMostItems = 64;
  NodeBuilder &nodes = call.nodes;
  const bool isStore = call.name == "Store";
  const clang::ConstantArrayType *items =
      call.unit.context().getAsConstantArrayType(call[1].getType());
  const clang::QualType element = call[0].getType()->getPointeeType();
  const std::optional<uint64_t> stride = call.unit.sizeOf(element);
  if (!call.hasObject() || items == nullptr || !stride || items->getSExtSize() > kMostItems)
    return std::nullopt;
  const NodeId first = call.argument(0);
  const NodeId own = call.address(1);
  const Meaning valid = call.count() > 2 ? Meaning(call.argument(2, kInt64)) : std::nullopt;
  NodeId rank = threadRank(nodes);
  if (call.site.className.starts_with("Warp"))
    rank = nodes.binary(
        Operator::Remainder, rank,
        nodes.constant(
            numberArgumentOf(call.objectType(), 3).value_or(static_cast<int64_t>(kWarpSize))));
  const NodeId start =
      call.keep(nodes.binary(Operator::Multiply, rank, nodes.constant(items->getSExtSize())));

  // One round for each of the thread's items.
  const uint32_t counter = nodes.addLocal({"", {}, kInt64.bytes()});
  const NodeId item = nodes.load(kInt64, nodes.local(counter));
  const NodeId index = nodes.binary(Operator::Add, start, item);
  const NodeId access =
      touch(call.lowering, nodes.offset(first, index, static_cast<int64_t>(*stride)), element,
            isStore, call.target(0));
  llvm::append_values(
      call.steps, nodes.store(nodes.declare(counter), nodes.constant(0)),
      nodes.make(
          Op::Loop, kVoid,
          {nodes.binary(Operator::Less, item, nodes.constant(items->getSExtSize())),
           valid ? nodes.when(nodes.binary(Operator::Less, index, *valid), access) : access,
           nodes.store(nodes.local(counter), nodes.binary(Operator::Add, item, nodes.constant(1)))},
          0, call.here()));
  if (!isStore)
    call.steps.push_back(nodes.fill(own, call.unit.sizeOf(call[1].getType()), Filling::Opaque));

  // The algorithms from the fourth on pass the items through the storage; the fourth has a barrier.
  constexpr int64_t kTranspose = 3;
  const int64_t algorithm = call.site.className.starts_with("Block")
                                ? numberArgumentOf(call.objectType(), 3).value_or(0)
                                : 0;
  if (algorithm >= kTranspose)
    call.steps.push_back(useStorage(call, 0, true));
  if (algorithm == kTranspose)
    call.steps.push_back(nodes.barrier(Scope::Block, call.here().range));
  if (algorithm >= kTranspose)
    call.steps.push_back(useStorage(call, 0, false));
  return nodes.nothing();
}

Meaning notFollowed(LibraryCall &call) {
  if (!call.site.isConstruction())
    call.unit.noteForeignLaunch(call.unit.rangeOf(call.site.expression->getExprLoc()),
                                "CUB makes it");
  return std::nullopt;
}

// With null for its temporary storage, a device-wide call only says how much it needs.
#define INDEXLINT_WITH_STORAGE(work) "if (!$0) $1 = unknown(); if ($0) {" work "}"

} // namespace

Rows cubRows() {
  static constexpr Row kRows[] = {
      {"cub::BlockReduce, cub::BlockScan, cub::BlockLoad, cub::BlockStore, cub::WarpReduce, "
       "cub::WarpScan, cub::WarpLoad, cub::WarpStore",
       "new", 0, construct},
      {"cub::BlockReduce, cub::BlockScan, cub::WarpReduce, cub::WarpScan",
       "Sum, Reduce, ...clusiveSum, ...clusiveScan", 1, combine},
      {"cub::BlockLoad, cub::WarpLoad, cub::BlockStore, cub::WarpStore", "Load, Store", 2,
       transfer},
      {"cub::DeviceReduce", "Sum, Min, Max",
       INDEXLINT_WITH_STORAGE("kernelReads($2, $4); kernelWrites($3, 1)")},
      {"cub::DeviceReduce", "Reduce",
       INDEXLINT_WITH_STORAGE("kernelReads($2, $4); kernelWrites($3, 1); calls($5)")},
      {"cub::DeviceSegmentedReduce", "Sum, Min, Max",
       INDEXLINT_WITH_STORAGE(
           "kernelReads($5, $4); kernelReads($6, $4); kernelWrites($3, $4); launches()")},
      {"cub::DeviceScan", "InclusiveSum, ExclusiveSum",
       INDEXLINT_WITH_STORAGE("kernelReads($2, $4); kernelWrites($3, $4)")},
      {"cub::DeviceScan", "InclusiveScan",
       INDEXLINT_WITH_STORAGE("kernelReads($2, $5); kernelWrites($3, $5); calls($4)")},
      {"cub::DeviceScan", "ExclusiveScan",
       INDEXLINT_WITH_STORAGE("kernelReads($2, $6); kernelWrites($3, $6); calls($4)")},
      {"cub::DeviceRadixSort", "SortKeys, SortKeysDescending",
       INDEXLINT_WITH_STORAGE("kernelReads($2, $4); kernelWrites($3, $4)")},
      {"cub::DeviceRadixSort", "SortPairs, SortPairsDescending",
       INDEXLINT_WITH_STORAGE(
           "kernelReads($2, $6); kernelWrites($3, $6); kernelReads($4, $6); kernelWrites($5, $6)")},
      {"cub::Device...", "...", 0, notFollowed},
  };
  return kRows;
}

} // namespace indexlint::lower
