#pragma once

#include "checks/model/result/Finding.h"

namespace indexlint::contracts {

/// One faulty place of a finding that the base revision does not seem to have.
struct Suspect {
  Finding finding;
  Place place;

  auto fields() { return std::tie(finding, place); }
};

/// Where the base revision shows the fault of a suspect, at the same witness.
struct Recurrence {
  uint32_t suspect = 0;
  Finding finding;
  Place place;

  auto fields() { return std::tie(suspect, finding, place); }
};

} // namespace indexlint::contracts
