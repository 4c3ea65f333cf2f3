#pragma once

#include "checks/model/result/RuleInfo.h"
#include "checks/model/symbolic/Launch.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace indexlint::analyses {
class Inspection;
} // namespace indexlint::analyses

namespace indexlint::rules {

/// The launches that a rule is asked about.
struct Coverage {
  std::vector<LaunchKind> kinds = {LaunchKind::Written};
  bool comparesThreads = false;
  /// Whether it goes on however often a kernel recurs.
  bool isAlwaysChecked = false;
};

struct Rule {
  RuleInfo info;
  void (*check)(analyses::Inspection &);
  Coverage coverage;
};

/// In the order in which they speak when they share a cause.
llvm::ArrayRef<Rule> ruleTable();

llvm::ArrayRef<RuleInfo> allRules();
const RuleInfo *findRule(llvm::StringRef name);

/// Such a rule's findings are notes that need no --pedantic, never fail a run and have no fault to
/// replay.
bool isAboutSpeed(llvm::StringRef rule);

} // namespace indexlint::rules
