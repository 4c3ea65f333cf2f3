#include "checks/evaluate/launch/Launches.h"

namespace indexlint::evaluate {
namespace {

constexpr Int kUnknownRequest = -1;

} // namespace

void Launches::optIn(const Node &node) {
  const llvm::SmallVector<Expr> request = machine.operands(node);
  const bool isKnown = request[0].is(ExprKind::Function);
  const Expr asked =
      isKnown && request[1].loopDepth() == 0 ? request[1] : pool.constant(kUnknownRequest);
  const auto [entry, isNew] =
      optIns.try_emplace({static_cast<KernelLimit>(node.detail),
                          isKnown ? calls.routineAt(request[0]).function : nullptr},
                         asked);
  // The last request counts, on the paths that make it.
  const Expr isMade = pool.allOf(state.path);
  if (!isNew)
    entry->second =
        isMade.loopDepth() == 0 && !asked.isConstant(kUnknownRequest) &&
                !entry->second.isConstant(kUnknownRequest)
            ? pool.select(isMade, pool.cast(kInt64, asked), pool.cast(kInt64, entry->second))
            : pool.constant(kUnknownRequest);
}

Expr Launches::mostThreads(const Node &node) {
  return calls.forEachCallee(
      machine.operand(node, 0), node.type, [&](std::optional<link::Routine> kernel) {
        return kernel
                   ? pool.constant((*kernel)->maxThreads.value_or(kMaxThreadsPerBlock), node.type)
                   : values.unknown(SymbolKind::External, node.type, "launch bounds", {},
                                    {1, kMaxThreadsPerBlock});
      });
}

void Launches::applyAttributes(link::Routine kernel, Launch &launch) {
  const auto extents = [&](const std::array<uint32_t, kAxes> &fixed) {
    return Dim3{{pool.constant(fixed[0], kUInt32), pool.constant(fixed[1], kUInt32),
                 pool.constant(fixed[2], kUInt32)}};
  };
  if (const auto &fixed = kernel->block)
    launch.block = extents(*fixed);
  if (const auto &fixed = kernel->cluster) {
    launch.cluster = extents(*fixed);
    for (unsigned axis = 0; axis < kAxes && kernel->block; ++axis)
      launch.grid.axes[axis] =
          pool.binary(Operator::Multiply, kUInt32, launch.grid[axis], extents(*fixed)[axis]);
  }

  launch.target = file.linker.program(kernel.unit).target;
  // Code that asks which GPU it has may well be meant for others than it is compiled for.
  if (launch.dynamicSharedBytes.has(SymbolKind::Device) ||
      traitsOf(launch.facts)
          .hasAny(Traits::of(SymbolKind::Device) | Traits::of(Opacity::Unmodelled) |
                  Traits::of(SymbolKind::External)))
    launch.target.mostSharedBytes = Target().mostSharedBytes;

  const auto request = [&](KernelLimit limit) -> std::optional<Expr> {
    const auto own = optIns.find({limit, kernel.function});
    if (own != optIns.end() && !own->second.isConstant(kUnknownRequest))
      return machine.settled(own->second);
    if (own != optIns.end() || optIns.contains({limit, nullptr}) ||
        (!machine.startsAtMain && file.facts.optsInAnywhere))
      return pool.constant(launch.target.mostSharedBytes);
    return std::nullopt;
  };
  if (!launch.dynamicSharedBytes.isConstant(0))
    launch.optedInSharedBytes = request(KernelLimit::SharedBytes);
  launch.allowsLargeClusters =
      !request(KernelLimit::ClusterBlocks).value_or(pool.boolean(false)).isFalse();
}

} // namespace indexlint::evaluate
