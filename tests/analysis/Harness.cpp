#include "tests/analysis/Harness.h"

#include "checks/frontend/Parse.h"
#include "checks/lower/Lower.h"
#include "checks/model/Serialize.h"
#include "checks/rules/RuleTable.h"

#include "clang/Basic/SourceLocation.h"
#include "llvm/Support/FileSystem.h"

#include <gtest/gtest.h>

#include <fstream>

namespace indexlint {

UnitReport analyseFiles(const std::vector<std::string> &files, Choices choices) {
  std::vector<std::string> programs;
  std::vector<Outline> outlines;
  for (const std::string &file : files) {
    Compilation compilation;
    compilation.file = file;
    compilation.language = languageOfSource(file).value_or(Language::Cuda);
    Program program;
    llvm::Expected<ParseOutcome> outcome = parse(
        compilation, [&](clang::ASTContext &context, llvm::ArrayRef<clang::SourceLocation> errors) {
          program = lowerProgram(context, errors);
        });
    if (!outcome) {
      ADD_FAILURE() << llvm::toString(outcome.takeError());
      return {};
    }
    if (!outcome->errors.empty() && !llvm::StringRef(file).contains("broken"))
      ADD_FAILURE() << outcome->errors.front().place.line << ": "
                    << outcome->errors.front().message;
    outlines.push_back(outlineOf(program));
    programs.push_back(serialize(program));
  }
  AnalysisOptions options;
  options.isPedantic = choices.isPedantic;
  for (const RuleInfo &rule : allRules()) {
    if (rule.group == RuleGroup::Default || choices.isHardened)
      options.rules.push_back(rule.name.str());
  }
  return analyseUnit(
      outlines, 0,
      [&](size_t unit) { return deserialize<Program>(programs[unit]).value_or(Program{}); },
      options);
}

UnitReport analyseSources(const std::vector<std::pair<std::string, std::string>> &sources,
                          Choices choices) {
  llvm::SmallString<128> folder;
  EXPECT_FALSE(llvm::sys::fs::createUniqueDirectory("cuda-index-lint-test", folder));
  std::vector<std::string> files;
  for (const auto &[name, text] : sources) {
    files.push_back(folder.str().str() + "/" + name);
    std::ofstream(files.back()) << text;
  }
  UnitReport report = analyseFiles(files, choices);
  EXPECT_FALSE(llvm::sys::fs::remove_directories(folder));
  return report;
}

} // namespace indexlint
