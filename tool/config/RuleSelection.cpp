#include "tool/config/RuleSelection.h"

#include "checks/support/text/NearestName.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Format.h"

#include <algorithm>

namespace indexlint::config {
namespace {

llvm::StringRef nameOf(RuleGroup group) {
  switch (group) {
  case RuleGroup::Default:
    return "default";
  case RuleGroup::Hardening:
    return "hardening";
  case RuleGroup::Speed:
    return "speed";
  }
  llvm_unreachable("a group has no name");
}

bool covers(llvm::StringRef item, const RuleInfo &rule) {
  return item == rule.name || item == nameOf(rule.group) || item == "all";
}

} // namespace

llvm::Expected<std::vector<std::string>> selectRules(llvm::ArrayRef<RuleInfo> table,
                                                     llvm::ArrayRef<std::string> selected,
                                                     llvm::ArrayRef<std::string> ignored,
                                                     llvm::ArrayRef<std::string> inherited) {
  std::vector<llvm::StringRef> wanted;
  bool keepsInherited = true;
  for (llvm::StringRef item : selected) {
    keepsInherited = item.consume_front("+") && keepsInherited;
    wanted.push_back(item);
  }
  if (keepsInherited)
    llvm::append_range(wanted, inherited);
  const std::vector<llvm::StringRef> unwanted(ignored.begin(), ignored.end());

  for (const llvm::StringRef item : llvm::concat<const llvm::StringRef>(wanted, unwanted))
    if (llvm::none_of(table, [&](const RuleInfo &rule) { return covers(item, rule); }))
      return unknownRule(table, item);

  std::vector<std::string> names;
  for (const RuleInfo &rule : table) {
    const auto coversRule = [&](llvm::StringRef item) { return covers(item, rule); };
    if (llvm::any_of(wanted, coversRule) && llvm::none_of(unwanted, coversRule))
      names.emplace_back(rule.name);
  }
  return names;
}

llvm::Error unknownRule(llvm::ArrayRef<RuleInfo> table, llvm::StringRef name) {
  std::vector<llvm::StringRef> known;
  for (const RuleInfo &rule : table)
    known.insert(known.end(), {rule.name, nameOf(rule.group)});
  if (const std::optional<llvm::StringRef> nearest = support::nearestName(name, known))
    return llvm::createStringError("unknown rule '" + name + "'; did you mean '" + *nearest + "'?");
  return llvm::createStringError("unknown rule '" + name + "'; --list-rules names them");
}

void writeRuleList(llvm::ArrayRef<RuleInfo> table, llvm::raw_ostream &out) {
  size_t nameWidth = 0;
  size_t groupWidth = 0;
  for (const RuleInfo &rule : table) {
    nameWidth = std::max(nameWidth, rule.name.size());
    groupWidth = std::max(groupWidth, nameOf(rule.group).size());
  }
  for (const RuleInfo &rule : table)
    out << llvm::left_justify(rule.name, nameWidth) << "  "
        << llvm::left_justify(nameOf(rule.group), groupWidth) << "  " << rule.summary << '\n';
}

} // namespace indexlint::config
