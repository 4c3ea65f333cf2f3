#pragma once

#include "checks/model/result/EditMark.h"
#include "checks/model/result/Finding.h"
#include "tool/fix/Sources.h"

#include <string>
#include <vector>

namespace indexlint::fix {

/// What an edit does, and to which bytes of the file as it was read.
struct Mark {
  EditMark::Kind kind = EditMark::Kind::Guard;
  /// Canonical.
  std::string path;
  size_t begin = 0;
  size_t end = 0;
};

struct Proposal {
  Patch patch;
  /// In the imperative, as "swap the grid and the block".
  std::string title;
  std::vector<Mark> marks;
};

/// The changes that a finding's remedies suggest, the likeliest first. The finding was made in the
/// text with `patch`, which the proposals leave out.
std::vector<Proposal> proposalsFor(const Finding &finding, const Patch &patch, Sources &sources);

} // namespace indexlint::fix
