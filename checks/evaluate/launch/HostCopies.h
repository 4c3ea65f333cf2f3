#pragma once

#include "checks/evaluate/memory/Recorder.h"

namespace indexlint::evaluate {

/// Writes down each end of a copy or a memset, as a launch of one thread that runs no code.
class HostCopies : MachinePart {
public:
  HostCopies(Machine &machine, Pointers &pointers, Recorder &recorder)
      : MachinePart(machine), pointers(pointers), recorder(recorder) {}

  /// `area` is the node's address and its bytes.
  void transfer(const Node &node, llvm::ArrayRef<Expr> area);
  /// One end, as it is on the current path.
  Launch describe(const Node &node, const Pointee &target, Expr bytes);
  std::vector<Launch> take() { return std::move(copies); }

private:
  void record(const Node &node, const Pointee &target, Expr bytes);

  Pointers &pointers;
  Recorder &recorder;
  std::vector<Launch> copies;
};

} // namespace indexlint::evaluate
