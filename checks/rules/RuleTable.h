#pragma once

#include "checks/model/result/RuleInfo.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace indexlint::analyses {
class Inspection;
} // namespace indexlint::analyses

namespace indexlint::rules {

struct Rule {
  RuleInfo info;
  void (*check)(analyses::Inspection &);
};

/// In the order in which they speak when they share a cause.
llvm::ArrayRef<Rule> ruleTable();

llvm::ArrayRef<RuleInfo> allRules();
const RuleInfo *findRule(llvm::StringRef name);

/// Such a rule's findings are notes that need no --pedantic, never fail a run and have no fault to
/// replay.
bool isAboutSpeed(llvm::StringRef rule);

} // namespace indexlint::rules
