#include "checks/contracts/FixedSizes.h"

#include "checks/model/symbolic/ExprPool.h"
#include "checks/model/symbolic/RewriteLaunch.h"
#include "checks/rules/CheckLaunch.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::contracts {
namespace {

constexpr int64_t kWorkPerAccess = 5'000;

class SizeFixer {
public:
  explicit SizeFixer(const prover::Witness &sizes) : sizes(sizes) {}

  Launch fixed(Launch launch) {
    launch.siblings = {};
    launch.facts = rewriter(launch.facts);
    // How far the callers' buffers are reached is the footprints' concern.
    for (Buffer &buffer : llvm::make_second_range(launch.buffers))
      if (buffer.isGiven)
        buffer.bytes.reset();
    for (Access &access : launch.accesses)
      llvm::erase_if(access.subobjects,
                     [](const Subobject &each) { return each.kind == SubobjectKind::Axis; });
    rewriteLaunch(launch, rewriter);
    return launch;
  }

private:
  std::optional<Expr> rewrite(Expr node) {
    ExprPool &pool = node.pool();
    if (!node.influences().hasAny(Traits::sizes()))
      return node;
    if (!node.is(ExprKind::Symbol))
      return std::nullopt;
    if (const auto known = sizes.values.find(node);
        known != sizes.values.end() && node.has(Traits::sizes()))
      return pool.constant(known->second, node.type());
    return node.operands().empty()
               ? node
               : pool.symbol(node.symbol(), node.type(), rewriter.operandsOf(node), node.place());
  }

  const prover::Witness &sizes;
  Rewriter rewriter{[this](Expr node) { return rewrite(node); }};
};

} // namespace

std::vector<Finding> faultsAt(const Launch &launch, const prover::Witness &sizes,
                              llvm::ArrayRef<std::string> files, int64_t &workLeft) {
  workLeft -= kWorkPerAccess * static_cast<int64_t>(launch.accesses.size());
  const std::vector<std::string> names{
      "out-of-bounds",     "overlapping-writes", "shared-race",       "global-race",
      "divergent-barrier", "misaligned-access",  "uninitialized-read"};
  const Launch fixed = SizeFixer(sizes).fixed(launch);
  return rules::LaunchChecker({.rules = names, .witnessesAccesses = true})
      .check(fixed, files)
      .findings;
}

} // namespace indexlint::contracts
