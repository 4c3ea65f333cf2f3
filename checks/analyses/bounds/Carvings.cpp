#include "checks/analyses/bounds/Carvings.h"

#include "checks/analyses/inspection/Triage.h"
#include "checks/analyses/policy/Blame.h"
#include "checks/model/symbolic/ExprPool.h"

namespace indexlint::analyses {
namespace {

class Parts {
public:
  explicit Parts(Inspection &inspection)
      : inspection(inspection), launch(inspection.launch), prover(inspection.prover) {}

  std::vector<Overrun> findClobbered() {
    std::vector<Overrun> found;
    std::set<std::pair<SourceRange, SourceRange>> tried;
    for (const Access &child : launch.accesses) {
      if (!child.carving || child.kind == AccessKind::Read)
        continue;
      for (const Access &parent : launch.accesses)
        if (parent.kind != AccessKind::Read && parent.buffer == child.buffer &&
            prover.areEqual(beginOf(parent), child.carving->parent) &&
            !llvm::all_of(parent.stored, isConstant) && isLostBetween(parent, child) &&
            tried.emplace(parent.range, child.range).second &&
            inspection.mayAsk(parent.range, child.range))
          if (std::optional<Overrun> overrun = clobbering(parent, child, *child.carving))
            found.push_back(std::move(*overrun));
    }
    return found;
  }

private:
  static bool isConstant(Expr value) { return value.isConstant() || value.real(); }

  Expr beginOf(const Access &access) {
    return access.carving ? access.carving->begin : inspection.pool.constant(0);
  }

  /// Whether the part that is written first is next read, not written anew, after the other's
  /// write.
  bool isLostBetween(const Access &one, const Access &other) {
    const Access &earlier = *std::min(&one, &other);
    const auto rest = llvm::ArrayRef(launch.accesses)
                          .drop_front(std::max(&one, &other) - launch.accesses.data() + 1);
    const Access *next = llvm::find_if(rest, [&](const Access &access) {
      return access.buffer == earlier.buffer && prover.areEqual(beginOf(access), beginOf(earlier));
    });
    return next != rest.end() && next->kind != AccessKind::Write;
  }

  std::optional<Overrun> clobbering(const Access &parent, const Access &child,
                                    const Carving &part) {
    const Expr other = prover.inOtherThread(child.offset);
    prover::Question question{parent.offset + parent.width > part.begin, parent.path};
    llvm::append_range(question.conditions, prover.inOtherThread(child.path));
    llvm::append_values(question.conditions, part.begin > part.parent,
                        parent.offset < other + child.width, other < parent.offset + parent.width);
    // Without a barrier between them it is a race, and reported as one.
    question.conditions.push_back(
        !equal(parent.phase[Scope::Block], prover.inOtherThread(child.phase[Scope::Block])));
    for (const Expr block : launch.blockIdx.axes)
      question.conditions.push_back(equal(block, prover.inOtherThread(block)));
    const std::optional<prover::Witness> witness =
        prover.ask(sparingCallers(inspection, question)).witness;
    if (!witness)
      return std::nullopt;
    return Overrun{.access = &parent,
                   .question = question,
                   .witness = *witness,
                   .doubts = doubtsOf(*witness).with(Doubt::GuessedIntent),
                   .inferredExtent = std::nullopt,
                   .guard = std::nullopt,
                   .subobject = Subobject{SubobjectKind::Carving, parent.offset - part.parent,
                                          part.begin - part.parent, part.name, part.origin}};
  }

  Inspection &inspection;
  const Launch &launch;
  prover::Prover &prover;
};

} // namespace

std::vector<Overrun> findClobberedParts(Inspection &inspection) {
  return Parts(inspection).findClobbered();
}

} // namespace indexlint::analyses
