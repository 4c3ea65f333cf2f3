#pragma once

#include "checks/frontend/text/SourceTexts.h"
#include "checks/frontend/text/Tokens.h"
#include "checks/model/result/Replay.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace indexlint::gate {

/// Finds the code at a place, in a form that reformatting leaves as it is.
class CodeIndex {
public:
  explicit CodeIndex(const frontend::SourceLines &lines);

  const frontend::SourceLines &lines() const { return source; }
  llvm::ArrayRef<llvm::StringRef> comments() const { return tokens.comments(); }

  /// The tokens around a place that make a simple statement, or the head of an `if` or a loop.
  llvm::ArrayRef<llvm::StringRef> statementAt(const Place &place) const;
  /// What starts at a place, without blanks: an operand such as `out[i+1]`, or a launch's grid and
  /// block. Baselines keep this text, so it must never change.
  std::string codeAt(const Place &place) const;

private:
  size_t indexOf(const Place &place) const;
  void findStatements();

  const frontend::SourceLines &source;
  frontend::Tokens tokens;
  std::vector<llvm::StringRef> code;
  /// Indices into `code`, from 0 to its size.
  std::vector<size_t> statementStarts;
};

/// Splits each file once.
class CodeIndexes {
public:
  explicit CodeIndexes(frontend::SourceTexts texts = {}) : texts(std::move(texts)) {}

  const CodeIndex &operator[](llvm::StringRef file) {
    return files.try_emplace(file, texts[file]).first->second;
  }
  llvm::StringRef textOf(llvm::StringRef file) { return texts[file].text(); }

private:
  frontend::SourceTexts texts;
  llvm::StringMap<CodeIndex> files;
};

} // namespace indexlint::gate
