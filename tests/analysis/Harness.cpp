#include "tests/analysis/Harness.h"

#include "checks/frontend/Parse.h"
#include "checks/lower/Lower.h"
#include "checks/model/program/VerifyProgram.h"
#include "checks/rules/RuleTable.h"
#include "checks/support/bytes/Serialize.h"
#include "tests/tool/ScratchFolder.h"

#include "clang/Basic/SourceLocation.h"

#include <gtest/gtest.h>

namespace indexlint {

engine::UnitReport analyseFiles(const std::vector<std::string> &files, Choices choices) {
  std::vector<std::string> programs;
  std::vector<link::Outline> outlines;
  for (const std::string &file : files) {
    frontend::Compilation compilation;
    compilation.file = file;
    compilation.language = support::languageOfSource(file).value_or(support::Language::Cuda);
    Program program;
    llvm::Expected<frontend::ParseOutcome> outcome =
        frontend::parse(compilation, [&](const frontend::ParsedAst &ast) {
          program = llvm::cantFail(lower::lowerProgram(ast, compilation.library));
        });
    if (!outcome) {
      ADD_FAILURE() << llvm::toString(outcome.takeError());
      return {};
    }
    if (!outcome->errors.empty() && outcome->missingHeaders.empty() &&
        !llvm::StringRef(file).contains("broken"))
      ADD_FAILURE() << outcome->errors.front().place.line << ": "
                    << outcome->errors.front().message;
    if (llvm::Error error = verifyProgram(program))
      ADD_FAILURE() << llvm::toString(std::move(error));
    outlines.push_back(link::outlineOf(program));
    programs.push_back(support::serialize(program));
  }
  engine::AnalysisOptions options;
  options.isPedantic = choices.isPedantic;
  for (const RuleInfo &rule : rules::allRules()) {
    if (rule.group == RuleGroup::Default || choices.isHardened)
      options.rules.push_back(rule.name.str());
  }
  return engine::analyseUnit(
      outlines, 0,
      [&](size_t unit) {
        return support::deserialize<Program>(programs[unit]).value_or(Program{});
      },
      options);
}

engine::UnitReport analyseSources(const std::vector<std::pair<std::string, std::string>> &sources,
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
