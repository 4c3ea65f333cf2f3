#include "checks/contracts/ReportNarrowing.h"

#include "checks/analyses/inspection/Inspection.h"
#include "checks/rules/RuleTable.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::contracts {

void addNarrowingHelp(Finding &finding, const Entry &entry, llvm::ArrayRef<std::string> files) {
  finding.cause = analyses::text("{0} {1} {2}", finding.rule, finding.place.file, finding.kernel);
  finding.help = {placeOf(entry.function->range, files),
                  "handle that call as before or refuse it with a check; if no caller makes it, "
                  "add NOLINT(narrowed-contract)"};
}

Finding reportNarrowing(OldCall call, SourceRange range, const std::string &change,
                        const std::string &event, const analyses::Expectation &expectation) {
  const Launch &launch = call.launch;
  analyses::Budget budget;
  const analyses::CheckOptions options;
  analyses::Inspection inspection(launch, call.files, call.solver, budget, options);
  inspection.begin(*rules::findRule("narrowed-contract"));
  std::vector<Expr> subjects{launch.grid.volume() * launch.block.volume()};
  if (expectation.access != nullptr) {
    subjects.push_back(expectation.access->offset);
    llvm::append_range(subjects, expectation.access->path);
  }
  if (launch.is(LaunchKind::Copy))
    llvm::append_values(subjects, launch.transfer.offset, launch.transfer.bytes);
  call.sizes.needs = symbolsOf(subjects, Traits::sizes());
  Finding &finding = inspection.report(
      {Doubt::OldCall, range, "this change " + change, call.sizes, {}, expectation});
  inspection.note(finding, range, analyses::withValues(finding.witness) + event);
  if (expectation.access != nullptr)
    inspection.noteCalls(finding, *expectation.access);
  addNarrowingHelp(finding, call.entry, call.files);
  return std::move(finding);
}

} // namespace indexlint::contracts
