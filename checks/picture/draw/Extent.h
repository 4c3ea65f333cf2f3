#pragma once

#include "checks/prover/search/Solver.h"
#include "checks/prover/search/Witness.h"
#include "checks/sweep/ThreadBox.h"

#include <optional>
#include <string>

// A buffer's name, size and form, as its accesses tell them.

namespace indexlint::picture {

/// The name under which the findings number the buffer's elements.
std::string indexedName(const Launch &launch, const Access &access);

/// The bytes up to the end of the furthest access that these threads make, if that is certain.
std::optional<Int> bytesTouched(const Launch &launch, const prover::Witness &sizes,
                                const sweep::ThreadBox &threads, const Access &access);

/// The bytes that the access would need if the grid were not rounded up. Nothing if its index
/// follows no rounded axis.
std::optional<Int> bytesBeforeRounding(const Launch &launch, prover::Solver &solver,
                                       const prover::Witness &sizes,
                                       const sweep::LaunchShape &shape, const Access &access);

/// The bytes that the access's guards would let a large enough grid reach.
std::optional<Int> bytesAdmitted(const Launch &launch, const prover::Witness &sizes,
                                 const sweep::LaunchShape &shape, const Access &access);

/// The elements in a row, if the index or the launch treats the buffer as a plane; else zero.
int64_t rowLengthOf(const Launch &launch, const prover::Witness &sizes,
                    const sweep::LaunchShape &shape, const Access &access, int64_t unit,
                    int64_t size);

} // namespace indexlint::picture
