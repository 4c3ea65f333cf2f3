#pragma once

#include "checks/link/CallGraph.h"
#include "checks/model/program/Program.h"

#include <string>
#include <tuple>
#include <vector>

namespace indexlint::link {

/// What it takes to join a program with others, without loading it.
struct Outline {
  std::string file;
  bool hasMain = false;
  /// Sorted link names of the functions that it exports, and of those that it needs from elsewhere.
  std::vector<std::string> defines;
  std::vector<std::string> uses;
  CallGraph calls;

  auto fields() { return std::tie(file, hasMain, defines, uses, calls); }
};

Outline outlineOf(const Program &program);

/// Each is parsed and evaluated whole, and a common launcher may have hundreds.
inline constexpr size_t kMostCallerFiles = 6;

} // namespace indexlint::link
