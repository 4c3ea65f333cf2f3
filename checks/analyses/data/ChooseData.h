#pragma once

#include "checks/analyses/inspection/Inspection.h"

namespace indexlint::analyses {

/// What must hold for one of a witness's threads.
struct Demand {
  std::vector<Expr> conditions;
  bool isOtherThread = false;
};

/// Looks for data under which the witness's threads meet the demands, by computing them on small
/// values and on `hints`. A cell has one value whoever reads it. Adds the data to the witness.
bool chooseData(Inspection &inspection, prover::Witness &witness, llvm::ArrayRef<Demand> demands,
                llvm::ArrayRef<Int> hints = {});

} // namespace indexlint::analyses
