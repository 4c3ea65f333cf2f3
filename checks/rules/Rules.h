#pragma once

#include "checks/rules/RuleTable.h"

namespace indexlint {

class Inspection;

struct Rule {
  RuleInfo info;
  void (*check)(Inspection &);
};

/// In the order in which they speak when they share a cause.
llvm::ArrayRef<Rule> ruleTable();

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
void checkUnboundedGrid(Inspection &inspection);
void checkNarrowIndex(Inspection &inspection);
void checkUncheckedPrecondition(Inspection &inspection);
void checkUncoalescedAccess(Inspection &inspection);
void checkBankConflict(Inspection &inspection);
void checkPartialWarp(Inspection &inspection);

} // namespace indexlint
