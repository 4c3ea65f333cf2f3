#pragma once

#include "checks/support/bytes/StableHash.h"
#include "tool/gate/spots/CodeIndex.h"
#include "tool/gate/spots/Occurrence.h"
#include "tool/outcome/Report.h"

#include "llvm/ADT/ArrayRef.h"

#include <compare>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace indexlint::gate {

/// One bug in today's text: a faulty place, as one launch reaches it.
struct Spot {
  Place place;
  Place launch;
  std::string rule;
  std::string kernel;

  static Spot of(const Finding &finding, const Place &place) {
    return {place, finding.replay.launch, finding.rule, finding.kernel};
  }
  auto operator<=>(const Spot &) const = default;
};

/// What identifies a spot when its lines move or are reformatted. Several may share one.
struct Fingerprint {
  /// Both files are named from a root folder.
  std::string file;
  std::string kernel;
  std::string rule;
  std::string code;
  std::string launchFile;
  std::string launchCode;
  /// A doubt that turns into a certainty is a new bug.
  bool isNote = false;
  /// A hash of the two statements. It only settles which of several alike spots is the new one.
  std::string context;
  /// So is a warning that turns into an error. Older baselines do not say, and excuse both.
  bool isWarning = false;

  auto operator<=>(const Fingerprint &) const = default;
};

using Fingerprints = std::map<Spot, Fingerprint>;

Fingerprints takeFingerprints(llvm::ArrayRef<Occurrence> occurrences, CodeIndexes &tokens,
                              llvm::StringRef root);

std::vector<Fingerprint> entriesOf(const Fingerprints &fingerprints);

/// The spots that `known` accounts for, one for each of its entries. Code may have moved between
/// any of `changedFiles`. It leaves in `known` the entries that were not needed.
std::set<Spot> recognise(const Fingerprints &current, std::vector<Fingerprint> &known,
                         const std::set<std::string> &changedFiles = {});

/// Gives out `ReportedFinding::fingerprint`, which leaves the launches out. Findings that are alike
/// are told apart by their order.
class Labels {
public:
  void give(outcome::ReportedFinding &reported, CodeIndexes &tokens, llvm::StringRef root);

private:
  support::UniqueHashes hashes;
};

} // namespace indexlint::gate
