#pragma once

#include "checks/analyses/inspection/LaunchReport.h"
#include "checks/execute/code/Compile.h"

namespace indexlint::execute {

/// Runs the threads that the witnesses of one file name.
class WitnessRunner {
public:
  WitnessRunner(link::Linker &linker, bool keepsNotes) : table(linker), keepsNotes(keepsNotes) {}

  /// Drops the findings whose fault does not happen, and adds to the doubts of the others.
  void check(const Launch &launch, analyses::LaunchReport &report);

  /// See `analyses::DataFinder`.
  bool findData(const Launch &launch, prover::Witness &witness, const analyses::DataQuery &query);

private:
  /// What the run leaves open, or nothing if it shows that the fault does not happen.
  std::optional<Doubts> run(const Launch &launch, const Finding &finding,
                            const analyses::Expectation &expectation);

  static constexpr int64_t kStepsPerFile = 200'000'000;

  CodeTable table;
  bool keepsNotes;
  int64_t stepsLeft = kStepsPerFile;
  std::map<SourceRange, unsigned> vainBlocks;
};

} // namespace indexlint::execute
