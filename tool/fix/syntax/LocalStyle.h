#pragma once

#include "checks/frontend/text/Tokens.h"

#include <cstdint>
#include <string>

namespace indexlint::fix {

/// How a file writes what a fix has to add. Each choice is that of most of its examples.
struct LocalStyle {
  /// Where an `if` has its only statement.
  enum class Body : uint8_t { SameLine, NextLine, Braced };

  Body body = Body::SameLine;
  bool hasSpaceAfterIf = true;
  bool hasSpaceBeforeBrace = true;
  bool hasBraceOnOwnLine = false;
  bool usesStaticCast = false;

  explicit LocalStyle(const frontend::Tokens &tokens);

  std::string ifHead(llvm::StringRef condition) const;
  /// What follows the head of an `if` whose line has this indentation.
  std::string openingBrace(llvm::StringRef indent) const;
};

/// One level of indentation, as the blocks around a statement have it.
std::string indentStepAt(const frontend::Tokens &tokens, size_t token);

} // namespace indexlint::fix
