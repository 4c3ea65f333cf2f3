#pragma once

#include "checks/analyses/inspection/Inspection.h"

namespace indexlint::analyses {

/// Tells which of a launch's values are data that a witness may choose.
class DataInputs {
public:
  explicit DataInputs(const Launch &launch) : launch(launch) {}

  /// Whether it is opaque only through loads of inputs, and what is computed from those.
  bool isData(Expr value) { return restsOn(value, false); }
  /// The same, but what atomics return counts too.
  bool isDataOrTicket(Expr value) { return restsOn(value, true); }

private:
  bool restsOn(Expr value, bool admitsTickets);
  bool holdsInput(BufferId buffer);

  const Launch &launch;
  std::map<BufferId, bool> inputs;
};

bool isLoad(Expr value);

} // namespace indexlint::analyses
