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

} // namespace indexlint
