#include "checks/analyses/threads/Gaps.h"

#include "checks/analyses/policy/Blame.h"
#include "checks/analyses/policy/OwnBuffers.h"
#include "checks/analyses/policy/Ragged.h"
#include "checks/model/symbolic/Comparison.h"
#include "checks/model/symbolic/ExprPool.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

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
    return (launch.is(LaunchKind::Cut) ? sibling.chevrons != launch.chevrons
                                       : &sibling != &launch) &&
           llvm::any_of(sibling.accesses, [&](const Access &access) {
             return access.buffer == write.buffer && access.kind != AccessKind::Read &&
                    origin.valueOf(access.offset) != start;
           });
  });
}

/// The counts in the grid, unless the guards know of no size at all, and the strides that no guard
/// of a thread's position mentions.
std::vector<Expr> ownSizesOf(const Launch &launch, const Access &write) {
  std::vector<Expr> guards = conjunctsOf(write.path);
  llvm::erase_if(guards, [](Expr test) { return !test.has(Traits::coordinates()); });
  ExprSet strides = callersSizesIn(write.offset);
  strides.set_subtract(symbolsOf(guards));
  if (const ExprSet sizes = callersSizesIn(launch.grid.volume()); isOfTensors(sizes))
    strides.insert_range(sizes);
  else if (guards.empty() || !callersSizesIn(guards).empty())
    strides.insert_range(countsIn(launch.grid.volume()));
  return {strides.begin(), strides.end()};
}

/// Whether the thread one past the last stands where a loop's next round, or the next block,
/// begins.
bool isTakenOverByLoop(Inspection &inspection, const Access &write, Expr coordinate) {
  const Launch &launch = inspection.launch;
  const Expr zero = inspection.pool.constant(0, coordinate.type());
  const Expr beyond = substituting({{coordinate, launch.extentOf(coordinate)}})(write.offset);
  ExprSet steps = symbolsOf(write.offset, Traits::of(SymbolKind::Counter));
  if (!steps.empty() && coordinate.is(SymbolKind::ThreadIdx))
    steps.insert(launch.blockIdx[coordinate.symbol().axis]);
  return llvm::any_of(steps, [&](Expr step) {
    return step.symbol().isPerThread &&
           inspection.prover.areEqual(
               beyond, substituting({{coordinate, zero}, {step, step + 1}})(write.offset));
  });
}

/// A reduction's first step adds one tile to another, and has no call to write the one that it
/// reads.
bool isFoldedIn(Inspection &inspection, const Access &write, const prover::Witness &witness,
                Int offset) {
  return llvm::any_of(inspection.launch.accesses, [&](const Access &read) {
    if (read.buffer != write.buffer || read.kind != AccessKind::Read || !inspection.mayAsk())
      return false;
    prover::Question readsIt{equal(read.offset, offset), read.path};
    llvm::append_range(readsIt.conditions, witness.pinnedSizes());
    return inspection.prover.findWitness(readsIt).has_value();
  });
}

/// The test of a loop that starts at the thread's position and moves on from there.
bool isStrideOver(Expr condition, Expr coordinate) {
  const std::optional<Comparison> test = comparisonOf(condition);
  return test && test->orders() && test->low.has(SymbolKind::Counter) &&
         growsWith(test->low, coordinate.traits() & Traits::coordinates());
}

} // namespace

Expr lastOffset(const Launch &launch, const Access &access) {
  llvm::DenseMap<Expr, Expr> last;
  for (const Expr coordinate :
       llvm::concat<const Expr>(launch.threadIdx.axes, launch.blockIdx.axes))
    last[coordinate] = launch.extentOf(coordinate) - 1;
  return substituting(std::move(last))(access.offset);
}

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
  const std::vector<Expr> tests = conjunctsOf(access.path);
  if (!access.offset.has(SymbolKind::Counter) &&
      llvm::any_of(tests, [&](Expr test) { return isStrideOver(test, coordinate); }))
    return false;
  return llvm::any_of(tests, [&](Expr condition) {
    const std::optional<Comparison> test = comparisonOf(condition);
    return test && test->orders() && growsWith(test->low, own) && !test->high.has(own) &&
           (access.offset.traits() | (test->low.traits() & block)) == access.offset.traits();
  });
}

bool isNeverWrittenBy(Inspection &inspection, llvm::ArrayRef<const Access *> writes, Int offset,
                      llvm::ArrayRef<Expr> conditions, prover::Prover *chosen) {
  prover::Prover &prover = chosen != nullptr ? *chosen : inspection.prover;
  // Under conditions that contradict the host's, anything could be proved.
  if (inspection.launch.runsUnseenCode ||
      prover.isImpossible({inspection.pool.allOf(conditions), {}}))
    return false;
  return llvm::all_of(writes, [&](const Access *write) {
    prover::Question covers{write->offset <= offset && write->offset + write->width > offset,
                            write->path};
    llvm::append_range(covers.conditions, conditions);
    return inspection.mayAsk() && prover.ask(covers).isImpossible;
  });
}

bool isNeverWritten(Inspection &inspection, BufferId buffer, Int offset,
                    llvm::ArrayRef<Expr> conditions, prover::Prover *chosen) {
  std::vector<const Access *> writes;
  for (const Access &access : inspection.launch.accesses)
    if (access.buffer == buffer && access.kind != AccessKind::Read)
      writes.push_back(&access);
  return isNeverWrittenBy(inspection, writes, offset, conditions, chosen);
}

