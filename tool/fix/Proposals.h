#pragma once

#include "checks/model/result/Finding.h"
#include "tool/fix/Sources.h"

#include <string>
#include <vector>

namespace indexlint::fix {

struct Proposal {
  Patch patch;
  /// In the imperative, as "swap the grid and the block".
  std::string title;
};

/// The changes that a finding's remedies suggest, the likeliest first. The finding was made in the
/// text with `patch`, which the proposals leave out.
std::vector<Proposal> proposalsFor(const Finding &finding, const Patch &patch, Sources &sources);

} // namespace indexlint::fix
