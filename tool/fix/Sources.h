#pragma once

#include "checks/frontend/text/Tokens.h"
#include "checks/model/result/Finding.h"
#include "tool/fix/edits/Replacement.h"
#include "tool/fix/syntax/Operations.h"
#include "tool/outcome/Report.h"

#include <map>
#include <memory>
#include <optional>
#include <string>

namespace indexlint::fix {

/// Decoded texts to analyse instead of the files on disk, by canonical path.
using FixedTexts = std::map<std::string, std::string>;

/// Replacements in the files as they were read, by canonical path.
using Patch = std::map<std::string, Replacements>;

std::optional<Patch> combined(Patch first, const Patch &second);

struct SourceFile {
  /// Canonical.
  std::string path;
  /// As the first place in it was spelled.
  std::string name;
  std::string bytes;
  std::string text;
  frontend::Tokens tokens{text};
};

/// The files that fixes look at, each read once. Every change is expressed in what was read, also
/// one that answers a finding in an already changed text.
class Sources {
public:
  explicit Sources(const outcome::Report &report) : overlays(report.texts), hosts(report.hosts) {}

  /// Null if the file cannot be read.
  const SourceFile *open(const std::string &name);

  FixedTexts textsWith(const Patch &patch);

  /// Where a place in the patched text was before.
  Place placeBefore(const Place &place, const Patch &patch);
  /// Where bytes of the file as it was read begin and end in the patched text.
  std::pair<Place, Place> placesAfter(const std::string &path, size_t begin, size_t end,
                                      const Patch &patch);
  std::optional<Anchor> anchorOf(const Place &place, const Patch &patch);

  /// With the changes to embedded files made in their hosts. Nothing unless those then give exactly
  /// the changed files.
  std::optional<Patch> asSaved(const Patch &patch);
  std::vector<outcome::Edit> editsOf(const Patch &patch);

private:
  frontend::Overlays overlays;
  std::shared_ptr<const embedded::Hosts> hosts;
  std::map<std::string, std::unique_ptr<const SourceFile>> files;
};

} // namespace indexlint::fix
