#pragma once

#include "checks/model/Replay.h"
#include "tool/report/SourceTexts.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace indexlint {

/// A file's text as its comments and its code, which reformatting leaves as they are. Directives
/// are not code, and each punctuation character is a token of its own.
class Tokens {
public:
  explicit Tokens(const SourceLines &lines);

  const SourceLines &lines() const { return source; }
  llvm::ArrayRef<llvm::StringRef> comments() const { return commentPieces; }

  /// The tokens around a place that make a simple statement, or the head of an `if` or a loop.
  llvm::ArrayRef<llvm::StringRef> statementAt(const Place &place) const;
  /// What starts at a place, without blanks: an operand such as `out[i+1]`, or a launch's grid and
  /// block. Baselines keep this text, so it must never change.
  std::string codeAt(const Place &place) const;

private:
  size_t indexOf(const Place &place) const;
  void findStatements();

  const SourceLines &source;
  std::vector<llvm::StringRef> code;
  std::vector<llvm::StringRef> commentPieces;
  /// Indices into `code`, from 0 to its size.
  std::vector<size_t> statementStarts;
};

/// Splits each file once.
class TokenCache {
public:
  explicit TokenCache(SourceTexts texts = {}) : texts(std::move(texts)) {}

  const Tokens &operator[](llvm::StringRef file) {
    return files.try_emplace(file, texts[file]).first->second;
  }
  llvm::StringRef textOf(llvm::StringRef file) { return texts[file].text(); }

private:
  SourceTexts texts;
  llvm::StringMap<Tokens> files;
};

} // namespace indexlint
