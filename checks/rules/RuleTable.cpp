#include "checks/rules/RuleTable.h"

#include "checks/rules/Rules.h"

#include "llvm/ADT/STLExtras.h"

#include <array>
#include <utility>
#include <vector>

namespace indexlint::rules {
namespace {

llvm::StringRef pageOf(llvm::StringRef name) {
  static constexpr std::initializer_list<std::pair<llvm::StringRef, llvm::StringRef>> kPages{
#include "RulePages.inc"
  };
  return llvm::find_if(kPages, [&](const auto &page) { return page.first == name; })->second;
}

Rule rule(llvm::StringRef name, void (*check)(Inspection &), llvm::StringRef summary,
          Coverage coverage = {}, RuleGroup group = RuleGroup::Default) {
  return {{name, group, summary, pageOf(name)}, check, std::move(coverage)};
}

} // namespace

llvm::ArrayRef<Rule> ruleTable() {
  using enum LaunchKind;
  static const Coverage shape{.kinds = {Written, Cut, Instance}, .isAlwaysChecked = true};
  static const Coverage bounds{.kinds = {Written, Cut, Library, Prepared, Instance, Assumed},
                               .isAlwaysChecked = true};
  static const Coverage copies{.kinds = {Copy}, .isAlwaysChecked = true};
  static const Coverage alone{.kinds = {Written, Cut}};
  static const Coverage pointers{.kinds = {Written, Library}};
  static const Coverage elements{.kinds = {Written, Cut, Library}};
  static const Coverage blocks{.kinds = {Written, Cut, Assumed}, .comparesThreads = true};
  static const Coverage writes{.kinds = {Written, Cut, Library, Assumed}, .comparesThreads = true};
  static const Coverage contracts{.isAlwaysChecked = true};
  static const std::array rules{
      rule("swapped-launch", checkSwappedLaunch, "the block stands in the grid's place", shape),
      rule("block-too-large", checkBlockTooLarge, "a block has more threads than is allowed",
           shape),
      rule("invalid-launch", checkInvalidLaunch,
           "the grid, the shared memory or the cluster breaks a limit", shape),
      rule("index-overflow", checkIndexOverflow,
           "32-bit index arithmetic wraps at a size that the source allows", alone),
      rule("invalid-pointer", checkInvalidPointer,
           "a kernel uses freed, null or pageable host memory", pointers),
      rule("missing-guard", checkMissingGuard,
           "the grid overshoots the data and nothing bounds the index", bounds),
      rule("wrong-guard", checkWrongGuard, "a guard lets an access out of bounds through", bounds),
      rule("out-of-bounds", checkOutOfBounds,
           "any other overrun of global, shared, constant or local memory", bounds),
      rule("misaligned-access", checkMisalignedAccess,
           "a vector or wide access is at no multiple of its alignment", alone),
      rule("copy-overrun", checkCopyOverrun, "a copy or a memset passes the end of a buffer",
           copies),
      rule("dimension-mismatch", checkDimensionMismatch,
           "the index formula and the launch do not use the same axes", alone),
      rule("overlapping-writes", checkOverlappingWrites,
           "two threads write one element with nothing ordering them", writes),
      rule("uncovered-elements", checkUncoveredElements,
           "the guard promises a range that the grid never reaches", alone),
      rule("divergent-barrier", checkDivergentBarrier,
           "the threads of a block do not all meet at a barrier that they rely on", blocks),
      rule("shared-race", checkSharedRace,
           "shared memory is written and read with no barrier between", blocks),
      rule("global-race", checkGlobalRace,
           "global memory is written and read with nothing ordering the two threads", elements),
      // Only a run of the host follows streams, so checks/execute reports it.
      rule("stream-race", nullptr,
           "work on two streams, or the host, touches an element with no wait between"),
      rule("warp-mask", checkWarpMask, "the lanes at a warp call are not those that its mask names",
           alone),
      rule("uninitialized-read", checkUninitializedRead,
           "shared memory or a fresh allocation is read where nothing wrote"),
      // It takes two revisions, so checks/contracts reports it.
      rule("narrowed-contract", nullptr, "a change breaks a call that the launcher handled before"),
      rule("unbounded-grid", checkUnboundedGrid, "nothing bounds a size on grid.y or grid.z", {},
           RuleGroup::Hardening),
      rule("narrow-index", checkNarrowIndex, "a 64-bit index is computed in 32 bits", {},
           RuleGroup::Hardening),
      rule("unchecked-precondition", checkUncheckedPrecondition,
           "a launcher is right only for some values of a parameter and does not say so", contracts,
           RuleGroup::Hardening),
      rule("uncoalesced-access", checkUncoalescedAccess,
           "the threads of a warp touch global memory far apart", {}, RuleGroup::Speed),
      rule("bank-conflict", checkBankConflict,
           "the threads of a warp wait for one bank of shared memory", {}, RuleGroup::Speed),
      rule("partial-warp", checkPartialWarp, "a block's size leaves part of a warp idle", {},
           RuleGroup::Speed),
  };
  return rules;
}

llvm::ArrayRef<RuleInfo> allRules() {
  static const std::vector<RuleInfo> infos = [] {
    std::vector<RuleInfo> all;
    for (const Rule &each : ruleTable())
      all.push_back(each.info);
    return all;
  }();
  return infos;
}

const RuleInfo *findRule(llvm::StringRef name) {
  const RuleInfo *found =
      llvm::find_if(allRules(), [&](const RuleInfo &info) { return info.name == name; });
  return found != allRules().end() ? found : nullptr;
}

bool isAboutSpeed(llvm::StringRef rule) {
  const RuleInfo *info = findRule(rule);
  return info != nullptr && info->group == RuleGroup::Speed;
}

} // namespace indexlint::rules
