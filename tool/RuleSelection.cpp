#include "tool/RuleSelection.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Format.h"

#include <algorithm>

namespace indexlint {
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
                                                     llvm::ArrayRef<std::string> ignored) {
  std::vector<llvm::StringRef> wanted;
  bool keepsDefault = true;
  for (llvm::StringRef item : selected) {
    keepsDefault = item.consume_front("+") && keepsDefault;
    wanted.push_back(item);
  }
  if (keepsDefault)
    wanted.push_back(nameOf(RuleGroup::Default));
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
  if (names.empty())
    return llvm::createStringError("--select and --ignore leave no rule to run");
  return names;
}

bool isAboutSpeed(llvm::StringRef rule) {
  const RuleInfo *info = findRule(rule);
  return info != nullptr && info->group == RuleGroup::Speed;
}

llvm::Error unknownRule(llvm::ArrayRef<RuleInfo> table, llvm::StringRef name) {
  llvm::StringRef nearest;
  size_t shortest = name.size() / 3 + 1;
  for (const RuleInfo &rule : table)
    for (const llvm::StringRef known : {rule.name, nameOf(rule.group)})
      if (const size_t distance = name.edit_distance_insensitive(known);
          distance < shortest && known != name) {
        shortest = distance;
        nearest = known;
      }
  if (nearest.empty())
    return llvm::createStringError("unknown rule '" + name + "'; --list-rules names them");
  return llvm::createStringError("unknown rule '" + name + "'; did you mean '" + nearest + "'?");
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

} // namespace indexlint
