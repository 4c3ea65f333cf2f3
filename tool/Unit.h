#pragma once

#include "checks/evaluate/Outline.h"
#include "checks/frontend/Parse.h"
#include "tool/Analysis.h"

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>

namespace indexlint {

/// Why a file is parsed.
enum class Role : uint8_t {
  Input,
  Includer, ///< It includes one of the inputs, and only findings in inputs are reported.
  Definer,  ///< It defines a function that another file uses, and is not itself checked.
};

/// What parsing and lowering make of a file. Every file name in it is that of `Inputs::nameOf`.
struct LoweredFile {
  ParseOutcome outcome;
  Outline outline;
  /// Serialized, since only the workers that need it should pay for reading it.
  std::string program;
  bool hasKernelsOrLaunches = false;
  bool hasWholeFunction = false;

  auto fields() {
    return std::tie(outcome, outline, program, hasKernelsOrLaunches, hasWholeFunction);
  }
};

/// One file given to the compiler, and what has become of it so far.
struct Unit {
  std::string file;
  Role role = Role::Input;
  LoweredFile lowered;
  UnitReport report;
  /// Why it could not be parsed at all, or why its analysis ended.
  std::optional<std::string> failure;

  bool isChecked() const { return role != Role::Definer; }
  bool isComplete() const { return !failure && lowered.outcome.isComplete(); }
  bool needsAnalysis() const { return isChecked() && !failure && lowered.hasKernelsOrLaunches; }
};

} // namespace indexlint
