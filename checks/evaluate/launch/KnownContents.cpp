#include "checks/evaluate/launch/KnownContents.h"

#include "checks/model/symbolic/ExprWalk.h"

namespace indexlint::evaluate {
namespace {

constexpr size_t kLongestTable = 64;

/// Whether it is `blockIdx.x * blockDim.x + threadIdx.x`, in any order.
bool isGlobalPosition(const Launch &launch, Expr value) {
  const auto isPair = [](Expr node, Operator op, llvm::function_ref<bool(Expr, Expr)> matches) {
    return node.is(op) && (matches(node.operand(0).core(), node.operand(1).core()) ||
                           matches(node.operand(1).core(), node.operand(0).core()));
  };
  return isPair(value.core(), Operator::Add, [&](Expr thread, Expr first) {
    return thread == launch.threadIdx[0] &&
           isPair(first, Operator::Multiply, [&](Expr block, Expr size) {
             return block == launch.blockIdx[0] && size.is(ExprKind::BlockDim) && size.index() == 0;
           });
  });
}

Expr replaced(Expr value, Expr part, Expr replacement) {
  return Rewriter([&](Expr node) -> std::optional<Expr> {
    if (node == part)
      return replacement;
    return node.is(ExprKind::Symbol) || !node.has(Traits::perThread()) ? std::optional(node)
                                                                       : std::nullopt;
  })(value);
}

} // namespace

bool KnownContents::seesAllWrites(const Launch &launch) {
  return launch.seesAllAccesses() && llvm::none_of(launch.accesses, [&](const Access &access) {
           return access.kind != AccessKind::Read && memory[access.buffer].isWild;
         });
}

void KnownContents::noteFormula(const Launch &launch, const Access &write, const Contents &after) {
  // The offset is `0 + position * width`.
  const Expr scaled = write.offset.is(Operator::Add) && write.offset.operand(0).isConstant(0)
                          ? write.offset.operand(1)
                          : write.offset;
  if (write.kind != AccessKind::Write || write.stored.size() != 1 ||
      !write.stored[0].type().isInteger() || !scaled.is(Operator::Multiply) ||
      !scaled.operand(1).isConstant(write.width) || !isGlobalPosition(launch, scaled.operand(0)))
    return;
  const Expr position = scaled.operand(0);
  const ClosedForm formula{position,
                           pool.allOf(write.path) && position >= 0 &&
                               position < launch.grid[0] * launch.block[0],
                           write.stored[0], write.width};
  const Expr rest = replaced(formula.isWritten && equal(formula.value, 0), position,
                             values.unknown(SymbolKind::Input, position.type()));
  if (!rest.has(Traits::varying() | Traits::of(SymbolKind::Opaque)))
    memory[write.buffer].hasFormula = formulas.emplace(&after, formula).second;
}

std::optional<Expr> KnownContents::valueOf(Expr load, Expr offset, const Contents &held) {
  const ScalarType type = load.type();
  if (const auto found = formulas.find(&held); found != formulas.end()) {
    const ClosedForm &formula = found->second;
    if (formula.width != type.bytes() || !type.isInteger())
      return std::nullopt;
    const Expr position = pool.cast(formula.position.type(), offset / formula.width);
    return pool.select(replaced(formula.isWritten, formula.position, position),
                       pool.cast(type, replaced(formula.value, formula.position, position)), load);
  }
  if (held.cells.empty() && held.regions.size() == 1 && held.regions[0].filling == Filling::Zero)
    return type.isFloat() ? std::nullopt : std::optional(pool.constant(0, type));
  if (!type.isInteger() || held.cells.empty() || held.cells.size() > kLongestTable)
    return std::nullopt;
  Expr value = load;
  for (const Cell &cell : llvm::reverse(held.cells))
    if (cell.type == type)
      value = pool.select(equal(offset, cell.offset), cell.value, value);
  return value;
}

void KnownContents::applyTo(Launch &launch, const Store &before) {
  std::set<BufferId> fixed;
  for (const auto &[id, buffer] : launch.buffers)
    if (const Contents &held = memory.contents(before, id);
        buffer.space == MemorySpace::Global && !memory[id].hasEscaped &&
        (hasFormula(held) || !held.cells.empty() || held.regions.back().filling == Filling::Zero))
      fixed.insert(id);
  for (const Access &access : launch.accesses)
    if (access.kind != AccessKind::Read)
      fixed.erase(access.buffer);
  if (fixed.empty() || !seesAllWrites(launch))
    return;
  Rewriter known([&](Expr node) -> std::optional<Expr> {
    if (!node.has(Traits::of(Opacity::Loaded)))
      return node;
    if (!node.is(ExprKind::Symbol))
      return std::nullopt;
    const BufferId buffer = node.symbol().buffer;
    return fixed.contains(buffer) ? machine.settled(valueOf(node, known(node.operand(0)),
                                                            memory.contents(before, buffer))
                                                        .value_or(node))
                                  : node;
  });
  for (Access &access : launch.accesses) {
    access.offset = known(access.offset);
    access.path = known(access.path);
    for (Subobject &subobject : access.subobjects)
      subobject.position = known(subobject.position);
  }
  for (Barrier &barrier : launch.barriers) {
    barrier.path = known(barrier.path);
    barrier.branches = known(barrier.branches);
  }
  for (const BufferId id : fixed)
    for (const Cell &cell : memory.contents(before, id).cells)
      launch.buffers.at(id).contents.emplace(cell.offset, Scalar{cell.type, cell.value});
}

} // namespace indexlint::evaluate
