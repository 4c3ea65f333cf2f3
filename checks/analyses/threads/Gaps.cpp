#include "checks/analyses/threads/Gaps.h"

#include "checks/model/symbolic/Comparison.h"
#include "checks/model/symbolic/ExprPool.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::analyses {
namespace {

/// Whether another launch, or another round of this one, begins further into the buffer.
bool isContinuedElsewhere(const Launch &launch, const Access &write,
                          const prover::Witness &witness) {
  const auto isHostCounter = [](Expr counter) { return !counter.symbol().isPerThread; };
  if (llvm::any_of(symbolsOf(write.offset, Traits::of(SymbolKind::Counter)), isHostCounter))
    return true;
  prover::Witness origin = witness;
  for (const Expr own : symbolsOf(write.offset, Traits::perThread()))
    origin.values.erase(own);
  const std::optional<Int> start = origin.valueOf(write.offset);
  return llvm::any_of(launch.siblings, [&](const Launch &sibling) {
    return &sibling != &launch && llvm::any_of(sibling.accesses, [&](const Access &access) {
      return access.buffer == write.buffer && access.kind != AccessKind::Read &&
             origin.valueOf(access.offset) != start;
    });
  });
}

/// Those of the grid, and the strides that no guard of a thread's position mentions.
std::vector<Expr> ownSizesOf(const Launch &launch, const Access &write) {
  std::vector<Expr> guards = conjunctsOf(write.path);
  llvm::erase_if(guards, [](Expr test) { return !test.has(Traits::coordinates()); });
  ExprSet strides = symbolsOf(write.offset, Traits::contractual());
  strides.set_subtract(symbolsOf(guards));
  strides.insert(launch.grid.volume());
  return {strides.begin(), strides.end()};
}

/// A remainder comes round again, so a test of it admits the whole of an axis.
bool growsWith(Expr value, Traits coordinate) {
  bool grows = false;
  walk(value, [&](Expr node) {
    grows |= node.is(ExprKind::Symbol) && node.has(coordinate);
    return node.has(coordinate) && !node.is(ExprKind::Symbol) && !node.is(Operator::Remainder) &&
           !(node.is(Operator::BitAnd) && node.range().hi < kMaxGridExtent[1]);
  });
  return grows;
}

} // namespace

std::vector<Expr> apartFromData(llvm::ArrayRef<Expr> path) {
  std::vector<Expr> conditions = conjunctsOf(path);
  llvm::erase_if(conditions, [](Expr test) {
    const Traits sources = test.influences();
    return !test.has(Traits::coordinates() | Traits::of(SymbolKind::Counter)) &&
           sources.hasAny(Traits::of(Opacity::Loaded)) && sources.hasAny(Traits::coordinates()) &&
           !sources.hasAny(Traits::of(Opacity::Polled) | Traits::of(Opacity::Exchanged));
  });
  return conditions;
}

bool isGuardedOn(const Access &access, Expr coordinate) {
  const Traits own = coordinate.traits() & Traits::coordinates();
  // A test of a position that the index does not follow counts rounds, and not elements.
  const Traits block = Traits::blockIdx(coordinate.symbol().axis);
  return llvm::any_of(conjunctsOf(access.path), [&](Expr condition) {
    const std::optional<Comparison> test = comparisonOf(condition);
    return test && test->orders() && growsWith(test->low, own) && !test->high.has(own) &&
           (access.offset.traits() | (test->low.traits() & block)) == access.offset.traits();
  });
}

bool isNeverWritten(Inspection &inspection, BufferId buffer, Int offset,
                    llvm::ArrayRef<Expr> conditions) {
  // Under conditions that contradict the host's, anything could be proved.
  if (inspection.launch.runsUnseenCode ||
      inspection.prover.isImpossible({inspection.pool.allOf(conditions), {}}))
    return false;
  return llvm::all_of(inspection.launch.accesses, [&](const Access &access) {
    if (access.buffer != buffer || access.kind == AccessKind::Read)
      return true;
    prover::Question covers{access.offset <= offset && access.offset + access.width > offset,
                            access.path};
    llvm::append_range(covers.conditions, conditions);
    return inspection.mayAsk() && inspection.prover.ask(covers).isImpossible;
  });
}

std::optional<Gap> findGap(Inspection &inspection, const Access &write, Expr coordinate) {
  const Launch &launch = inspection.launch;
  const Buffer &buffer = launch.bufferOf(write);
  if (launch.runsUnseenCode || launch.isTruncated || buffer.space != MemorySpace::Global ||
      !write.offset.has(coordinate.traits() & Traits::coordinates()) ||
      !inspection.mayAsk(write.range, launch.range))
    return std::nullopt;
  Rewriter oneFurther = substituting({{coordinate, launch.extentOf(coordinate)}});
  const Expr offset = oneFurther(write.offset);
  prover::Question promised{offset >= 0, oneFurther(apartFromData(write.path))};
  if (buffer.bytes && !buffer.bytes->has(SymbolKind::Opaque))
    promised.conditions.push_back(offset + write.width <= *buffer.bytes);

  std::optional<prover::Witness> witness =
      inspection.prover
          .ask(isOfTensors(symbolsOf(launch.grid.volume(), Traits::sizes()))
                   ? promised
                   : inspection.sparingParameters(promised))
          .witness;
  if (!witness)
    return std::nullopt;
  Doubts doubts = doubtsOf(*witness);
  if (witness->basis.hasAny(Traits::contractual())) {
    promised.sizes = isOfTensors(witness->needs) ? prover::Sizes::Alike : prover::Sizes::Round;
    if (const auto round = inspection.prover.findWitness(promised);
        round && needsOnlyParametersOf(*round, ownSizesOf(launch, write))) {
      witness = round;
      doubts = doubtsOfFreeSizes(*round);
    }
  }
  const std::optional<Int> missed = witness->valueOf(offset);
  if (!missed || (!isFirm(doubts) && !inspection.wantsNotes()) ||
      isContinuedElsewhere(launch, write, *witness) ||
      !isNeverWritten(inspection, write.buffer, *missed, witness->pinnedSizes()))
    return std::nullopt;
  // That no thread writes the element was shown at these sizes only.
  for (const Expr size : symbolsOf(launch.grid.volume() * launch.block.volume())) {
    if (size.is(SymbolKind::ArgumentCount) && (*witness)[size] > 1)
      doubts |= Doubt::ChosenInput;
    else if (size.is(SymbolKind::Device))
      doubts |= Doubt::TypicalDevice;
  }
  return Gap{*witness, doubts, *missed};
}

Finding &reportGap(Inspection &inspection, const Access &write, const Gap &gap,
                   std::string message) {
  Finding &finding =
      inspection.report({gap.doubts,
                         inspection.launch.range,
                         std::move(message),
                         gap.witness,
                         write.path,
                         {Replay::Fault::Unwritten, {write.range}, &write, gap.offset}});
  inspection.note(finding, write.range,
                  text("{0}no thread writes {1}", withValues(finding.witness),
                       elementName(inspection.launch, write, gap.offset)));
  inspection.noteCalls(finding, write);
  if (isFirm(gap.doubts))
    inspection.explainAllBuffers();
  return finding;
}

} // namespace indexlint::analyses
