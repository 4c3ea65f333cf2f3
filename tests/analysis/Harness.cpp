#include "tests/analysis/Harness.h"

#include "checks/frontend/Parse.h"
#include "checks/lower/Lower.h"
#include "checks/model/Serialize.h"
#include "checks/rules/RuleTable.h"
#include "tests/tool/ScratchFolder.h"

#include "clang/Basic/SourceLocation.h"

#include <gtest/gtest.h>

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
  const ScratchFolder folder;
  std::vector<std::string> files;
  for (const auto &[name, text] : sources) {
    folder.write(name, text);
    files.push_back(name);
  }
  return analyseFiles(files, choices);
}

} // namespace indexlint
