#include "checks/lower/library/Summaries.h"
#include "checks/model/symbolic/Launch.h"

#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringSwitch.h"

namespace indexlint::lower {
namespace {

using llvm::is_contained;
using llvm::StringRef;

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

class DeviceSummary {
public:
  DeviceSummary(FunctionLowering &lowering, const CallSite &call)
      : lowering(lowering), nodes(lowering.nodes), call(call), name(call.name),
        type(call.destination ? kVoid : lowering.typeOf(*call.expression)) {}

  std::optional<NodeId> summarise() {
    if (call.className.starts_with("__cuda_builtin_"))
      return coordinate();
    if (call.library == "cooperative_groups")
      return cooperativeGroup();
    if (call.object != nullptr || call.isConstruction())
      return std::nullopt;
    if (const auto result = control())
      return result;
    if (call.arguments.empty())
      return std::nullopt;
    if (call[0].getType()->isPointerType())
      return memory();
    if (name.starts_with("__shfl") || name.starts_with("__reduce_") ||
        name.starts_with("__match_") ||
        is_contained({"__ballot_sync", "__any_sync", "__all_sync"}, name))
      return exchange();
    return std::nullopt;
  }

private:
  SourceRange here() { return lowering.spell(*call.expression).range; }

  NodeId triple(Builtin which) {
    return triple([&](unsigned axis) { return nodes.builtin(which, axis); });
  }

  NodeId triple(llvm::function_ref<NodeId(unsigned)> along) {
    for (unsigned axis = 0; call.destination && axis < kAxes; ++axis)
      steps.push_back(nodes.store(nodes.field(*call.destination, uint64_t{axis} * kUInt32.bytes()),
                                  along(axis)));
    return nodes.sequence(steps);
  }

  NodeId coordinate() {
    const Builtin which = llvm::StringSwitch<Builtin>(call.className)
                              .EndsWith("threadIdx_t", Builtin::ThreadIdx)
                              .EndsWith("blockIdx_t", Builtin::BlockIdx)
                              .EndsWith("blockDim_t", Builtin::BlockDim)
                              .Default(Builtin::GridDim);
    return call.destination ? triple(which) : nodes.builtin(which, name.back() - 'x');
  }

  Steps scalarArguments() {
    Steps values;
    for (const clang::Expr *argument : call.arguments) {
      const NodeId value = nodes.keep(lowering.value(*argument), steps);
      if (!nodes.typeOf(value).isPointer())
        values.push_back(value);
    }
    return values;
  }

  /// The call's result as an unknown; for a struct, each of its members.
  NodeId opaqueResult(Opacity opacity, llvm::ArrayRef<NodeId> operands) {
    if (!call.destination)
      return nodes.after(steps, nodes.unknown(type, opacity, operands, call.name));
    const clang::QualType result = call.expression->getType();
    steps.push_back(nodes.fill(*call.destination, lowering.unit.sizeOf(result), Filling::Opaque));
    return nodes.sequence(steps);
  }

  NodeId warpBarrier() {
    clang::Expr::EvalResult mask;
    const bool isWholeWarp =
        call.library.empty()
            ? call.arguments.empty() || (call[0].EvaluateAsInt(mask, lowering.unit.context()) &&
                                         mask.Val.getInt().isAllOnes())
            : groupOf(subject().getType()).value_or(Group{}).tileSize == kWarpSize;
    const NodeId barrier = nodes.barrier(Scope::Warp, here());
    nodes[barrier].value = isWholeWarp ? 0 : 1;
    return barrier;
  }

  /// The group that a function of cooperative groups is called on.
  const clang::Expr &subject() const {
    return *(call.member != nullptr ? call.member : &call[0])->IgnoreParenImpCasts();
  }

  NodeId exchange() {
    const Steps operands = scalarArguments();
    steps.push_back(warpBarrier());
    // After a shift up or down, only some lanes hold what the others were after.
    const bool isShift = name.contains("_down") || name.contains("_up");
    return opaqueResult(isShift ? Opacity::Unmodelled : Opacity::Exchanged, operands);
  }

  std::optional<NodeId> control() {
    if (name.starts_with("__syncthreads") || name == "__syncwarp") {
      const Steps operands = scalarArguments();
      steps.push_back(name == "__syncwarp" ? warpBarrier() : nodes.barrier(Scope::Block, here()));
      return opaqueResult(Opacity::Exchanged, operands);
    }
    if (is_contained({"__trap", "__assert_fail", "__assertfail"}, name))
      return nodes.make(Op::Abort, kVoid);
    if (is_contained({"__builtin_assume", "__assume"}, name) && call.arguments.size() == 1)
      return nodes.assume(lowering.value(call[0]));
    if (name == "__builtin_expect")
      return lowering.value(call[0]);
    if (name.starts_with("__threadfence") ||
        is_contained({"__nanosleep", "clock", "clock64", "__activemask",
                      "cudaGridDependencySynchronize", "cudaTriggerProgrammaticLaunchCompletion"},
                     name))
      return afterArguments(lowering, call, nodes.unknown(type));
    return std::nullopt;
  }

  Spelled target() { return spellTarget(lowering, call[0]); }

