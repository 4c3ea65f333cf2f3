#pragma once

#include "checks/rules/RuleTable.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

#include <string>
#include <vector>

namespace indexlint::config {

/// The names of the rules to run, in the table's order. An item is a rule, a group or "all". Those
/// in `selected` replace the ones in `inherited`, unless every one starts with '+'.
llvm::Expected<std::vector<std::string>>
selectRules(llvm::ArrayRef<RuleInfo> table, llvm::ArrayRef<std::string> selected,
            llvm::ArrayRef<std::string> ignored,
            llvm::ArrayRef<std::string> inherited = {"default"});

/// Offers the nearest name in the table, if one is near.
llvm::Error unknownRule(llvm::ArrayRef<RuleInfo> table, llvm::StringRef name);

void writeRuleList(llvm::ArrayRef<RuleInfo> table, llvm::raw_ostream &out);

} // namespace indexlint::config
