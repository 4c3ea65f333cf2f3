#pragma once

#include "checks/analyses/inspection/Inspection.h"

#include <optional>

namespace indexlint::analyses {

/// An element that a thread just outside the launch would write, and no thread within it does.
struct Gap {
  prover::Witness witness;
  Doubts doubts;
  Int offset;
};

/// `coordinate` is a threadIdx or blockIdx; the missing thread has it one past its last value.
std::optional<Gap> findGap(Inspection &inspection, const Access &write, Expr coordinate);

/// The end of a blank buffer that the host then copies whole, where the kernel stops short of it.
std::optional<Gap> findUnwrittenEnd(Inspection &inspection, const Access &write);

/// Whether it is proved that no thread that meets `conditions` writes this byte of the buffer.
bool isNeverWritten(Inspection &inspection, BufferId buffer, Int offset,
                    llvm::ArrayRef<Expr> conditions, prover::Prover *chosen = nullptr);

bool isNeverWrittenBy(Inspection &inspection, llvm::ArrayRef<const Access *> writes, Int offset,
                      llvm::ArrayRef<Expr> conditions, prover::Prover *chosen = nullptr);

/// Where the last thread of the last block would go.
Expr lastOffset(const Launch &launch, const Access &access);
/// The path without the tests that only look at the data, which any thread may pass.
std::vector<Expr> apartFromData(llvm::ArrayRef<Expr> path);

/// Whether a test on the way to the access limits the coordinate.
bool isGuardedOn(const Access &access, Expr coordinate);

Finding &reportGap(Inspection &inspection, const Access &write, const Gap &gap,
                   std::string message);

} // namespace indexlint::analyses
