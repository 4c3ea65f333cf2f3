#include "checks/contracts/FixedSizes.h"

#include "checks/model/symbolic/ExprPool.h"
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
    fix(launch.grid.axes, launch.block.axes, launch.facts, launch.dynamicSharedBytes,
        launch.optedInSharedBytes);
    for (Argument &argument : launch.arguments)
      fix(argument.contents);
    for (Buffer &buffer : llvm::make_second_range(launch.buffers)) {
      // How far the callers' buffers are reached is the footprints' concern.
      if (buffer.isGiven)
        buffer.bytes.reset();
      fix(buffer.bytes, buffer.exists, buffer.shape, buffer.furtherAxes, buffer.contents);
    }
    for (Access &access : launch.accesses) {
      fix(access.offset, access.path, access.phase.counts, access.stored);
      llvm::erase_if(access.subobjects,
                     [](const Subobject &each) { return each.kind == SubobjectKind::Axis; });
      for (Subobject &subobject : access.subobjects)
        fix(subobject.position, subobject.extent);
      if (access.carving)
        fix(access.carving->begin, access.carving->parent);
    }
    for (Barrier &barrier : launch.barriers)
      fix(barrier.path, barrier.phase.counts, barrier.branches);
    for (WarpCall &call : launch.warpCalls)
      fix(call.mask, call.lane, call.width, call.path, call.phase.counts);
    for (BlindSpot &spot : launch.blindSpots)
      fix(spot.path);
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

  void fixOne(Expr &value) { value = rewriter(value); }
  void fixOne(std::optional<Expr> &value) {
    if (value)
      fixOne(*value);
  }
  void fixOne(llvm::MutableArrayRef<Expr> values) {
    for (Expr &value : values)
      fixOne(value);
  }
  void fixOne(std::map<uint64_t, Scalar> &contents) {
    for (Scalar &scalar : llvm::make_second_range(contents))
      fixOne(scalar.value);
  }
  void fix(auto &...parts) { (fixOne(parts), ...); }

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
