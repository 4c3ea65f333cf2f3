#include "checks/evaluate/Evaluate.h"

#include "checks/evaluate/Evaluator.h"
#include "checks/evaluate/Survey.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"

namespace indexlint {
namespace {

std::vector<SourceRange> missedLaunches(const Survey &survey, Routine routine) {
  std::vector<SourceRange> missed;
  for (const Node &node : routine->nodes) {
    if (node.op == Op::Launch && routine.unit == survey.unit &&
        !survey.analysed.contains(node.range))
      missed.push_back(node.range);
  }
  return missed;
}

void enter(Survey &survey, Routine routine, llvm::function_ref<void(const Launch &)> consume) {
  survey.entered.insert(routine.function);
  survey.reachedFreely.insert(routine.function);
  if (routine->definition != Definition::Here)
    return;
  Evaluator evaluator(survey);
  std::vector<Launch> launches = evaluator.runEntry(routine);
  for (Launch &launch : launches) {
    launch.siblings = launches;
    consume(launch);
  }
}

/// The functions that the file hands out pointers to.
llvm::DenseSet<const Function *> escapingFunctions(const Program &program) {
  llvm::DenseSet<const Function *> escaping;
  for (const Function &function : program.functions) {
    llvm::BitVector isCalled(function.nodes.size());
    for (const Node &node : function.nodes) {
      if (node.op == Op::Call)
        isCalled.set(node.operands.front());
    }
    for (const auto [id, node] : llvm::enumerate(function.nodes)) {
      if (node.op == Op::Function && !isCalled[id] && !program.functions[node.value].isKernel)
        escaping.insert(&program.functions[node.value]);
    }
  }
  return escaping;
}

/// The kernels that no function names, in this file or another.
std::vector<Routine> unlaunchedKernels(Linker &linker, size_t unit) {
  const std::vector<Function> &functions = linker.program(unit).functions;
  llvm::BitVector isNamed(functions.size());
  for (const Function &function : functions) {
    for (const Node &node : function.nodes) {
      if (node.op == Op::Function)
        isNamed.set(node.value);
    }
  }
  std::vector<Routine> kernels;
  for (const auto [index, function] : llvm::enumerate(functions)) {
    if (function.isKernel && function.definition == Definition::Here && !isNamed[index] &&
        (!function.isExported || linker.usersOf(function.linkName, unit).empty()))
      kernels.push_back({&function, unit});
  }
  return kernels;
}

} // namespace

SkippedLaunches evaluateLaunches(Linker &linker, size_t unit,
                                 llvm::function_ref<void(const Launch &)> consume) {
  const CallGraph calls(linker, unit);
  Survey survey(linker, unit, calls);
  const auto wasEntered = [&](Routine routine) {
    return survey.entered.contains(routine.function);
  };
  // From the outermost callers inwards. A function that its callers never got to, such as a
  // callback, is then an entry point of its own.
  for (bool isProgressing = true; isProgressing;) {
    isProgressing = false;
    for (const Routine routine : calls.routines()) {
      if (!wasEntered(routine) && llvm::all_of(calls.callersOf(*routine.function), wasEntered)) {
        enter(survey, routine, consume);
        isProgressing = true;
      }
    }
  }
  // The callers in sight may not take every branch that others will, and say nothing of those that
  // get a pointer to the function.
  const llvm::DenseSet<const Function *> escaping = escapingFunctions(linker.program(unit));
  for (const Routine routine : calls.routines()) {
    const bool hadNoCaller = calls.callersOf(*routine.function).empty();
    const bool hasUnseenCallers =
        escaping.contains(routine.function) && !survey.reachedFreely.contains(routine.function);
    if (!hadNoCaller && (hasUnseenCallers || !missedLaunches(survey, routine).empty()))
      enter(survey, routine, consume);
  }
  for (const Routine routine : calls.routines()) {
    for (const SourceRange range : missedLaunches(survey, routine))
      survey.skipped.try_emplace(range, routine->definition == Definition::Broken
                                            ? "its function has errors or a jump backwards"
                                            : "no path reaches it");
  }
  SkippedLaunches skipped = std::move(survey.skipped);
  for (const Routine kernel : unlaunchedKernels(linker, unit)) {
    // Another instantiation's launch has shown more than an assumed one can.
    if (!survey.evaluatedKernels.insert(kernel->range).second)
      continue;
    Evaluator evaluator(survey);
    llvm::for_each(evaluator.runUnlaunched(kernel), consume);
  }
  return skipped;
}

} // namespace indexlint
