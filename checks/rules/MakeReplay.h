#pragma once

#include "checks/model/Launch.h"
#include "checks/model/Replay.h"
#include "checks/prover/Witness.h"

#include <string>
#include <vector>

namespace indexlint {

/// What a run of the witness should show.
struct Expectation {
  Replay::Fault fault = Replay::Fault::None;
  std::vector<SourceRange> sites;
  /// The access that goes wrong in the witness.
  const Access *access = nullptr;
  /// Where, if not at the access's own offset.
  std::optional<Int> offset;
};

Triple valuesOf(const Dim3 &extents, const Witness &witness);

/// Fixes every size and argument of the launch at its value in the witness.
Replay makeReplay(const Launch &launch, llvm::ArrayRef<std::string> files, const Witness &witness,
                  const Expectation &expectation);

} // namespace indexlint
