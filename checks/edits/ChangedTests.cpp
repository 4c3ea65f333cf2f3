#include "checks/edits/ChangedTests.h"

#include "checks/analyses/bounds/Reaches.h"
#include "checks/contracts/FullWrite.h"
#include "checks/edits/Switches.h"
#include "checks/model/symbolic/ExprPool.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::edits {
namespace {

class TestChecker {
public:
  explicit TestChecker(EditedLaunch &edited) : edited(edited), launch(edited.launch) {}

  bool keepsValidWork() {
    for (const Access &access : launch.accesses)
      if (launch.bufferOf(access).space != MemorySpace::Local &&
          switched.containsAny(access.path) && !isUnchanged(access.path))
        skipped.push_back(&access);
    const auto isKept = [&](const auto &event) { return isUnchanged(event.path); };
    return llvm::all_of(launch.barriers, isKept) && llvm::all_of(launch.warpCalls, isKept) &&
           llvm::all_of(launch.blindSpots,
                        [&](const BlindSpot &spot) {
                          return spot.cause == BoundsVerdict::CounterMayWrap || isKept(spot);
                        }) &&
           llvm::all_of(skipped,
                        [&](const Access *access) {
                          return access->kind == AccessKind::Read ? isInFaultyThreads(*access)
                                                                  : mayBeDropped(*access);
                        }) &&
           llvm::all_of(launch.accesses, [&](const Access &access) { return keepsValues(access); });
  }

private:
  /// The conditions under which the old code got somewhere, and the new does not.
  std::vector<Expr> lossOf(llvm::ArrayRef<Expr> path) {
    std::vector<Expr> conditions = edited.before(path);
    conditions.push_back(!holdsAfter(path));
    return conditions;
  }

  /// Of the tests that the fix changes.
  Expr holdsAfter(llvm::ArrayRef<Expr> path) {
    Expr all = edited.pool.boolean(true);
    for (const Expr test : path)
      if (switched.contains(test))
        all = all && edited.after(test);
    return all;
  }

  bool isNeverGained(llvm::ArrayRef<Expr> path) {
    return llvm::all_of(path, [&](Expr test) {
      return !switched.contains(test) || edited.isNever(!edited.before(test), edited.after(path));
    });
  }

  bool isUnchanged(llvm::ArrayRef<Expr> path) {
    return !switched.containsAny(path) ||
           (edited.isNever(edited.pool.allOf(lossOf(path))) && isNeverGained(path));
  }

  Expr wasFaulty(const Access &access) { return edited.before(edited.isOutOfBounds(access)); }

  /// Past the end of a row, a thread lands on what one of the next row writes too.
  bool isWrittenByOthers(const Access &write) {
    Access kept = write;
    kept.offset = edited.after(write.offset);
    kept.path = edited.after(write.path);
    analyses::Reaches reaches(launch);
    const std::optional<analyses::Reach> reach = reaches.of(kept);
    return reach && launch.bufferOf(write).space == MemorySpace::Global &&
           contracts::writesAllUpTo(launch, kept, reach->end, reaches.form, edited.prover) &&
           edited.isNever(!wasFaulty(write) && kept.offset + write.width > reach->end,
                          lossOf(write.path));
  }

  bool mayBeDropped(const Access &write) {
    return isNeverGained(write.path) &&
           (edited.isNever(!wasFaulty(write), lossOf(write.path)) || isWrittenByOthers(write));
  }

  /// A read may have fed values that cannot be traced, as through a loop. It goes only where the
  /// same thread did something wrong.
  bool isInFaultyThreads(const Access &read) {
    const std::vector<Expr> loss = lossOf(read.path);
    return edited.isNever(!wasFaulty(read), loss) ||
           llvm::any_of(skipped, [&](const Access *other) {
             const Expr isLostToo =
                 edited.pool.allOf(edited.before(other->path)) && !holdsAfter(other->path);
             return other != &read && edited.isNever(other->kind == AccessKind::Read
                                                         ? !(isLostToo && wasFaulty(*other))
                                                         : !isLostToo,
                                                     loss);
           });
  }

  /// Whether, wherever the choice goes otherwise now, it chose what was read out of bounds.
  bool choseGarbage(Expr choice, const std::vector<Expr> &conditions) {
    return llvm::any_of(skipped, [&](const Access *read) {
      Dependents loaded([&](Expr node) {
        return node.is(SymbolKind::Opaque) && node.symbol().opacity == Opacity::Loaded &&
               node.symbol().buffer == read->buffer;
      });
      return read->kind == AccessKind::Read && loaded.containsAny(choice.operands().drop_front()) &&
             edited.isNever(!(edited.pool.allOf(lossOf(read->path)) && wasFaulty(*read)),
                            conditions);
    });
  }

  /// For the threads that make the access in both versions.
  bool keepsValues(const Access &access) {
    if (access.kind == AccessKind::Read)
      return true;
    std::vector<Expr> values = access.stored;
    values.push_back(access.offset);
    bool isKept = true;
    walkInPart(values, [&](Expr node, std::vector<Expr> &later) {
      if (!isKept || !switched.contains(node))
        return false;
      const bool isChoice = node.is(ExprKind::Select) && !node.type().isBool();
      if (!isChoice && !node.type().isBool())
        return true;
      const Expr test = isChoice ? node.operand(0) : node;
      std::vector<Expr> differs = edited.after(access.path);
      differs.push_back((edited.before(test) && !edited.after(test)) ||
                        (edited.after(test) && !edited.before(test)));
      if (isChoice)
        llvm::append_range(later, node.operands().drop_front());
      isKept = !switched.contains(test) || edited.isNever(edited.pool.allOf(differs)) ||
               (isChoice && choseGarbage(node, differs));
      return false;
    });
    return isKept;
  }

  EditedLaunch &edited;
  const Launch &launch;
  Dependents switched{[](Expr node) { return fixSwitchedBy(node).has_value(); }};
  /// The accesses that some thread may no longer make.
  std::vector<const Access *> skipped;
};

} // namespace

bool keepsValidWork(EditedLaunch &edited) { return TestChecker(edited).keepsValidWork(); }

} // namespace indexlint::edits
