#pragma once

#include "checks/model/symbolic/ExprWalk.h"
#include "checks/model/symbolic/Launch.h"

#include <map>
#include <set>

namespace indexlint::analyses {

/// Cuts launches out of their host. What the host does not compute by plain arithmetic becomes a
/// size: a member, a call's result, what a loop left, a count in device memory that all threads
/// load. One value is one size, in all the launches that one cutter is given.
class Cutter {
public:
  Cutter() = default;
  Cutter(const Cutter &) = delete;
  Cutter &operator=(const Cutter &) = delete;

  /// It keeps only the host's tests of the values that it is made from.
  Launch cut(const Launch &launch);

private:
  std::optional<Expr> rewrite(Expr node);
  std::optional<Expr> ofKernel(Expr unknown);
  std::optional<Expr> asWhole(Expr real);
  std::optional<Expr> loadedCount(Expr load);
  Expr sizeFor(Expr original, llvm::StringRef name);

  const Launch *current = nullptr;
  /// The tests that pick its buffers, each of which becomes a flag.
  ExprSet choices;
  llvm::DenseMap<Expr, Expr> originals;
  /// The counts in device memory that the current launch loads, by buffer and offset.
  std::map<std::pair<BufferId, uint64_t>, Scalar> counts;
  /// The name of the innermost variable around the node that is being rewritten.
  llvm::StringRef holder;
  Rewriter rewriter{[this](Expr node) { return rewrite(node); }};
};

/// The numbers and flags among the arguments.
std::vector<Expr> scalarsGivenTo(const Launch &launch);

/// Whether the kernel is given each size that the extent is made from. One that only the host knows
/// may have been worked out from the others.
bool isKnownToKernel(const Launch &launch, Expr extent);

/// Whether a cut would show the rules anything that the launch itself hides.
bool isWorthCutting(const Launch &launch);

} // namespace indexlint::analyses
