#include "checks/rules/Budget.h"

#include "checks/prover/Prover.h"

namespace indexlint {
namespace {

// A unit of work takes about a microsecond.
constexpr Budget::Share kFullShare{60'000, kFullEffort};
constexpr Budget::Share kHurriedShare{6'000, kFullEffort / 8};
constexpr Budget::Share kLastShare{1'000, kFullEffort / 16};
constexpr int64_t kWorkPerKernel = 150'000;
constexpr int64_t kWastePerKernel = 40'000;
constexpr int64_t kWastePerTopic = 6'000;

} // namespace

Budget::Share Budget::shareOf(Payer payer) {
  const Account &account = accounts[payer];
  if (account.work > 3 * kWorkPerKernel)
    return {0, kLastShare.perQuestion};
  if (account.work > 2 * kWorkPerKernel)
    return kLastShare;
  if (account.work > kWorkPerKernel)
    return kHurriedShare;
  return {kFullShare.perRule,
          account.wasted > kWastePerKernel ? kHurriedShare.perQuestion : kFullShare.perQuestion};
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
