#include "checks/model/result/Finding.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <map>

namespace indexlint {
namespace {

bool mentionsLine(const Finding &finding, const Place &place) {
  const auto isOnLine = [&](const Place &other) {
    return other.line == place.line && other.file == place.file;
  };
  return isOnLine(finding.place) ||
         llvm::any_of(finding.related, [&](const Remark &note) { return isOnLine(note.place); });
}

/// Keeps the places that only `twin` names, so that no launch or access is lost in the merge.
void absorb(Finding &finding, const Finding &twin) {
  if (twin.severity == Severity::Note && finding.severity != Severity::Note)
    return;
  if (finding.observation.empty())
    finding.observation = twin.observation;
  if (!mentionsLine(finding, twin.place))
    finding.related.push_back({twin.place, "also: " + twin.message});
  if (!mentionsLine(finding, twin.replay.launch))
    finding.related.push_back({twin.replay.launch, "also when launched here"});
}

} // namespace

std::vector<Place> faultyPlacesOf(const Finding &finding) {
  std::vector<Place> places{finding.place};
  for (const Remark &remark : finding.further)
    places.push_back(remark.place);
  return places;
}

void mergeFindings(std::vector<Finding> &findings) {
  std::ranges::stable_sort(findings, std::greater{}, &Finding::severity);
  std::vector<Finding> merged;
  std::map<std::string, size_t> byCause;
  for (Finding &finding : findings) {
    // An instantiation that skips the first steps of a reduction has the same race further down.
    const auto wider = llvm::find_if(merged, [&](const Finding &other) {
      return other.rule == finding.rule && other.kernel == finding.kernel &&
             llvm::is_contained(faultyPlacesOf(other), finding.place);
    });
    const auto entry = byCause.try_emplace(finding.cause, wider - merged.begin()).first;
    if (entry->second == merged.size())
      merged.push_back(std::move(finding));
    else
      absorb(merged[entry->second], finding);
  }
  std::ranges::stable_sort(
      merged, {}, [](const Finding &finding) { return std::tie(finding.place, finding.rule); });
  findings = std::move(merged);
}

} // namespace indexlint
