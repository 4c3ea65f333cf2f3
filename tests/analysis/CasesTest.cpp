#include "checks/execute/search/Search.h"
#include "tests/analysis/Harness.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>

// Each file under data/ says what it must draw, on the line that the finding or one of its notes
// points at: `// expect: RULE|RULE`, optionally followed by a severity. Anything else that it draws
// is a false alarm. `// proved` on a launch demands a proof for each of its accesses, and
// `// undecided: WORDS` an undecided access or a skip with those words in its cause. A correct
// program, `*.good.cu`, ends with `// accesses proved: N`, so that no proof decays unnoticed.

namespace indexlint {
namespace {

namespace fs = std::filesystem;

struct Label {
  uint32_t line;
  std::string rules;
  std::string severity;

  bool isMetBy(const Finding &finding) const {
    const auto isHere = [&](const Remark &note) { return note.place.line == line; };
    return llvm::is_contained(llvm::split(rules, '|'), finding.rule) &&
           (severity.empty() ? finding.severity != Severity::Note
                             : severity == nameOf(finding.severity)) &&
           (finding.place.line == line || llvm::any_of(finding.related, isHere));
  }
};

fs::path casesFolder() { return fs::path(TEST_SOURCE_DIR) / "data"; }

std::vector<std::string> caseNames() {
  std::vector<std::string> names;
  for (const fs::directory_entry &entry : fs::recursive_directory_iterator(casesFolder())) {
    if (entry.path().extension() == ".cu")
      names.push_back(entry.path().lexically_relative(casesFolder()).string());
  }
  llvm::sort(names);
  return names;
}

std::vector<std::string> causesOnLine(const engine::UnitReport &report, uint32_t line) {
  std::vector<std::string> causes;
  for (const engine::LaunchTally &launch : report.launches)
    if (launch.place.line == line)
      llvm::append_range(causes, launch.undecided);
  for (const Remark &skip : report.skippedLaunches)
    if (skip.place.line == line)
      causes.push_back(skip.message);
  return causes;
}

size_t proofsIn(const engine::UnitReport &report) {
  size_t proofs = 0;
  for (const engine::LaunchTally &launch : report.launches)
    proofs += launch.proved;
  return proofs;
}

class Cases : public testing::TestWithParam<std::string> {};

TEST_P(Cases, DrawWhatTheyExpect) {
  const fs::path file = casesFolder() / GetParam();
  std::vector<Label> labels;
  std::vector<uint32_t> provedLines;
  std::vector<std::pair<uint32_t, std::string>> undecidedLines;
  std::string statedProofs;
  std::ifstream source(file);
  uint32_t number = 0;
  for (std::string line; std::getline(source, line);) {
    ++number;
    if (const llvm::StringRef label = llvm::StringRef(line).split("// expect: ").second;
        !label.empty())
      labels.push_back({number, label.split(' ').first.str(), label.split(' ').second.str()});
    if (llvm::StringRef rest = line; rest.consume_front("// accesses proved: "))
      statedProofs = rest;
    if (llvm::StringRef(line).ends_with("// proved"))
      provedLines.push_back(number);
    if (const llvm::StringRef cause = llvm::StringRef(line).split("// undecided: ").second;
        !cause.empty())
      undecidedLines.emplace_back(number, cause);
  }
  const bool wantsNotes =
      llvm::any_of(labels, [](const Label &label) { return label.severity == "note"; });
  const engine::UnitReport report =
      analyseFiles({file.string()}, {wantsNotes, GetParam().starts_with("rules/hardening")});

  EXPECT_FALSE(report.launches.empty());
  if (GetParam().ends_with(".good.cu"))
    EXPECT_EQ(statedProofs, std::to_string(proofsIn(report)));
  for (const Label &label : labels)
    EXPECT_TRUE(
        llvm::any_of(report.findings, [&](const Finding &each) { return label.isMetBy(each); }))
        << "missed " << label.rules << " on line " << label.line;
  for (const Finding &finding : report.findings)
    EXPECT_TRUE(finding.severity == Severity::Note ||
                llvm::any_of(labels, [&](const Label &label) { return label.isMetBy(finding); }))
        << "unexpected " << nameOf(finding.severity) << " on line " << finding.place.line << ": "
        << finding.message << " [" << finding.rule << "]";
  for (const Finding &finding : report.findings)
    EXPECT_THAT(finding.related, testing::Not(testing::Contains(testing::Field(
                                     &Remark::message, execute::kProofContradicted.str()))));
  for (const uint32_t line : provedLines)
    EXPECT_TRUE(llvm::any_of(report.launches,
                             [&](const engine::LaunchTally &launch) {
                               return launch.place.line == line && launch.proved > 0 &&
                                      launch.undecided.empty();
                             }))
        << "the launch on line " << line << " is not proved";
  for (const auto &[line, cause] : undecidedLines)
    EXPECT_THAT(causesOnLine(report, line), testing::Contains(testing::HasSubstr(cause)))
        << "line " << line;
}

INSTANTIATE_TEST_SUITE_P(Files, Cases, testing::ValuesIn(caseNames()), [](const auto &file) {
  std::string name = file.param;
  std::ranges::replace_if(name, [](char c) { return !llvm::isAlnum(c); }, '_');
  return name;
});

} // namespace
} // namespace indexlint
