#include "checks/frontend/DroppedCode.h"

#include "checks/frontend/parse/Macros.h"
#include "checks/frontend/text/LaunchCalls.h"
#include "checks/frontend/text/Lexer.h"

#include "llvm/Support/SourceMgr.h"

namespace indexlint::frontend {
namespace {

using llvm::StringRef;

llvm::SourceMgr linesOf(StringRef text) {
  llvm::SourceMgr lines;
  lines.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text, "", false), {});
  return lines;
}

} // namespace

std::vector<Remark> DroppedCode::find(StringRef file, bool wantsKernels) const {
  const StringRef text = llvm::expectedToOptional(session.files().textOf(file)).value_or("");
  std::vector<Remark> found;
  if (!text.contains("endif") || !(wantsKernels ? text.contains("__global__")
                                                : text.contains("<<<") || text.contains("Launch")))
    return found;
  const std::vector<Directive> directives = scanDirectives(text);
  const std::vector<Lexeme> code = lexCode(text);
  const llvm::SourceMgr lines = linesOf(text);
  for (const auto [at, lexeme] : llvm::enumerate(code)) {
    const size_t offset = lexeme.spelling.data() - text.data();
    const StringRef before = at > 0 ? code[at - 1].spelling : "";
    const bool isLaunch =
        (text.substr(offset).starts_with("<<<") && before != "operator") ||
        (isLaunchCall(lexeme.spelling) && at + 1 < code.size() && code[at + 1].spelling == "(");
    if (lexeme.isInDirective || !(wantsKernels ? lexeme.spelling == "__global__" : isLaunch))
      continue;
    const std::string condition = conditionAt(directives, offset);
    // What no macro could keep is a comment.
    if (condition.empty() ||
        valueOfCondition(condition, [](StringRef) { return Macro{Macro::State::Unknown}; }) ||
        valueOfCondition(condition, [&](StringRef name) { return macroIn(preprocessor, name); }) ==
            true)
      continue;
    const auto [line, column] =
        lines.getLineAndColumn(llvm::SMLoc::getFromPointer(lexeme.spelling.data()));
    found.push_back({{file.str(), line, column, 3}, condition});
  }
  return found;
}

std::vector<Remark> DroppedCode::launchesIn(StringRef file) const { return find(file, false); }

std::vector<Remark> DroppedCode::kernelsIn(StringRef file) const { return find(file, true); }

std::optional<Reading> DroppedCode::readingFor(const Place &place) const {
  return readingWhere(place, true);
}

std::optional<Reading> DroppedCode::readingPastError() const {
  for (const Place &place : session.observations().errorDirectives)
    if (std::optional<Reading> reading = readingWhere(place, false))
      return reading;
  return std::nullopt;
}

std::optional<Reading> DroppedCode::readingWhere(const Place &place, bool isKept) const {
  const StringRef text = llvm::expectedToOptional(session.files().textOf(place.file)).value_or("");
  const llvm::SMLoc start = linesOf(text).FindLocForLineAndColumn(1, place.line, 0);
  if (!start.isValid())
    return std::nullopt;
  return readingThatKeeps((isKept ? "(" : "!(") +
                              conditionAt(scanDirectives(text), start.getPointer() - text.data()) +
                              ")",
                          [&](StringRef name) { return macroIn(preprocessor, name); }, compilation);
}

} // namespace indexlint::frontend