  std::optional<NodeId> memory() {
    const clang::QualType element = call[0].getType()->getPointeeType();
    const std::optional<uint64_t> bytes = lowering.unit.sizeOf(element);
    if (name == "__builtin_assume_aligned")
      return lowering.value(call[0]);
    if (!bytes)
      return std::nullopt;
    if (name.starts_with("atomic") && call.library.empty()) {
      Steps operands;
      for (const clang::Expr *argument : call.arguments)
        operands.push_back(lowering.value(*argument));
      return nodes.make(Op::Atomic, type, operands, static_cast<int64_t>(*bytes), target());
    }
    if (is_contained({"__ldg", "__ldca", "__ldcg", "__ldcs", "__ldlu", "__ldcv"}, name)) {
      const NodeId address = lowering.value(call[0]);
      return call.destination ? lowering.copy(*call.destination, address, element, target())
                              : nodes.load(type, address, target());
    }
    if (is_contained({"__stwb", "__stcg", "__stcs", "__stwt"}, name) &&
        call.arguments.size() == 2) {
      const NodeId address = lowering.value(call[0]);
      const NodeId stored = lowering.value(call[1]);
      return lowering.unit.isAggregate(element) ? lowering.copy(address, stored, element, target())
                                                : nodes.store(address, stored, target());
    }
    return std::nullopt;
  }

  NodeId volume(Builtin extent) {
    NodeId product = nodes.cast(kUInt64, nodes.builtin(extent, 0));
    for (const unsigned axis : {1U, 2U})
      product = nodes.binary(Operator::Multiply, product, nodes.builtin(extent, axis));
    return product;
  }

  std::optional<NodeId> groupNumber(Group group) {
    const NodeId rank = nodes.flattened(Builtin::ThreadIdx, Builtin::BlockDim);
    const NodeId threads = volume(Builtin::BlockDim);
    const NodeId block = nodes.flattened(Builtin::BlockIdx, Builtin::GridDim);
    const NodeId tile = nodes.constant(group.tileSize, kUInt64);
    const auto byScope = [&](NodeId inTile, NodeId inBlock, NodeId inGrid) {
      return std::array{inTile, inBlock, inGrid}[static_cast<size_t>(group.scope)];
    };
    if (name == "thread_rank")
      return byScope(
          nodes.binary(Operator::Remainder, rank, tile), rank,
          nodes.binary(Operator::Add, nodes.binary(Operator::Multiply, block, threads), rank));
    if (name == "size" || name == "num_threads")
      return byScope(tile, threads,
                     nodes.binary(Operator::Multiply, volume(Builtin::GridDim), threads));
    if (name.starts_with("meta_group_") && group.scope == Scope::Warp) {
      const std::optional<int64_t> parentSize = parentSizeOf(subject().getType());
      if (!parentSize)
        return nodes.unknown(kUInt64, Opacity::Computed, {rank}, call.name);
      const NodeId parent = *parentSize == 0 ? threads : nodes.constant(*parentSize, kUInt64);
      if (name == "meta_group_size")
        return nodes.binary(Operator::CeilDivide, parent, tile);
      return nodes.binary(Operator::Divide,
                          *parentSize == 0 ? rank : nodes.binary(Operator::Remainder, rank, parent),
                          tile);
    }
    if (name == "block_rank")
      return block;
    if (name == "num_blocks")
      return volume(Builtin::GridDim);
    return std::nullopt;
  }

  std::optional<NodeId> cooperativeGroup() {
    if (call.isConstruction() || llvm::isa<clang::CXXConversionDecl>(call.callee) ||
        is_contained({"this_thread_block", "this_grid", "tiled_partition"}, name))
      return nodes.nothing();
    if (call.arguments.empty() && call.member == nullptr)
      return std::nullopt;
    const std::optional<Group> group = groupOf(subject().getType());
    if (name == "sync") {
      // A group that is not understood may be as wide as the grid.
      const bool isWideTile = group && group->tileSize > kWarpSize;
      const Scope scope = isWideTile ? Scope::Block : group.value_or(Group{}).scope;
      const NodeId barrier = nodes.barrier(scope, here());
      nodes[barrier].value =
          !group || (group->tileSize != 0 && group->tileSize != kWarpSize) ? 1 : 0;
      return barrier;
    }
    if (!group)
      return std::nullopt;
    if (name.starts_with("shfl") ||
        is_contained({"any", "all", "ballot", "reduce", "inclusive_scan", "exclusive_scan"}, name))
      return exchange();
    if (call.destination) {
      const auto which = llvm::StringSwitch<std::optional<Builtin>>(name)
                             .Case("thread_index", Builtin::ThreadIdx)
                             .Cases({"group_index", "block_index"}, Builtin::BlockIdx)
                             .Case("dim_blocks", Builtin::GridDim)
                             .Cases({"group_dim", "dim_threads"}, Builtin::BlockDim)
                             .Default(std::nullopt);
      if (group->scope == Scope::Grid && which == Builtin::ThreadIdx)
        return triple([&](unsigned axis) {
          const NodeId first =
              nodes.binary(Operator::Multiply, nodes.builtin(Builtin::BlockIdx, axis),
                           nodes.builtin(Builtin::BlockDim, axis));
          return nodes.binary(Operator::Add, first, nodes.builtin(Builtin::ThreadIdx, axis));
        });
      if (group->scope == Scope::Grid && name == "group_dim")
        return triple(Builtin::GridDim);
      if (!which || (group->scope != Scope::Block && which == Builtin::BlockDim))
        return std::nullopt;
      return triple(*which);
    }
    const std::optional<NodeId> number = groupNumber(*group);
    return number ? std::optional(nodes.cast(type, *number)) : std::nullopt;
  }

  FunctionLowering &lowering;
  NodeBuilder &nodes;
  const CallSite &call;
  StringRef name;
  ScalarType type;
  Steps steps;
};

} // namespace

std::optional<NodeId> summariseDeviceCall(FunctionLowering &lowering, const CallSite &call) {
  return DeviceSummary(lowering, call).summarise();
}

} // namespace indexlint::lower
