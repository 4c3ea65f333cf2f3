#include "checks/analyses/bounds/SafeGuards.h"

#include "checks/analyses/bounds/Bounds.h"
#include "checks/analyses/bounds/Reaches.h"
#include "checks/model/symbolic/ExprPool.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"

namespace indexlint::analyses {
namespace {

/// The variables and unknowns that a value comes from.
struct Lineage {
  explicit Lineage(llvm::ArrayRef<Expr> values) {
    walk(values, [&](Expr node) {
      if (node.is(ExprKind::Named) || node.is(ExprKind::Symbol))
        all.insert(node);
      return !node.is(ExprKind::Symbol);
    });
  }

  /// Those that come from no other.
  ExprSet roots() const {
    ExprSet found = all;
    found.remove_if([](Expr node) { return Lineage(node).all.size() > 1; });
    return found;
  }

  ExprSet all;
};

bool isStored(const Launch &launch, const Argument &argument) {
  return llvm::any_of(launch.accesses, [&](const Access &access) {
    return llvm::any_of(Lineage(access.stored).all,
                        [&](Expr node) { return node.name() == argument.name; });
  });
}

class StakeFinder {
public:
  StakeFinder(Inspection &inspection, llvm::ArrayRef<Overrun> group, llvm::ArrayRef<Expr> guards)
      : launch(inspection.launch), prover(inspection.prover), group(group), guards(guards),
        isTurnedAway(!inspection.pool.allOf(guards)) {}

  bool isFaulty(const Access &access) const {
    return llvm::any_of(group, [&](const Overrun &each) {
      return each.access->range == access.range ||
             (each.access->buffer == access.buffer &&
              prover.areEqual(each.access->offset, access.offset));
    });
  }

  bool mayBeMeant(const Access &write) {
    if (storesWhatWasOverrun(write))
      return false;
    prover::Question question{isTurnedAway, write.path};
    const std::optional<Expr> bytes = launch.bufferOf(write).bytes;
    if (isFaulty(write) && (!bytes || launch.bufferOf(write).isGiven))
      return false;
    if (bytes)
      question.conditions.push_back(write.offset + write.width <= *bytes);
    if (prover.ask(question).isImpossible)
      return false;
    // Past the end of a row, it lands on what a thread of the next row writes too.
    Access kept = write;
    llvm::append_range(kept.path, guards);
    const std::optional<Reach> reach = isFaulty(write) ? Reaches(launch).of(kept) : std::nullopt;
    if (reach)
      question.conditions.push_back(write.offset >= reach->end);
    return !reach || !prover.ask(question).isImpossible;
  }

private:
  bool storesWhatWasOverrun(const Access &write) const {
    bool isFound = false;
    walk(write.stored, [&](Expr node) {
      isFound |= node.is(SymbolKind::Opaque) && node.symbol().opacity == Opacity::Loaded &&
                 llvm::any_of(group, [&](const Overrun &each) {
                   return each.access->kind == AccessKind::Read &&
                          each.access->buffer == node.symbol().buffer &&
                          each.access->buffer != write.buffer;
                 });
      return !isFound;
    });
    return isFound;
  }

  const Launch &launch;
  prover::Prover &prover;
  llvm::ArrayRef<Overrun> group;
  llvm::ArrayRef<Expr> guards;
  Expr isTurnedAway;
};

} // namespace

const Argument *argumentFor(const Launch &launch, Expr size,
                            llvm::function_ref<bool(Expr)> isEqual) {
  const Lineage wanted(size);
  std::multimap<size_t, const Argument *> byDistance;
  std::vector<const Argument *> equal;
  bool isLiteral = wanted.all.empty();
  for (const Argument &argument : launch.arguments) {
    const Scalar *scalar =
        argument.contents.size() == 1 ? &argument.contents.begin()->second : nullptr;
    if (scalar == nullptr || !scalar->type.isInteger() || !isEqual(scalar->value))
      continue;
    const Lineage own(scalar->value);
    equal.push_back(&argument);
    isLiteral |= own.all.empty();
    if (!own.all.empty() && llvm::set_is_subset(own.roots(), wanted.all))
      byDistance.emplace(llvm::set_difference(own.all, wanted.all).size(), &argument);
  }
  if (!byDistance.empty())
    return byDistance.count(byDistance.begin()->first) == 1 ? byDistance.begin()->second : nullptr;
  // A literal, such as a macro gives, has no lineage to go by.
  return isLiteral && equal.size() == 1 && !isStored(launch, *equal[0]) ? equal[0] : nullptr;
}

std::vector<SourceRange> writesAtStake(Inspection &inspection, const Overrun &overrun,
                                       llvm::ArrayRef<Expr> guards,
                                       std::optional<SourceRange> test) {
  const Launch &launch = inspection.launch;
  const auto &causes = boundsOf(inspection).causes;
  StakeFinder finder(
      inspection, *llvm::find_if(causes, [&](const auto &group) { return &group[0] == &overrun; }),
      guards);
  const auto isAffected = [&](llvm::ArrayRef<Expr> path) {
    bool isFound = !test;
    walk(path, [&](Expr node) {
      isFound = isFound || node.place() == test;
      return !isFound;
    });
    return isFound;
  };
  std::vector<SourceRange> places;
  std::set<BufferId> unsized;
  for (const Access &access : launch.accesses) {
    const Buffer &buffer = launch.bufferOf(access);
    if (access.kind == AccessKind::Read || buffer.space != MemorySpace::Global ||
        !isAffected(access.path))
      continue;
    // A test that admits the limit may be meant for one of two such buffers.
    const bool isInDoubt =
        test && !buffer.bytes && unsized.insert(access.buffer).second && unsized.size() > 1;
    if (isInDoubt || finder.mayBeMeant(access)) {
      places.push_back(access.range);
      llvm::append_range(places, access.calls);
    }
  }
  for (const BlindSpot &spot : launch.blindSpots)
    if (spot.cause != BoundsVerdict::CounterMayWrap && isAffected(spot.path))
      places.push_back(spot.range);
  return places;
}

} // namespace indexlint::analyses
