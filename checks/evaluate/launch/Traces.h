#pragma once

#include "checks/evaluate/launch/LaunchKey.h"
#include "checks/evaluate/memory/Recorder.h"

namespace indexlint::evaluate {

/// Evaluates a kernel once for all the ways and instantiations that give the same code the same
/// values, as the branches of a dispatch on types do.
class Traces : MachinePart {
public:
  Traces(Machine &machine, Recorder &recorder) : MachinePart(machine), recorder(recorder) {}

  /// Gives the launch the trace of an earlier one, if that is what evaluating it would.
  bool recall(link::Routine kernel, const LaunchKey &key, Launch &launch);
  void keep(link::Routine kernel, const LaunchKey &key, const Launch &launch);

private:
  struct Kept {
    LaunchKey key;
    Launch launch;
    /// The unknowns in its trace, once they are needed.
    std::optional<ExprSet> used;
  };

  size_t hashOf(link::Routine kernel, const LaunchKey &key, const Launch &launch);
  bool hasSameBuffers(const Launch &earlier, const Launch &launch);

  Recorder &recorder;
  std::map<size_t, Kept> kept;
};

} // namespace indexlint::evaluate
