#include "checks/rules/Budget.h"

namespace indexlint {
namespace {

constexpr int64_t kWorkPerKernel = 600'000;
constexpr int64_t kWorkPerRule = 200'000;
constexpr int64_t kHurriedWorkPerRule = 4'000;
constexpr int64_t kWastePerTopic = 30'000;

template <typename Key> int64_t countOf(const std::map<Key, int64_t> &counts, const Key &key) {
  const auto found = counts.find(key);
  return found != counts.end() ? found->second : 0;
}

} // namespace

int64_t Budget::shareOf(SourceRange kernel) const {
  return countOf(workByKernel, kernel) > kWorkPerKernel ? kHurriedWorkPerRule : kWorkPerRule;
}

bool Budget::isHopeless(const Topic &topic) const {
  return countOf(wastedByTopic, topic) > kWastePerTopic;
}

} // namespace indexlint
