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
  /// The functions on the way to its launches that files beyond the limit on joining seem to use.
  /// Set for the file that is being analysed.
  std::vector<std::string> usedByUnjoinedFiles;

  auto fields() { return std::tie(file, hasMain, defines, uses, calls, usedByUnjoinedFiles); }
};

Outline outlineOf(const Program &program);

} // namespace indexlint::link
