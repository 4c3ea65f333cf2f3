#include "checks/analyses/inspection/Budget.h"

#include "checks/prover/Prover.h"

#include <array>

namespace indexlint::analyses {
namespace {

// A unit of work takes about a microsecond.
/// Each holds until a kernel has had another `kWorkPerShare`, and the last from then on.
constexpr std::array<Budget::Share, 4> kShares{{{60'000, prover::kFullEffort, 60'000},
                                                {6'000, prover::kFullEffort / 8, 20'000},
                                                {1'000, prover::kFullEffort / 16, 20'000},
                                                {0, prover::kFullEffort / 16, 6'000}}};
constexpr int64_t kWorkPerShare = 150'000;
constexpr int64_t kWorkPerKernel = 12'000'000;
constexpr int64_t kWastePerKernel = 40'000;
constexpr int64_t kWastePerTopic = 6'000;

} // namespace

Budget::Share Budget::shareOf(AccountKey accountKey) {
  const Account &account = accounts[accountKey];
  Share share = kShares[std::min<size_t>(account.work / kWorkPerShare, kShares.size() - 1)];
  if (account.wasted > kWastePerKernel)
    share.perQuestion = std::min(share.perQuestion, kShares[1].perQuestion);
  return share;
}

bool Budget::isSpent(AccountKey accountKey, int64_t uncharged) {
  return accounts[accountKey].work + uncharged > kWorkPerKernel;
}

void Budget::noteWasted(AccountKey accountKey, const Topic &topic, int64_t work) {
  accounts[accountKey].wasted += work;
  if (topic.first.isValid())
    wastedByTopic[topic] += work;
}

bool Budget::isHopeless(const Topic &topic) const {
  const auto found = wastedByTopic.find(topic);
  return found != wastedByTopic.end() && found->second > kWastePerTopic;
}

} // namespace indexlint::analyses
