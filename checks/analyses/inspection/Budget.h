#pragma once

#include "checks/model/program/SourceRange.h"
#include "checks/model/result/RuleInfo.h"
#include "checks/model/symbolic/BoundsVerdict.h"

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <map>
#include <tuple>

namespace indexlint::analyses {

/// Shares out the prover's work over one file, in which a kernel may come up hundreds of times:
/// once for each instantiation and caller. It counts work, not time, so that results repeat.
class Budget {
public:
  /// What a question is about, whichever instantiation it is asked of.
  struct Topic {
    llvm::StringRef rule;
    SourceRange first;
    SourceRange second;

    bool operator<(const Topic &other) const {
      return std::tie(first, second, rule) < std::tie(other.first, other.second, other.rule);
    }
  };

  /// A kernel, with all its instantiations. Turning a group of rules on costs the others nothing.
  using AccountKey = std::pair<SourceRange, RuleGroup>;

  struct Share {
    int64_t perRule;
    int64_t perQuestion;
    /// Every access is counted by its bounds question, so those go on however often a kernel
    /// recurs.
    int64_t forBounds;
  };

  /// What may be spent on the current launch of this kernel.
  Share shareOf(AccountKey accountKey);
  /// Whether not even a short proof is to be tried any more.
  bool isSpent(AccountKey accountKey, int64_t uncharged);
  void charge(AccountKey accountKey, int64_t work) { accounts[accountKey].work += work; }
  /// For the part of that work which ended with no answer.
  void noteWasted(AccountKey accountKey, const Topic &topic, int64_t work);
  bool isHopeless(const Topic &topic) const;

  /// By launch and access, the first cause for which it was left undecided.
  std::map<std::pair<SourceRange, SourceRange>, BoundsVerdict> undecided;

private:
  struct Account {
    int64_t work = 0;
    int64_t wasted = 0;
  };

  std::map<AccountKey, Account> accounts;
  std::map<Topic, int64_t> wastedByTopic;
};

} // namespace indexlint::analyses
