#include "checks/evaluate/Evaluate.h"

#include "checks/evaluate/Evaluator.h"
#include "checks/evaluate/HostBudget.h"
#include "checks/evaluate/machine/FileRecord.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"

namespace indexlint::evaluate {
namespace {

/// A library launches only if it has work, and not when it is asked how much room it needs.
bool isIdleLibraryCall(const FileRecord &file, link::Routine routine, const Node &launch) {
  const Node &kernel = routine->nodes[launch.operands[0]];
  return kernel.op == Op::Function &&
         file.linker.program(routine.unit).functions[kernel.value].isElementwise &&
         routine->definition == Definition::Here && !routine->differsOnHost;
}

std::vector<SourceRange> missedLaunches(const FileRecord &file, link::Routine routine) {
  std::vector<SourceRange> missed;
  for (const Node &node : routine->nodes) {
    if (node.op == Op::Launch && routine.unit == file.unit && !file.analysed.contains(node.range) &&
        !isIdleLibraryCall(file, routine, node))
      missed.push_back(node.range);
  }
  return missed;
}

const char *whyMissed(const Function &function) {
  if (function.definition == Definition::Broken)
    return "its function has errors or a jump that is not followed";
  return function.differsOnHost ? "its host code depends on __CUDA_ARCH__" : "no path reaches it";
}

void passOver(FileRecord &file, link::Routine routine) {
  for (const Node &node : routine->nodes)
    if (node.op == Op::Function)
      file.passedOver.insert(file.linker.resolve(routine.unit, node.value).function);
}

void enter(FileRecord &file, HostBudget &budget, Preparations &preparations, link::Routine routine,
           Doubts doubts, llvm::function_ref<void(const Launch &)> consume) {
  file.entered.insert(routine.function);
  file.reachedFreely.insert(routine.function);
  if (routine->definition != Definition::Here || (routine->differsOnHost && !routine->isKernel))
    return;
  // Launchers then become entry points of their own.
  if (budget.isSpent(routine) &&
      !(routine.unit == file.unit && file.linker.callsOf(routine).hasLaunch))
    return passOver(file, routine);
  bool needsShape = false;
  const auto deliver = [&](std::vector<Launch> launches) {
    needsShape |= llvm::any_of(launches, std::mem_fn(&Launch::isShapePassedIn));
    const auto real = llvm::ArrayRef(launches).take_until([](const Launch &each) {
      return each.is(LaunchKind::Copy) || each.is(LaunchKind::Instance);
    });
    for (Launch &launch : launches) {
      launch.siblings = real;
      launch.entry = routine.function;
      consume(launch);
    }
  };
  budget.spend(file, routine,
               [&](Evaluator &evaluator) { deliver(evaluator.runEntry(routine, doubts)); });
  if (!doubts.isEmpty())
    return;
  if (const std::optional<Preparation> preparation = preparations.find(routine, needsShape)) {
    // What this run follows or passes over says nothing of the real callers.
    FileRecord apart(file.facts);
    budget.spend(apart, routine, [&](Evaluator &evaluator) {
      std::vector<Launch> launches = evaluator.runPrepared(routine, *preparation);
      // An empty one only shows that a call is missing from those that were assumed.
      llvm::erase_if(launches, [](const Launch &launch) {
        return launch.is(LaunchKind::Prepared) &&
               (launch.grid.volume().isConstant(0) || launch.block.volume().isConstant(0));
      });
      deliver(std::move(launches));
    });
  }
}

/// The kernels that no function names, in this file or another.
std::vector<link::Routine> unlaunchedKernels(link::Linker &linker, size_t unit) {
  const std::vector<Function> &functions = linker.program(unit).functions;
  llvm::BitVector isNamed(functions.size());
  for (const link::CallGraph::Entry &entry : linker.outline(unit).calls.entries)
    for (const uint32_t callee : entry.callees)
      isNamed.set(callee);
  std::vector<link::Routine> kernels;
  for (const auto [index, function] : llvm::enumerate(functions)) {
    if (function.isKernel && function.definition == Definition::Here && !isNamed[index] &&
        (!function.isExported || linker.usersOf(function.linkName, unit).empty()))
      kernels.push_back({&function, unit});
  }
  return kernels;
}

} // namespace

void evaluateEntries(link::Linker &linker, size_t unit,
                     llvm::function_ref<void(const Entry &)> consume,
                     const std::set<std::string> &linkNames) {
  FileFacts facts(linker, unit);
  const link::LaunchPaths &paths = facts.paths;
  std::vector<link::Routine> routines = paths.routines();
  for (const Function &function : linker.program(unit).functions)
    if (linkNames.contains(function.linkName) && !paths.leadsToLaunch(function))
      routines.push_back({&function, unit});
  HostBudget budget(unit);
  for (const link::Routine routine : routines) {
    // What only this file's own functions call has no contract with anybody else.
    const bool isInner =
        !linker.callsOf(routine).isHandedOut &&
        llvm::any_of(paths.callersOf(*routine.function), [&](link::Routine caller) {
          return caller.unit == unit && (!caller->isMain() || !routine->isExported);
        });
    if (routine.unit != unit || isInner || routine->isMain() || routine->isKernel ||
        routine->definition != Definition::Here || routine->differsOnHost)
      continue;
    FileRecord file(facts);
    budget.spend(file, routine, [&](Evaluator &evaluator) {
      Entry entry = evaluator.describeEntry(routine);
      for (Launch &launch : entry.launches)
        launch.siblings = entry.launches;
      consume(entry);
    });
  }
}

void evaluateKernel(link::Linker &linker, link::Routine kernel,
                    llvm::function_ref<void(const Launch &)> consume) {
  FileFacts facts(linker, kernel.unit);
  FileRecord file(facts);
  Evaluator evaluator(file);
  // Those of its children come first.
  if (const std::vector<Launch> launches = evaluator.runUnlaunched(kernel, LaunchKind::Written);
      !launches.empty() && file.skipped.empty() && !launches.back().isTruncated)
    consume(launches.back());
}

Evaluated evaluateLaunches(link::Linker &linker, size_t unit,
                           llvm::function_ref<void(const Launch &)> consume,
                           const std::set<std::string> &linkNames) {
  FileFacts facts(linker, unit);
  const link::LaunchPaths &paths = facts.paths;
  FileRecord file(facts);
  HostBudget budget(unit);
  Preparations preparations(linker);
  const auto wasEntered = [&](link::Routine routine) {
    return file.entered.contains(routine.function);
  };
  // A function that only code in sight can call has no other arguments than that code gives it.
  const auto doubtsAt = [&](link::Routine routine) {
    const bool mayBeCalledOtherwise =
        routine->isExported || routine->isCalledIndirectly || linker.callsOf(routine).isHandedOut ||
        paths.callersOf(*routine.function).empty() || file.passedOver.contains(routine.function) ||
        llvm::any_of(paths.callersOf(*routine.function), [&](link::Routine caller) {
          return caller->definition != Definition::Here || caller->differsOnHost;
        });
    return mayBeCalledOtherwise ? Doubts() : Doubt::UnreachedCode;
  };
  // From the outermost callers inwards. A function that its callers never got to, such as a
  // callback, is then an entry point of its own.
  for (bool isProgressing = true; isProgressing;) {
    isProgressing = false;
    for (const link::Routine routine : paths.routines()) {
      if (!wasEntered(routine) && llvm::all_of(paths.callersOf(*routine.function), wasEntered)) {
        enter(file, budget, preparations, routine, doubtsAt(routine), consume);
        isProgressing = true;
      }
    }
  }
  // The callers in sight may not take every branch that others will, and say nothing of those that
  // get a pointer to the function.
  for (const link::Routine routine : paths.routines()) {
    const bool hadNoCaller = paths.callersOf(*routine.function).empty();
    const bool hasUnseenCallers =
        routine.unit == unit && !routine->isKernel &&
        (linker.callsOf(routine).isHandedOut || file.passedOver.contains(routine.function)) &&
        (!file.reachedFreely.contains(routine.function) ||
         (file.hasCalledBlindly && linker.callsOf(routine).isHandedOut));
    const bool isWanted =
        routine->isExported &&
        (linkNames.contains(routine->linkName) ||
         (routine.unit == unit &&
          llvm::is_contained(linker.outline(unit).usedByUnjoinedFiles, routine->linkName)));
    if (!hadNoCaller && (hasUnseenCallers || isWanted || !missedLaunches(file, routine).empty()))
      enter(file, budget, preparations, routine, doubtsAt(routine), consume);
  }
  for (const link::Routine routine : paths.routines()) {
    for (const SourceRange range : missedLaunches(file, routine))
      file.skipped.try_emplace(range, whyMissed(*routine.function));
  }
  for (const ForeignLaunch &launch : linker.program(unit).foreignLaunches)
    file.skipped.try_emplace(launch.range, launch.reason);

  SkippedLaunches skipped = std::move(file.skipped);
  for (const link::Routine kernel : unlaunchedKernels(linker, unit)) {
    // Another instantiation's launch has shown more than an assumed one can.
    if (!file.evaluatedKernels.insert(kernel->range).second)
      continue;
    Evaluator evaluator(file);
    llvm::for_each(evaluator.runUnlaunched(kernel, LaunchKind::Assumed), consume);
  }
  return {std::move(skipped), file.mayTouchDeviceOnHost};
}

} // namespace indexlint::evaluate