std::optional<Gap> findGap(Inspection &inspection, const Access &write, Expr coordinate) {
  const Launch &launch = inspection.launch;
  const Buffer &buffer = launch.bufferOf(write);
  if (launch.runsUnseenCode || launch.isTruncated || buffer.space != MemorySpace::Global ||
      buffer.isIndirect || !write.offset.has(coordinate.traits() & Traits::coordinates()) ||
      !inspection.mayAsk(write.range, launch.range) ||
      isTakenOverByLoop(inspection, write, coordinate))
    return std::nullopt;
  Rewriter oneFurther = substituting({{coordinate, launch.extentOf(coordinate)}});
  const Expr offset = oneFurther(write.offset);
  prover::Question promised{offset >= 0, oneFurther(apartFromData(write.path))};
  const bool hasEnd = buffer.bytes && !buffer.bytes->has(SymbolKind::Opaque) &&
                      !(buffer.isGiven && isUnrelated(launch, write, *buffer.bytes));
  if (hasEnd)
    promised.conditions.push_back(offset + write.width <= *buffer.bytes);
  const bool isByTensors = isOfTensors(symbolsOf(launch.grid.volume(), Traits::sizes()));
  prover::Prover *prover = &inspection.prover;
  std::optional<prover::Witness> witness =
      prover->ask(isByTensors ? promised : sparingCallers(inspection, promised)).witness;
  // Whoever caps a grid expects sizes beyond the cap.
  if (const Expr blocks = launch.extentOf(coordinate).core();
      !witness && blocks.is(Operator::Min) && blocks.has(Traits::sizes()) &&
      !write.offset.has(SymbolKind::Counter)) {
    prover = &inspection.extremeProver();
    promised.conditions.push_back(offset <= prover::kLargestOrdinaryBuffer);
    witness = prover->findWitness(promised);
  }
  if (!witness)
    return std::nullopt;
  Doubts doubts = doubtsOf(*witness);
  if (prover != &inspection.prover) {
    doubts = doubtsAllowing(*witness, ownSizesOf(launch, write)).with(Doubt::ExtremeSize);
  } else if (restsOnCaller(*witness) && !hasShareToFit(inspection, coordinate.symbol().axis)) {
    constexpr std::array kPlans{prover::Sizes::Round, prover::Sizes::Alike};
    if (const std::optional<Judged> own = findOwnWitness(
            *prover, promised, llvm::ArrayRef(kPlans).take_front(isByTensors ? 2 : 1),
            ownSizesOf(launch, write))) {
      witness = own->witness;
      doubts = own->doubts;
    }
  }
  const std::optional<Int> missed = witness->valueOf(offset);
  if (!missed || (!isFirm(doubts) && !inspection.wantsNotes()) ||
      !isNeverWritten(inspection, write.buffer, *missed, witness->pinnedSizes(), prover) ||
      isContinuedElsewhere(launch, write, *witness) ||
      (coordinate.is(SymbolKind::ThreadIdx) && isFoldedIn(inspection, write, *witness, *missed)))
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

std::optional<Gap> findUnwrittenEnd(Inspection &inspection, const Access &write) {
  const Launch &launch = inspection.launch;
  const Buffer &buffer = launch.bufferOf(write);
  if (!buffer.readBack.isValid() || !buffer.isBlank() || !buffer.bytes ||
      !launch.seesAllAccesses() || write.kind != AccessKind::Write ||
      !write.offset.has(Traits::coordinates()) || mayObeyContract(write.offset * *buffer.bytes) ||
      (write.offset * *buffer.bytes).has(SymbolKind::Opaque) ||
      !inspection.mayAsk(write.range, launch.range))
    return std::nullopt;
  // A kernel may well leave a border alone. One that has no guard, or whose count has lost a
  // remainder, was meant to do everything.
  std::vector<Expr> counts = write.path;
  counts.push_back(launch.grid.volume());
  Expr isShort = inspection.pool.boolean(
      write.path.empty() && inspection.prover.normalForm().range(write.offset).lo == 0 &&
      inspection.prover.areEqual(launch.grid.volume() * launch.block.volume() * write.width -
                                     write.width,
                                 lastOffset(launch, write)));
  walk(counts, [&](Expr node) {
    if (node.is(Operator::Divide) && !node.has(Traits::varying()) &&
        !node.operand(0).core().is(Operator::Subtract) && !node.operand(0).core().is(Operator::Add))
      isShort = isShort || !equal(node.operand(0) % node.operand(1), 0);
    return !node.is(ExprKind::Symbol);
  });
  const std::optional<prover::Witness> witness =
      isShort.isFalse() ? std::nullopt
                        : inspection.prover.findWitness({isShort && *buffer.bytes > 0, {}});
  const std::optional<Int> bytes = witness ? witness->valueOf(*buffer.bytes) : std::nullopt;
  const auto isWriter = [&](const Launch &sibling) {
    return &sibling != &launch && sibling.writes(write.buffer);
  };
  if (!witness || !bytes || llvm::any_of(launch.siblings, isWriter) ||
      isContinuedElsewhere(launch, write, *witness) ||
      !isNeverWritten(inspection, write.buffer, *bytes - 1, witness->pinnedSizes()))
    return std::nullopt;
  return Gap{*witness, doubtsOf(*witness).with(Doubt::GuessedIntent), *bytes - 1};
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
