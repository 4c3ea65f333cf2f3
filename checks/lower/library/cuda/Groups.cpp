#include "checks/lower/library/Row.h"
#include "checks/lower/library/cuda/Lanes.h"
#include "checks/model/program/Target.h"

#include "clang/AST/DeclTemplate.h"

namespace indexlint::lower {
namespace {

/// A cooperative group: the grid, a cluster, the block, or a tile of the block.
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
  if (record->getName() == "cluster_group")
    return Group{Scope::Cluster};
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

/// The block's number within its cluster along one axis.
NodeId placeInCluster(NodeBuilder &nodes, unsigned axis) {
  return nodes.binary(Operator::Remainder, nodes.builtin(Builtin::BlockIdx, axis),
                      nodes.builtin(Builtin::ClusterDim, axis));
}

NodeId blockRankIn(NodeBuilder &nodes, Scope scope) {
  if (scope == Scope::Grid)
    return nodes.flattened(Builtin::BlockIdx, Builtin::GridDim);
  NodeId rank = nodes.cast(kUInt64, placeInCluster(nodes, 2));
  for (const unsigned axis : {1U, 0U})
    rank = nodes.binary(
        Operator::Add,
        nodes.binary(Operator::Multiply, rank, nodes.builtin(Builtin::ClusterDim, axis)),
        placeInCluster(nodes, axis));
  return rank;
}

NodeId blockCountIn(NodeBuilder &nodes, Scope scope) {
  return volume(nodes, scope == Scope::Grid ? Builtin::GridDim : Builtin::ClusterDim);
}

Meaning synchronise(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  const SourceRange range = call.here().range;
  const std::optional<Group> group = groupOf(subjectOf(call));
  // A group that is not understood may be as wide as the grid.
  if (!group)
    return nodes.barrier(Scope::Grid, range, BarrierKind::Partial);
  if (group->tileSize <= kWarpSize)
    return nodes.barrier(group->scope, range,
                         group->tileSize % kWarpSize != 0 ? BarrierKind::Partial
                                                          : BarrierKind::Whole);
  // Its barrier is numbered past the hardware's own, by the middle one of its threads.
  const NodeId size = nodes.constant(group->tileSize, kUInt64);
  const NodeId first = nodes.binary(
      Operator::Multiply,
      nodes.binary(Operator::Divide, nodes.flattened(Builtin::ThreadIdx, Builtin::BlockDim), size),
      size);
  return nodes.gate(GateOp::NamedSync,
                    {nodes.binary(Operator::Add, first, nodes.constant(group->tileSize / 2)), size},
                    range);
}

Meaning awaitCopies(LibraryCall &call) {
  const clang::TemplateArgumentList *given = call.site.callee->getTemplateSpecializationArgs();
  const bool leavesSome =
      given != nullptr && given->get(0).getKind() == clang::TemplateArgument::Integral;
  call.steps.push_back(call.nodes.gate(
      GateOp::AwaitCopies,
      {call.nodes.constant(leavesSome ? given->get(0).getAsIntegral().getExtValue() : 0)},
      call.here().range));
  return synchronise(call);
}

template <GateOp Which> Meaning halfOfClusterBarrier(LibraryCall &call) {
  return call.nodes.gate(Which, {}, call.here().range, Scope::Cluster);
}

Meaning inOtherBlock(LibraryCall &call) {
  return call.nodes.make(Op::Remote, kPointer, {call.argument(0), call.argument(1, kUInt32)});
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
  const NodeId blocks =
      IsRank ? blockRankIn(nodes, group->scope) : blockCountIn(nodes, group->scope);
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

template <Scope Within> Meaning blockRank(LibraryCall &call) {
  return call.yield(blockRankIn(call.nodes, Within));
}
template <Scope Within> Meaning blockCount(LibraryCall &call) {
  return call.yield(blockCountIn(call.nodes, Within));
}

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

Meaning blockInCluster(LibraryCall &call) {
  return yieldTriple(call, [&](unsigned axis) { return placeInCluster(call.nodes, axis); });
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
      {"cooperative_groups", "wait, wait_prior", 1, awaitCopies},
      {kAny, "shfl..., any, all, ballot, reduce, inclusive_scan, exclusive_scan", 0, groupExchange},
      {kAny, "thread_rank", 0, threadNumber<true>},
      {kAny, "size, num_threads", 0, threadNumber<false>},
      {kAny, "meta_group_rank", 0, tileNumber<true>},
      {kAny, "meta_group_size", 0, tileNumber<false>},
      {kGrid, "block_rank", 0, blockRank<Scope::Grid>},
      {kGrid, "num_blocks", 0, blockCount<Scope::Grid>},
      {kGrid, "thread_index", 0, placeInGrid},
      {kGrid, "block_index", 0, triple<Builtin::BlockIdx>},
      {kGrid, "dim_blocks, group_dim", 0, triple<Builtin::GridDim>},
      {kBlock, "thread_index", 0, triple<Builtin::ThreadIdx>},
      {kBlock, "group_index", 0, triple<Builtin::BlockIdx>},
      {kBlock, "group_dim, dim_threads", 0, triple<Builtin::BlockDim>},
      {kCluster, "block_rank", 0, blockRank<Scope::Cluster>},
      {kCluster, "num_blocks", 0, blockCount<Scope::Cluster>},
      {kCluster, "block_index", 0, blockInCluster},
      {kCluster, "dim_blocks", 0, triple<Builtin::ClusterDim>},
      {kCluster, "barrier_arrive", 0, halfOfClusterBarrier<GateOp::ClusterArrive>},
      {kCluster, "barrier_wait", 0, halfOfClusterBarrier<GateOp::ClusterWait>},
      {kCluster, "map_shared_rank", 2, inOtherBlock},
  };
  return kRows;
}

} // namespace indexlint::lower
