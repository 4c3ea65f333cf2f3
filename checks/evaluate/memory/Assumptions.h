#pragma once

#include "checks/evaluate/memory/Transfers.h"

namespace indexlint::evaluate {

/// Keeps what the configuration states about parameters and objects that come from out of sight.
class Assumptions : MachinePart {
public:
  Assumptions(Machine &machine, Transfers &transfers)
      : MachinePart(machine), transfers(transfers) {}

  void assume(const Node &node);
  /// Adds the facts to a launch that the host has reached.
  void addFacts(Launch &launch) const;
  /// The sizes that are stated for buffers on the host's current path.
  std::map<ObjectId, Expr> extents() const;

private:
  struct Extent {
    ObjectId buffer;
    Expr bytes;
    /// The conditions under which it was stated.
    std::vector<Expr> path;
    /// The call for whose duration it holds, by `Frame::firstValue`; absent for a type's fact.
    std::optional<std::pair<const Function *, uint32_t>> call;
  };

  bool comesFromOutOfSight(llvm::ArrayRef<Expr> parts) const;
  bool isInForce(const Extent &extent) const;

  void assumeCondition(const Node &node);
  void assumeExtent(const Node &node);
  void assumeOfObject(const Node &node);

  Transfers &transfers;
  /// Those about objects, which hold on every path.
  std::vector<StatedFact> lasting;
  /// Of those about parameters, which stand in the path.
  llvm::DenseMap<Expr, llvm::StringRef> origins;
  std::vector<Extent> stated;
  std::set<std::tuple<const Contents *, Int, std::string>> visited;
  bool isWithinObject = false;
};

} // namespace indexlint::evaluate
