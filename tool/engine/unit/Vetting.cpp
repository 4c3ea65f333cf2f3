#include "tool/engine/unit/Vetting.h"

#include "checks/edits/Switches.h"
#include "checks/edits/Vet.h"
#include "checks/evaluate/Evaluate.h"

namespace indexlint::engine {

UnitReport vetEdits(llvm::ArrayRef<link::Outline> outlines, size_t unit,
                    const std::function<Program(size_t)> &load, llvm::ArrayRef<EditMark> marks) {
  link::Linker linker(outlines, [&](size_t index) {
    Program program = load(index);
    edits::addSwitches(program, marks);
    return program;
  });
  UnitReport report;
  prover::Solver solver;
  const evaluate::Evaluated evaluated =
      evaluate::evaluateLaunches(linker, unit, [&](const Launch &launch) {
        const Place place = placeOf(launch.chevrons, linker.files());
        for (const auto [fix, isHarmless] : edits::vet(launch, linker.files(), marks, solver))
          report.editVerdicts.push_back({fix, place, isHarmless});
        // A wrapper's call is where the kernel is named.
        if (launch.isCounted())
          for (const Place &each : std::set{place, placeOf(launch.range, linker.files())})
            report.launches.push_back({each, launch.kernel->name, {}, 0, 0, {}});
      });
  for (const auto &[range, reason] : evaluated.skipped)
    report.skippedLaunches.push_back({placeOf(range, linker.files()), reason});
  return report;
}

} // namespace indexlint::engine
