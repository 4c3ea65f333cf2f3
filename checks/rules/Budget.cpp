#include "checks/rules/Budget.h"

#include "checks/prover/Prover.h"

#include <array>

namespace indexlint {
namespace {

// A unit of work takes about a microsecond.
/// Each holds until a kernel has had another `kWorkPerShare`, and the last from then on.
constexpr std::array<Budget::Share, 4> kShares{{{60'000, kFullEffort, 60'000},
                                                {6'000, kFullEffort / 8, 20'000},
                                                {1'000, kFullEffort / 16, 20'000},
                                                {0, kFullEffort / 16, 6'000}}};
constexpr int64_t kWorkPerShare = 150'000;
constexpr int64_t kWastePerKernel = 40'000;
constexpr int64_t kWastePerTopic = 6'000;

} // namespace

Budget::Share Budget::shareOf(Payer payer) {
  const Account &account = accounts[payer];
  Share share = kShares[std::min<size_t>(account.work / kWorkPerShare, kShares.size() - 1)];
  if (account.wasted > kWastePerKernel)
    share.perQuestion = std::min(share.perQuestion, kShares[1].perQuestion);
  return share;
}

void Budget::noteWasted(Payer payer, const Topic &topic, int64_t work) {
  accounts[payer].wasted += work;
  if (topic.first.isValid())
    wastedByTopic[topic] += work;
}

bool Budget::isHopeless(const Topic &topic) const {
  const auto found = wastedByTopic.find(topic);
  return found != wastedByTopic.end() && found->second > kWastePerTopic;
}

} // namespace indexlint
