#pragma once

#include "tests/tool/ScratchFolder.h"

#include <gmock/gmock.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace indexlint {

using Arguments = std::vector<std::string>;

struct Output {
  int status = 0;
  std::string out;
  std::string err;

  // These read `out` as the JSON report, and throw if it is not one.
  /// Each as "FILE:LINE RULE", followed by the verdict if it has one.
  std::vector<std::string> findings() const;
  int64_t summary(const char *key) const;
};

Output runProgram(const std::string &program, const Arguments &arguments);

/// Runs the program with both streams on a terminal, all of which is in `out`, and with no
/// environment but `variables`.
Output runToolOnTerminal(const Arguments &arguments, const Arguments &variables);

std::optional<std::string> findNvcc();

/// A program whose 1024 threads each write an element of 1000, on line 4, behind `guard`.
std::string fillProgram(const std::string &guard = "");

class EndToEnd : public testing::Test {
protected:
  EndToEnd();

  /// With the built-in headers, which every machine has.
  static Output lint(Arguments arguments);
  static Output lintToJson(Arguments arguments);

  ScratchFolder scratch;
};

} // namespace indexlint
