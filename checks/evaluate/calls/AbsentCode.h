#pragma once

#include "checks/evaluate/memory/Recorder.h"

#include <map>

namespace indexlint::evaluate {

/// What code does that a missing header would have declared. One spelling with the same operands
/// is one value, which a witness may rest on but no proof.
class AbsentCode : MachinePart {
public:
  AbsentCode(Machine &machine, Pointers &pointers, Recorder &recorder)
      : MachinePart(machine), pointers(pointers), recorder(recorder) {}

  Expr value(const Node &node);
  void mention(Expr address, Expr bytes);
  void believe(Expr condition);

private:
  Expr make(Expr number, Expr pointer);

  Pointers &pointers;
  Recorder &recorder;
  std::map<std::vector<uint64_t>, Expr> known;
};

} // namespace indexlint::evaluate
