#include "checks/analyses/policy/Extents.h"

#include "checks/analyses/alone/Overshoot.h"
#include "checks/analyses/alone/Roles.h"
#include "checks/analyses/policy/DataInputs.h"
#include "checks/analyses/policy/Ragged.h"
#include "checks/model/symbolic/ExprPool.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::analyses {
namespace {

/// The host's own divisions leave no remainder, as a contract may well ensure.
Expr dividesEvenly(Expr extent) {
  Expr isEven = extent.pool().boolean(true);
  walk(extent, [&](Expr node) {
    if (node.is(Operator::Divide) && !node.isConstant())
      isEven = isEven && equal(node.operand(0) % node.operand(1), 0);
    return !node.is(ExprKind::Symbol);
  });
  return isEven;
}

void addByGrid(Inspection &inspection, const Access &access, std::vector<StatedExtent> &extents) {
  const Launch &launch = inspection.launch;
  for (unsigned axis = 0; axis < kAxes; ++axis)
    for (const Tiling &tiling : inspection.tilings(axis))
      if (const std::optional<Overshoot> past =
              overshootOf(launch, access, axis, tiling, inspection.prover.normalForm()))
        extents.push_back(
            {tiling.rounding.extent, past->position,
             past->isBeyond && tiling.rounding.condition && dividesEvenly(tiling.rounding.extent),
             launch.gridRange, "that the grid is rounded up from"});
}

/// A thread's position, where `start` moves over tiles and the index gives each thread one place in
/// a tile.
std::optional<Expr> positionInTiles(Inspection &inspection, const Access &access, Expr start) {
  const Launch &launch = inspection.launch;
  Statements &said = inspection.statements();
  const ExprSet movers = symbolsOf(start, Traits::perThread());
  if (movers.size() != 1)
    return std::nullopt;
  const std::optional<Expr> tile = said.strideOf(start, movers.front());
  const std::optional<Expr> bytes = said.strideOf(access.offset, movers.front());
  if (!tile || !bytes || !said.polynomial(said.atOrigin(start)).isZero())
    return std::nullopt;
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    const Expr thread = launch.threadIdx[axis];
    const std::optional<Expr> unit = said.strideOf(access.offset, thread);
    if (!unit || said.polynomial(*unit).isZero() || !said.areSame(*unit * *tile, *bytes) ||
        traitsOf(access.path).hasAny(Traits::threadIdx(axis)))
      continue;
    if (said.areSame(*tile, launch.block[axis]))
      return start + thread;
    if (said.areSame(*tile, launch.block[axis] * launch.grid[axis]))
      return start + (launch.blockIdx[axis] * launch.block[axis]) + thread;
  }
  return std::nullopt;
}

/// `for (first = 0; first < n; first += blockDim.x)`, or a test of the tile's number.
std::optional<StatedExtent> byTiles(Inspection &inspection, const Access &access,
                                    const Guard &guard) {
  if (guard.position.has(SymbolKind::ThreadIdx) || guard.admitsLimit)
    return std::nullopt;
  const std::vector<Rounding> tiles = roundingsOf(guard.limit, inspection.prover.normalForm());
  const bool countsTiles = tiles.size() == 1 && tiles[0].roundsUp;
  const Expr extent = countsTiles ? tiles[0].extent : guard.limit;
  const std::optional<Expr> position = positionInTiles(
      inspection, access, countsTiles ? guard.position * tiles[0].perBlock : guard.position);
  if (!position || (!countsTiles && !mayBeRagged(inspection, extent)))
    return std::nullopt;
  return StatedExtent{extent, *position, *position >= extent && dividesEvenly(extent), guard.place,
                      "that these tiles are counted up to"};
}

/// By its name, as a product of sizes, or by the grid. The last index among them is none.
bool isCount(Inspection &inspection, Expr limit) {
  Statements &said = inspection.statements();
  const prover::Polynomial &value = said.polynomial(limit);
  const std::optional<Expr> named = outermostNamed(limit);
  if ((!value.isConstant() && value.constantTerm() < 0) ||
      !llvm::all_of(value.atoms(), [&](prover::AtomId id) {
        return inspection.prover.normalForm().atom(id).kind == prover::Atom::Kind::Symbol;
      }))
    return false;
  const auto isRoundedUp = [&](const Rounding &rounding) {
    return rounding.roundsUp && said.areSame(rounding.extent, limit);
  };
  return (value.terms().size() == 1 && value.atoms().size() > 1 && value.content() == 1) ||
         (named && namesCount(named->name())) || llvm::any_of(inspection.roundings(0), isRoundedUp);
}

