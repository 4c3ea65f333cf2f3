#include "checks/evaluate/launch/Summaries.h"

#include "checks/model/symbolic/RewriteLaunch.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace indexlint::evaluate {
namespace {

constexpr uint64_t kWorkPerSummary = 200'000;
constexpr uint64_t kSummaryWorkPerFile = 3'000'000;

} // namespace

const Object *Summaries::wholeAllocationAt(Expr argument) {
  const llvm::SmallVector<Pointee, 1> targets =
      argument.type().isPointer() ? pointers.targetsOf(argument) : llvm::SmallVector<Pointee, 1>();
  if (targets.size() != 1 || !targets[0].offset.isConstant(0))
    return nullptr;
  const Object &object = memory[targets[0].object];
  return object.space == MemorySpace::Global && object.bytes && !object.tensor &&
                 llvm::all_of(object.path,
                              [&](Expr made) { return llvm::is_contained(state.path, made); })
             ? &object
             : nullptr;
}

Summaries::Summary Summaries::summarise(link::Routine callee) {
  const llvm::SaveAndRestore once(isSummarising, true);
  const llvm::SaveAndRestore anyState(state, State{});
  const llvm::SaveAndRestore noCaller(frame, static_cast<Frame *>(nullptr));
  const llvm::SaveAndRestore anyStart(machine.startsAtMain, false);
  const llvm::SaveAndRestore outsideTry(machine.tryDepth, 0U);
  const llvm::SaveAndRestore outsideLoops(values.loopDepth, uint16_t{0});
  const llvm::SaveAndRestore keptDoubts(machine.doubts);
  const llvm::SaveAndRestore keptAborts(machine.aborts);
  const llvm::SaveAndRestore ownSteps(machine.steps, uint64_t{0});
  const llvm::SaveAndRestore ownWork(machine.hostWork, uint64_t{0});
  const llvm::SaveAndRestore ownLimit(machine.hostWorkLimit, kWorkPerSummary);
  // The callee is still to be counted as an entry point of its own.
  const llvm::SaveAndRestore keptEntered(file.entered);
  const llvm::SaveAndRestore keptAnalysed(file.analysed);
  const llvm::SaveAndRestore keptSkipped(file.skipped);
  const llvm::SaveAndRestore ownContexts(file.contexts, decltype(file.contexts)());
  globals.forgetAll();
  Summary summary{calls.unknownArguments(callee), {}};
  summary.launches = launches.collect([&] { calls.invoke(callee, summary.parameters, kVoid, {}); });
  file.summaryWork += machine.hostWork;
  return summary;
}

void Summaries::instantiate(const Summary &summary, llvm::ArrayRef<Expr> arguments,
                            SourceRange place) {
  llvm::DenseMap<Expr, Expr> passed;
  std::map<BufferId, const Object *> allocations;
  for (const auto [parameter, argument] : llvm::zip(summary.parameters, arguments)) {
    if (parameter.is(ExprKind::Address) && argument.type().isPointer()) {
      passed[*memory[parameter.index()].isNull] = pointers.isNull(argument);
      if (const Object *allocation = wholeAllocationAt(argument))
        allocations[parameter.index()] = allocation;
    } else if (parameter.is(SymbolKind::Parameter) && argument.type() == parameter.type()) {
      passed[parameter] = argument;
    }
  }
  Rewriter pass = substituting(std::move(passed));
  std::vector<SourceRange> callers = machine.callStack(nullptr);
  callers.push_back(place);
  for (Launch launch : summary.launches) {
    launch.facts = pass(launch.facts);
    if (!launch.is(LaunchKind::Written) || std::ranges::any_of(launch.facts, &Expr::isFalse))
      continue;
    launch.kind = LaunchKind::Instance;
    rewriteLaunch(launch, pass);
    launch.facts.insert(launch.facts.begin(), state.path.begin(), state.path.end());
    launch.statedFacts.clear();
    launch.calls.insert(launch.calls.begin(), callers.begin(), callers.end());
    launch.doubts |= machine.doubts;
    for (const auto &[id, allocation] : allocations)
      if (const auto buffer = launch.buffers.find(id); buffer != launch.buffers.end()) {
        buffer->second.name = allocation->name;
        buffer->second.bytes = allocation->bytes;
        buffer->second.origin = allocation->origin;
      }
    instances.push_back(std::move(launch));
  }
}

void Summaries::checkCall(link::Routine callee, llvm::ArrayRef<Expr> arguments, SourceRange place) {
  // Only what the caller knows of sizes can show more than the callee does by itself.
  std::vector<uint32_t> sizes;
  bool isTelling = false;
  for (const Expr argument : arguments) {
    const Object *allocation = wholeAllocationAt(argument);
    isTelling |= allocation != nullptr || (argument.type().isInteger() && argument.isConstant());
    if (allocation != nullptr || argument.type().isInteger())
      sizes.push_back((allocation != nullptr ? *allocation->bytes : argument).unnamed().id());
  }
  if (!isTelling || isSummarising || !machine.isRecording() ||
      callee->definition != Definition::Here || callee->differsOnHost ||
      !file.paths.leadsToLaunch(*callee.function) ||
      !checked.emplace(callee.function, std::move(sizes)).second)
    return;
  const auto [entry, isNew] = summaries.try_emplace(callee.function);
  if (isNew && file.summaryWork < kSummaryWorkPerFile)
    entry->second = summarise(callee);
  instantiate(entry->second, arguments, place);
}

} // namespace indexlint::evaluate
