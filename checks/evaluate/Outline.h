#pragma once

#include "checks/model/Program.h"

#include <string>
#include <tuple>
#include <vector>

namespace indexlint {

/// What it takes to join a program with others, without loading it.
struct Outline {
  std::string file;
  bool hasMain = false;
  /// Sorted link names of the functions that it exports, and of those that it needs from elsewhere.
  std::vector<std::string> defines;
  std::vector<std::string> uses;

  auto fields() { return std::tie(file, hasMain, defines, uses); }
};

Outline outlineOf(const Program &program);

/// Only then can a caller in another file tell more of a launcher than "a parameter".
bool takesSizes(const Function &function);

/// Each is parsed and evaluated whole, and a common launcher may have hundreds.
inline constexpr size_t kMostCallerFiles = 6;

} // namespace indexlint
