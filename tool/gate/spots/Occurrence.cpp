#include "tool/gate/spots/Occurrence.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::gate {
namespace {

void moveToNextPlace(Finding &finding) {
  Remark next = std::move(finding.further.front());
  finding.further.erase(finding.further.begin());
  llvm::erase_if(finding.related, [&](const Remark &note) { return note.place == next.place; });
  finding.related.insert(finding.related.begin(),
                         {finding.place, "accepted, but of the same cause: " + finding.message});
  finding.place = std::move(next.place);
  finding.message = std::move(next.message);
}

} // namespace

void dropAccepted(std::vector<Occurrence> &occurrences,
                  llvm::function_ref<bool(const Finding &, const Place &)> isAccepted) {
  std::vector<Occurrence> kept;
  for (Occurrence &occurrence : occurrences) {
    Finding &finding = occurrence.finding;
    std::vector<Place> accepted = faultyPlacesOf(finding);
    llvm::erase_if(accepted, [&](const Place &place) { return !isAccepted(finding, place); });
    llvm::erase_if(finding.further, [&](const Remark &remark) {
      return llvm::is_contained(accepted, remark.place);
    });
    if (llvm::is_contained(accepted, finding.place)) {
      if (finding.further.empty())
        continue;
      moveToNextPlace(finding);
    }
    kept.push_back(std::move(occurrence));
  }
  occurrences = std::move(kept);
}

} // namespace indexlint::gate
