#include "tool/gate/spots/Fingerprint.h"

#include "checks/support/bytes/StableHash.h"
#include "checks/support/files/RootPaths.h"
#include "checks/support/text/JsonText.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::gate {
namespace {

Fingerprint fingerprintOf(const Spot &spot, CodeIndexes &tokens, llvm::StringRef root) {
  const CodeIndex &atPlace = tokens[spot.place.file];
  const CodeIndex &atLaunch = tokens[spot.launch.file];
  return {.file = support::validUtf8(support::pathFrom(root, spot.place.file)),
          .kernel = support::validUtf8(spot.kernel),
          .rule = spot.rule,
          .code = support::validUtf8(atPlace.codeAt(spot.place)),
          .launchFile = support::validUtf8(support::pathFrom(root, spot.launch.file)),
          .launchCode = support::validUtf8(atLaunch.codeAt(spot.launch)),
          .isNote = true,
          .context =
              support::stableHashOf({support::stableHashOf(atPlace.statementAt(spot.place)),
                                     support::stableHashOf(atLaunch.statementAt(spot.launch))})};
}

} // namespace

Fingerprints takeFingerprints(llvm::ArrayRef<Occurrence> occurrences, CodeIndexes &tokens,
                              llvm::StringRef root) {
  Fingerprints fingerprints;
  for (const Occurrence &occurrence : occurrences)
    for (const Place &place : faultyPlacesOf(occurrence.finding)) {
      const auto [entry, isNew] = fingerprints.try_emplace(Spot::of(occurrence.finding, place));
      if (isNew)
        entry->second = fingerprintOf(entry->first, tokens, root);
      Fingerprint &fingerprint = entry->second;
      const Severity severity = occurrence.finding.severity;
      if (severity == Severity::Error || (severity == Severity::Warning && fingerprint.isNote)) {
        fingerprint.isNote = false;
        fingerprint.isWarning = severity == Severity::Warning;
      }
    }
  return fingerprints;
}

std::vector<Fingerprint> entriesOf(const Fingerprints &fingerprints) {
  const auto entries = llvm::make_second_range(fingerprints);
  return {entries.begin(), entries.end()};
}

std::set<Spot> recognise(const Fingerprints &current, std::vector<Fingerprint> &known,
                         const std::set<std::string> &changedFiles) {
  std::set<Spot> recognised;
  // The closest matches first, so that what is left over is what is new.
  for (const bool allowsMoves : {false, true})
    for (const bool allowsEdits : {false, true}) {
      const auto blurred = [&](Fingerprint fingerprint) {
        fingerprint.isWarning = false;
        if (allowsEdits)
          fingerprint.context.clear();
        for (std::string *file : {&fingerprint.file, &fingerprint.launchFile})
          if (allowsMoves && changedFiles.contains(*file))
            file->clear();
        return fingerprint;
      };
      std::multimap<Fingerprint, Fingerprint> unused;
      for (const Fingerprint &entry : known)
        unused.emplace(blurred(entry), entry);
      for (const auto &[spot, fingerprint] : current) {
        const auto [first, last] = unused.equal_range(blurred(fingerprint));
        auto match = std::find_if(first, last, [&](const auto &entry) {
          return entry.second.isWarning == fingerprint.isWarning;
        });
        if (match == last && fingerprint.isWarning)
          match = first;
        if (match != last && recognised.insert(spot).second)
          unused.erase(match);
      }
      known.clear();
      llvm::append_range(known, llvm::make_second_range(unused));
    }
  return recognised;
}

void Labels::give(outcome::ReportedFinding &reported, CodeIndexes &tokens, llvm::StringRef root) {
  const Finding &finding = reported.finding;
  if (reported.fingerprint.empty())
    reported.fingerprint =
        hashes.next({finding.rule, support::pathFrom(root, finding.place.file), finding.kernel,
                     tokens[finding.place.file].codeAt(finding.place)});
}

} // namespace indexlint::gate
