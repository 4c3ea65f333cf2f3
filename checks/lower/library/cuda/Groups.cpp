#include "checks/lower/library/Row.h"
#include "checks/lower/library/cuda/Lanes.h"
#include "checks/model/program/Target.h"

#include "clang/AST/DeclTemplate.h"

namespace indexlint::lower {
namespace {

/// A cooperative group: the grid, the block, or a tile of the block.
struct Group {
  Scope scope = Scope::Grid;
  int64_t tileSize = 0;
};

std::optional<Group> groupOf(clang::QualType type) {
  if (type->isPointerType())
    type = type->getPointeeType();
  const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (record == nullptr || record->getIdentifier() == nullptr)
    return std::nullopt;
  if (record->getName() == "thread_block")
    return Group{Scope::Block};
  if (record->getName() == "grid_group")
    return Group{Scope::Grid};
  const auto *tile = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(record);
  if (tile == nullptr || record->getName() != "thread_block_tile" ||
      tile->getTemplateArgs()[0].getKind() != clang::TemplateArgument::Integral)
    return std::nullopt;
  return Group{Scope::Warp, tile->getTemplateArgs()[0].getAsIntegral().getExtValue()};
}

/// How many threads the group has that a tile was cut from: 0 for the block, nothing if its type no
/// longer says. A type that names no parent may be any of the file's tiles of that size.
std::optional<int64_t> parentSizeOf(clang::QualType type) {
  if (type->isPointerType())
    type = type->getPointeeType();
  const auto &tile =
      *llvm::cast<clang::ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  const auto parentOf = [](const clang::ClassTemplateSpecializationDecl &each) {
    return each.getTemplateArgs()[each.getTemplateArgs().size() - 1];
  };
  if (parentOf(tile).getKind() != clang::TemplateArgument::Type)
    return 0;
  if (const std::optional<Group> parent = groupOf(parentOf(tile).getAsType()))
    return parent->tileSize;
  const bool mayBeNested =
      llvm::any_of(tile.getSpecializedTemplate()->specializations(), [&](const auto *other) {
        return other->getTemplateArgs()[0].structurallyEquals(tile.getTemplateArgs()[0]) &&
               groupOf(parentOf(*other).getAsType()).value_or(Group{}).tileSize != 0;
      });
  return mayBeNested ? std::nullopt : std::optional<int64_t>(0);
}

/// The type of the group that the function is called on.
clang::QualType subjectOf(const LibraryCall &call) {
  const clang::Expr *subject =
      call.site.member != nullptr || call.count() == 0 ? call.site.member : &call[0];
  return subject != nullptr ? subject->IgnoreParenImpCasts()->getType() : call.objectType();
}

NodeId volume(NodeBuilder &nodes, Builtin extent) {
  NodeId product = nodes.cast(kUInt64, nodes.builtin(extent, 0));
  for (const unsigned axis : {1U, 2U})
    product = nodes.binary(Operator::Multiply, product, nodes.builtin(extent, axis));
  return product;
}

Meaning noEffect(LibraryCall &call) { return call.nodes.nothing(); }

Meaning synchronise(LibraryCall &call) {
  // A group that is not understood may be as wide as the grid.
  const std::optional<Group> group = groupOf(subjectOf(call));
  const bool isWideTile = group && group->tileSize > kWarpSize;
  const bool isPartial = !group || (group->tileSize != 0 && group->tileSize != kWarpSize);
  return call.nodes.barrier(isWideTile ? Scope::Block : group.value_or(Group{}).scope,
                            call.here().range,
                            isPartial ? BarrierKind::Partial : BarrierKind::Whole);
}

Meaning groupExchange(LibraryCall &call) {
  const std::optional<Group> group = groupOf(subjectOf(call));
  return group ? Meaning(exchange(call, group->tileSize == kWarpSize)) : std::nullopt;
}

template <bool IsRank> Meaning threadNumber(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  const std::optional<Group> group = groupOf(subjectOf(call));
  if (!group)
    return std::nullopt;
  const NodeId rank = nodes.flattened(Builtin::ThreadIdx, Builtin::BlockDim);
  const NodeId threads = volume(nodes, Builtin::BlockDim);
  const NodeId tile = nodes.constant(group->tileSize, kUInt64);
  if (group->scope == Scope::Warp)
    return call.yield(IsRank ? nodes.binary(Operator::Remainder, rank, tile) : tile);
  if (group->scope == Scope::Block)
    return call.yield(IsRank ? rank : threads);
  const NodeId blocks = IsRank ? nodes.flattened(Builtin::BlockIdx, Builtin::GridDim)
                               : volume(nodes, Builtin::GridDim);
  const NodeId before = nodes.binary(Operator::Multiply, blocks, threads);
  return call.yield(IsRank ? nodes.binary(Operator::Add, before, rank) : before);
}

template <bool IsRank> Meaning tileNumber(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  const std::optional<Group> group = groupOf(subjectOf(call));
  if (!group || group->scope != Scope::Warp)
    return std::nullopt;
  const NodeId rank = nodes.flattened(Builtin::ThreadIdx, Builtin::BlockDim);
  const NodeId tile = nodes.constant(group->tileSize, kUInt64);
  const std::optional<int64_t> parentSize = parentSizeOf(subjectOf(call));
  if (!parentSize)
    return call.yieldUnknown(Opacity::Computed, {rank});
  const NodeId parent =
      *parentSize == 0 ? volume(nodes, Builtin::BlockDim) : nodes.constant(*parentSize, kUInt64);
  if (!IsRank)
    return call.yield(nodes.binary(Operator::CeilDivide, parent, tile));
  return call.yield(nodes.binary(
      Operator::Divide, *parentSize == 0 ? rank : nodes.binary(Operator::Remainder, rank, parent),
      tile));
}

Meaning blockRank(LibraryCall &call) {
  return call.yield(call.nodes.flattened(Builtin::BlockIdx, Builtin::GridDim));
}
Meaning blockCount(LibraryCall &call) { return call.yield(volume(call.nodes, Builtin::GridDim)); }

template <Builtin Which> Meaning triple(LibraryCall &call) {
  return yieldTriple(call, [&](unsigned axis) { return call.nodes.builtin(Which, axis); });
}

Meaning placeInGrid(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  return yieldTriple(call, [&](unsigned axis) {
    const NodeId first = nodes.binary(Operator::Multiply, nodes.builtin(Builtin::BlockIdx, axis),
                                      nodes.builtin(Builtin::BlockDim, axis));
    return nodes.binary(Operator::Add, first, nodes.builtin(Builtin::ThreadIdx, axis));
  });
}

/// Which block of its cluster a block is, follows from which it is in the grid.
Meaning placeInCluster(LibraryCall &call) {
  return call.yieldUnknown(Opacity::Computed,
                           {call.nodes.flattened(Builtin::BlockIdx, Builtin::GridDim)});
}

constexpr llvm::StringRef kAny = "cooperative_groups...";
constexpr llvm::StringRef kBlock = "cooperative_groups::thread_block";
constexpr llvm::StringRef kGrid = "cooperative_groups::grid_group";
constexpr llvm::StringRef kCluster = "cooperative_groups::cluster_group";

} // namespace

Rows groupRows() {
  static constexpr Row kRows[] = {
      {kAny, "new, operator ..., this_thread_block, this_grid, this_cluster, tiled_partition", 0,
       noEffect},
      {kAny, "sync", 0, synchronise},
      {kAny, "shfl..., any, all, ballot, reduce, inclusive_scan, exclusive_scan", 0, groupExchange},
      {kAny, "thread_rank", 0, threadNumber<true>},
      {kAny, "size, num_threads", 0, threadNumber<false>},
      {kAny, "meta_group_rank", 0, tileNumber<true>},
      {kAny, "meta_group_size", 0, tileNumber<false>},
      {kGrid, "block_rank", 0, blockRank},
      {kGrid, "num_blocks", 0, blockCount},
      {kGrid, "thread_index", 0, placeInGrid},
      {kGrid, "block_index", 0, triple<Builtin::BlockIdx>},
      {kGrid, "dim_blocks, group_dim", 0, triple<Builtin::GridDim>},
      {kBlock, "thread_index", 0, triple<Builtin::ThreadIdx>},
      {kBlock, "group_index", 0, triple<Builtin::BlockIdx>},
      {kBlock, "group_dim, dim_threads", 0, triple<Builtin::BlockDim>},
      {kCluster, "block_rank", 0, placeInCluster},
      {kCluster, "map_shared_rank", ""},
  };
  return kRows;
}

} // namespace indexlint::lower
