#pragma once

#include "checks/model/result/Finding.h"
#include "checks/model/symbolic/Launch.h"
#include "checks/prover/search/Witness.h"

#include <string>
#include <vector>

namespace indexlint::analyses {

/// What a run of the witness should show.
struct Expectation {
  Replay::Fault fault = Replay::Fault::None;
  std::vector<SourceRange> sites;
  /// The access that goes wrong in the witness.
  const Access *access = nullptr;
  /// Where, if not at the access's own offset.
  std::optional<Int> offset;
  /// Whether the buffer is taken to end there, whatever else is known of its size.
  bool isExtentInferred = false;
  /// One that the kernel must not touch at all.
  std::optional<BufferId> unreachable = std::nullopt;
};

Triple valuesOf(const Dim3 &extents, const prover::Witness &witness);

/// Those of a replay of the launch, in its order.
std::vector<BufferId> replayedBuffersOf(const Launch &launch);

/// Fixes every size and argument of the launch at its value in the witness.
Replay makeReplay(const Launch &launch, llvm::ArrayRef<std::string> files,
                  const prover::Witness &witness, const Expectation &expectation);

/// Whether another run of the same program may make the launch with another shape, other buffers or
/// other indices than those of the witness.
bool restsOnChosenSizes(const Launch &launch, const prover::Witness &witness);

/// What the accesses at these places do in the witness's first thread.
std::vector<WitnessedAccess> witnessedAccesses(const Launch &launch,
                                               llvm::ArrayRef<std::string> files,
                                               const prover::Witness &witness,
                                               llvm::ArrayRef<Place> places);

} // namespace indexlint::analyses
