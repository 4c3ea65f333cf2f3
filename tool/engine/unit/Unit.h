#pragma once

#include "tool/engine/unit/Analysis.h"
#include "tool/engine/unit/LoweredFile.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace indexlint::engine {

/// Why a file is parsed.
enum class Role : uint8_t {
  Input,
  Includer, ///< It includes one of the inputs, and only findings that rest on those are reported.
  Definer,  ///< It is not itself checked, but may be joined to files that are.
  /// It runs device code of an input, or launches for one. Only findings that involve an input are
  /// reported.
  Launcher,
};

/// One file given to the compiler, and what has become of it so far.
struct Unit {
  std::string file;
  Role role = Role::Input;
  /// Set for a file's further units, one for each architecture of a list after the first.
  std::optional<frontend::Architecture> architecture;
  /// Every file name in it is that of `Inputs::nameOf`.
  LoweredFile lowered;
  /// The positions of the other units that its analysis sees.
  std::vector<size_t> joined;
  /// The inputs on which more files bear than were looked at. The run's first unit has them all.
  std::vector<Remark> limitsReached;
  UnitReport report;
  /// Why it could not be parsed at all, or why its analysis ended.
  std::optional<std::string> failure;
  /// Whether that lies with the configuration or the flags, and not with its text.
  bool isMisconfigured = false;

  bool isChecked() const { return role != Role::Definer; }
  bool isComplete() const { return !failure && lowered.outcome.isComplete(); }
  bool needsAnalysis() const { return isChecked() && !failure && lowered.hasKernelsOrLaunches; }
};

} // namespace indexlint::engine
