#pragma once

#include "checks/model/symbolic/Launch.h"
#include "checks/prover/algebra/NormalForm.h"

#include <vector>

namespace indexlint::analyses {

/// A product of sizes, and what it must be a multiple of.
struct AlignedStride {
  prover::Polynomial sizes;
  Int multiple = 1;
};

/// Whether the offset's form alone leaves nothing to ask.
bool isPlainlyAligned(prover::NormalForm &form, const Access &access);

/// The parts of the offset that a thread, block or round multiplies, which must keep it aligned.
std::vector<AlignedStride> alignedStridesOf(const prover::NormalForm &form,
                                            const prover::Polynomial &offset, Int alignment);

} // namespace indexlint::analyses
