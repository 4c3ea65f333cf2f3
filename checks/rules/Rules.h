#pragma once

#include "checks/analyses/inspection/Inspection.h"

namespace indexlint::rules {

// What every rule is written in.
using analyses::Inspection;
using analyses::text;
using prover::Witness;

void checkSwappedLaunch(Inspection &inspection);
void checkBlockTooLarge(Inspection &inspection);
void checkInvalidLaunch(Inspection &inspection);
void checkIndexOverflow(Inspection &inspection);
void checkMissingGuard(Inspection &inspection);
void checkWrongGuard(Inspection &inspection);
void checkOutOfBounds(Inspection &inspection);
void checkDimensionMismatch(Inspection &inspection);
void checkOverlappingWrites(Inspection &inspection);
void checkUncoveredElements(Inspection &inspection);
void checkDivergentBarrier(Inspection &inspection);
void checkSharedRace(Inspection &inspection);
void checkGlobalRace(Inspection &inspection);
void checkWarpMask(Inspection &inspection);
void checkInvalidPointer(Inspection &inspection);
void checkMisalignedAccess(Inspection &inspection);
void checkUninitializedRead(Inspection &inspection);
void checkCopyOverrun(Inspection &inspection);
void checkUnboundedGrid(Inspection &inspection);
void checkNarrowIndex(Inspection &inspection);
void checkUncheckedPrecondition(Inspection &inspection);
void checkUncoalescedAccess(Inspection &inspection);
void checkBankConflict(Inspection &inspection);
void checkPartialWarp(Inspection &inspection);

} // namespace indexlint::rules
