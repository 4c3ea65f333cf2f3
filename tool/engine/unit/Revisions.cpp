#include "tool/engine/unit/Revisions.h"

#include "checks/contracts/Handles.h"
#include "checks/contracts/Narrowing.h"
#include "checks/contracts/TakeSamples.h"
#include "checks/evaluate/Evaluate.h"
#include "llvm/ADT/STLExtras.h"

namespace indexlint::engine {
namespace {

constexpr int64_t kWorkPerEntry = 20'000'000;

/// The one of the same name or else, after a renaming, the only one that has gone and fits.
const contracts::EntrySamples *predecessorOf(const Entry &entry, const Program &program,
                                             const std::string &file,
                                             llvm::ArrayRef<contracts::EntrySamples> base) {
  const Function &function = *entry.function;
  const std::string identity = contracts::identityOf(entry);
  const auto only = [&](auto isWanted) {
    return llvm::count_if(base, isWanted) == 1 ? llvm::find_if(base, isWanted) : nullptr;
  };
  for (const bool isOwnFile : {true, false})
    if (const auto *same = only([&](const contracts::EntrySamples &each) {
          return each.identity == identity && (each.file == file) == isOwnFile;
        }))
      return same;
  if (function.linkName.empty())
    return only([&](const contracts::EntrySamples &each) {
      return each.file == file && each.identity.starts_with(function.name + "@");
    });
  return only([&](const contracts::EntrySamples &each) {
    return each.file == file && !llvm::StringRef(each.identity).contains('@') &&
           each.signature == contracts::signatureOf(function) &&
           each.parameters == contracts::parameterNamesOf(function) &&
           llvm::none_of(program.functions,
                         [&](const Function &other) { return other.linkName == each.identity; });
  });
}

} // namespace

UnitReport compareRevision(link::Linker &linker, size_t unit, const AnalysisOptions &options) {
  UnitReport report;
  prover::Solver solver;
  const std::string &file = linker.outline(unit).file;
  evaluate::evaluateEntries(linker, unit, [&](const Entry &entry) {
    int64_t workLeft = kWorkPerEntry;
    if (options.revision == Revision::Base) {
      report.samples.push_back(contracts::takeSamples(
          entry, {file, linker.files(), options.gpuBytes, options.wantsSampleLaunches}, workLeft));
      return;
    }
    const contracts::EntrySamples *before =
        predecessorOf(entry, linker.program(unit), file, options.baseSamples);
    auto [narrowing, shortfall] =
        before != nullptr
            ? contracts::compare(entry, *before, linker.files(), solver, workLeft)
            : contracts::Comparison{std::nullopt, "is new, or has other parameters now"};
    if (narrowing)
      report.findings.push_back(std::move(*narrowing));
    else if (!shortfall.empty() && !entry.launches.empty())
      report.uncompared.push_back({placeOf(entry.function->range, linker.files()),
                                   "'" + entry.function->name + "' " + shortfall.str()});
  });
  return report;
}

} // namespace indexlint::engine
