#include "tool/UnitWork.h"

#include "checks/lower/Lower.h"
#include "checks/model/Serialize.h"
#include "tool/Terminal.h"
#include "tool/UnitChoice.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint {
namespace {

bool isKernelOrLaunches(const Function &function) {
  return (function.isKernel && function.definition != Definition::Library) ||
         llvm::any_of(function.nodes, [](const Node &node) { return node.op == Op::Launch; });
}

/// Units reach one header by different paths, and its places must compare equal among them.
void renameFiles(const Inputs &inputs, Program &program, ParseOutcome &outcome) {
  for (std::string &file : llvm::concat<std::string>(program.files, outcome.filesRead))
    file = inputs.nameOf(file);
  for (Remark &remark : llvm::concat<Remark>(outcome.errors, outcome.missingHeaders))
    remark.place.file = inputs.nameOf(remark.place.file);
  for (Place &place : outcome.launchTokens)
    place.file = inputs.nameOf(place.file);
}

llvm::Expected<LoweredFile> lowerFile(const Compilation &compilation, const Inputs &inputs) {
  Program program;
  llvm::Expected<ParseOutcome> outcome = parse(
      compilation, [&](clang::ASTContext &context, llvm::ArrayRef<clang::SourceLocation> errors) {
        program = lowerProgram(context, errors);
      });
  if (!outcome)
    return outcome.takeError();
  renameFiles(inputs, program, *outcome);
  const bool hasLaunchTokens = !outcome->launchTokens.empty();
  return LoweredFile{.outcome = std::move(*outcome),
                     .outline = outlineOf(program),
                     .program = serialize(program),
                     .hasKernelsOrLaunches =
                         hasLaunchTokens || llvm::any_of(program.functions, isKernelOrLaunches),
                     .hasWholeFunction =
                         llvm::any_of(program.functions, [](const Function &function) {
                           return function.definition == Definition::Here;
                         })};
}

/// Sets `member` of each unit to what `compute` returns in a worker for that unit's position.
template <typename Result, typename Compute>
void fillInWorkers(llvm::StringRef step, llvm::ArrayRef<Unit *> units, Result Unit::*member,
                   const WorkerLimits &limits, const Compute &compute) {
  ProgressLine progress(step, units.size());
  runInWorkers(
      units.size(), limits,
      [&](size_t index) -> llvm::Expected<std::string> {
        llvm::Expected<Result> result = compute(index);
        if (!result)
          return result.takeError();
        return serialize(*result);
      },
      [&](size_t index, llvm::Expected<std::string> bytes) {
        Unit &unit = *units[index];
        if (!bytes)
          unit.failure = llvm::toString(bytes.takeError());
        else if (std::optional<Result> result = deserialize<Result>(*bytes))
          unit.*member = std::move(*result);
        else
          unit.failure = "internal error: its worker's reply was damaged";
        progress.advance();
      });
}

} // namespace

void lowerUnits(llvm::MutableArrayRef<Unit> units, Project &project, const Inputs &inputs,
                const WorkerLimits &limits) {
  // Asked for here, so that what the project learns from one file serves the next.
  std::vector<Compilation> compilations;
  std::vector<Unit *> pending;
  for (Unit &unit : units) {
    if (llvm::Expected<Compilation> compilation = project.compilationFor(unit.file)) {
      compilations.push_back(std::move(*compilation));
      pending.push_back(&unit);
    } else {
      unit.failure = llvm::toString(compilation.takeError());
    }
  }
  fillInWorkers("parsing", pending, &Unit::lowered, limits,
                [&](size_t index) { return lowerFile(compilations[index], inputs); });
}

void analyseUnits(llvm::MutableArrayRef<Unit> units, const AnalysisOptions &options,
                  const WorkerLimits &limits) {
  std::vector<Outline> outlines;
  std::vector<llvm::StringRef> programs;
  std::vector<Unit *> pending;
  std::vector<size_t> pendingOutlines;
  for (Unit &unit : units) {
    if (unit.failure)
      continue;
    if (unit.needsAnalysis()) {
      pending.push_back(&unit);
      pendingOutlines.push_back(outlines.size());
    }
    outlines.push_back(unit.lowered.outline);
    programs.emplace_back(unit.lowered.program);
  }
  const auto load = [&](size_t index) { return deserialize<Program>(programs[index]).value(); };
  fillInWorkers("analysing", pending, &Unit::report, limits, [&](size_t index) {
    return analyseUnit(outlines, pendingOutlines[index], load, options);
  });
}

std::vector<Unit> checkUnits(const Inputs &inputs, Project &project, const AnalysisOptions &options,
                             const WorkerLimits &limits) {
  std::vector<Unit> units = chooseUnits(inputs, project, [&](llvm::MutableArrayRef<Unit> batch) {
    lowerUnits(batch, project, inputs, limits);
  });
  analyseUnits(units, options, limits);
  return units;
}

} // namespace indexlint