std::optional<StatedExtent> byCount(Inspection &inspection, const Access &access,
                                    const Guard &guard) {
  Statements &said = inspection.statements();
  if (!guard.admitsLimit || !said.polynomial(said.atOrigin(guard.position)).isZero() ||
      !(said.isRowLength(guard.limit, guard.position, access.offset) ||
        (guard.position.has(Traits::coordinates()) && isCount(inspection, guard.limit) &&
         said.follows(access.offset, guard.position))))
    return std::nullopt;
  return StatedExtent{guard.limit, guard.position, equal(guard.position, guard.limit), guard.place,
                      "that this guard counts to, from 0"};
}

/// Another access is held to the length of its row, and this one to nothing.
void addByRows(Inspection &inspection, const Access &access, std::vector<StatedExtent> &extents) {
  Statements &said = inspection.statements();
  for (const Guard &guard : said.guards())
    if (const Traits own = guard.position.traits() & Traits::coordinates();
        guard.position.has(SymbolKind::ThreadIdx) && !guard.admitsLimit &&
        !guard.limit.isConstant() && !traitsOf(access.path).hasAny(own) &&
        said.polynomial(said.atOrigin(guard.position)).isZero() &&
        said.isRowLength(guard.limit, guard.position, access.offset))
      return extents.push_back({guard.limit, guard.position, guard.position >= guard.limit,
                                guard.place, "that this guard holds a row to", true});
}

/// Whether some other test singles out the first or the last position.
bool treatsEndApart(Inspection &inspection, const Guard &guard) {
  Statements &said = inspection.statements();
  std::vector<Expr> values;
  for (const Access &access : inspection.launch.accesses)
    if (llvm::any_of(guardsOf(access), [&](const Guard &own) { return own.place == guard.place; }))
      llvm::append_range(values, llvm::concat<const Expr>(access.path, access.stored,
                                                          llvm::ArrayRef(access.offset)));
  bool isApart = false;
  walk(values, [&](Expr node) {
    if (node.is(ExprKind::Binary) && isComparison(node.op()) && node.place().isValid() &&
        node.place() != guard.place && node.has(Traits::coordinates()))
      for (const Int sign : {1, -1}) {
        const Expr rest = (node.operand(0) - node.operand(1)) * sign - guard.position;
        isApart |= said.polynomial(rest + guard.limit).isConstant();
      }
    return !isApart && node.has(Traits::perThread()) && !node.is(ExprKind::Symbol);
  });
  return isApart;
}

bool holdsOffsets(Inspection &inspection, const Guard &guard) {
  Statements &said = inspection.statements();
  const Access &access = *guard.access;
  return namesOffsets(bufferName(inspection.launch, access)) ||
         llvm::any_of(access.stored, [&](Expr value) {
           if (const auto source = inspection.launch.buffers.find(
                   isLoad(value.core()) ? value.core().symbol().buffer : access.buffer);
               source != inspection.launch.buffers.end() && namesOffsets(source->second.name))
             return true;
           return value.type().isInteger() && value.core().is(Operator::Multiply) &&
                  llvm::any_of(value.core().operands(),
                               [&](Expr factor) { return said.areSame(factor, guard.position); }) &&
                  llvm::none_of(value.core().operands(),
                                [](Expr factor) { return factor.core().is(ExprKind::Constant); }) &&
                  !said.areSame(value, guard.position * guard.position);
         });
}

} // namespace

bool meansToAdmitLimit(Inspection &inspection, const Guard &guard) {
  return guard.admitsLimit &&
         (holdsOffsets(inspection, guard) || treatsEndApart(inspection, guard));
}

std::vector<StatedExtent> extentsStatedFor(Inspection &inspection, const Access &access) {
  std::vector<StatedExtent> extents;
  if (inspection.launch.bufferOf(access).space != MemorySpace::Global ||
      !access.offset.has(Traits::coordinates()))
    return extents;
  if (!inspection.launch.bufferOf(access).isIndirect)
    addByGrid(inspection, access, extents);
  for (const Guard &guard : guardsOf(access))
    for (const auto stated : {byTiles, byCount})
      if (const std::optional<StatedExtent> extent = stated(inspection, access, guard))
        extents.push_back(*extent);
  addByRows(inspection, access, extents);
  return extents;
}

} // namespace indexlint::analyses
