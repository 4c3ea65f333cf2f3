#include "tool/verify/Verify.h"

#include <gmock/gmock.h>

namespace indexlint {
namespace {

/// Sees an overrun at line 2 in every launch of the kernel "faulty", and nothing in any other.
class ScriptedVerifier : public runtime::Verifier {
public:
  llvm::Expected<std::vector<runtime::Verification>>
  verify(llvm::ArrayRef<runtime::Trial> trials,
         llvm::ArrayRef<runtime::UnitReading> /*readings*/) override {
    std::vector<runtime::Verification> results;
    for (const runtime::Trial &trial : trials) {
      runtime::Verification &result = results.emplace_back();
      result.verdict = runtime::Verdict::NotReproduced;
      if (trial.replay.kernelName == "faulty") {
        result.verdict = runtime::Verdict::Confirmed;
        result.observed = {Replay::Fault::OutOfBounds, {"a.cu", 2, 3, 0}, {}, 1};
      }
    }
    return results;
  }
};

Replay launchOf(const char *kernel, uint32_t line) {
  Replay replay;
  replay.kernelName = kernel;
  replay.launch = {"a.cu", line, 1, 0};
  return replay;
}

/// One finding that does not reproduce, and three quiet launches that two units both have.
outcome::Report verifiedWith(llvm::ArrayRef<std::string> rules) {
  outcome::Report report;
  Finding &finding = report.findings.emplace_back().finding;
  finding.place = {"a.cu", 5, 1, 0};
  finding.replay = launchOf("sound", 10);
  engine::Unit unit;
  unit.report.quietLaunches = {launchOf("sound", 11), launchOf("faulty", 12),
                               launchOf("faulty", 13)};
  ScriptedVerifier verifier;
  const auto admit = [&](const Finding &fault) { return llvm::is_contained(rules, fault.rule); };
  llvm::cantFail(verify::runTrials(verifier, llvm::cantFail(frontend::Project::open({})),
                                   {unit, unit}, admit, report));
  return report;
}

TEST(Verify, AFaultInQuietLaunchesBecomesOneWarningAndNoVerdictHidesAFinding) {
  const outcome::Report report = verifiedWith({"out-of-bounds"});
  EXPECT_EQ(report.quietRuns.size(), 3U);
  ASSERT_EQ(report.findings.size(), 2U);
  const Finding &observed = report.findings[0].finding;
  EXPECT_EQ(observed.rule, "out-of-bounds");
  EXPECT_EQ(observed.severity, Severity::Warning);
  EXPECT_EQ(observed.place.line, 2U);
  EXPECT_EQ(observed.related.at(0).place.line, 12U);
  EXPECT_EQ(report.findings[1].verification.value().verdict, runtime::Verdict::NotReproduced);
}

TEST(Verify, ARuleThatIsSwitchedOffStaysSilent) {
  EXPECT_EQ(verifiedWith({"missing-guard"}).findings.size(), 1U);
}

} // namespace
} // namespace indexlint
