#pragma once

#include "checks/evaluate/machine/Machine.h"

#include <map>
#include <optional>
#include <set>

namespace indexlint::evaluate {

/// A cell, or with no type the whole of an object, that some run of a loop has changed.
struct LoopHint {
  int64_t offset;
  ScalarType type;
};
/// By loop, and by the variable that it changes.
using LoopHints =
    llvm::DenseMap<const Node *, llvm::DenseMap<const Variable *, std::vector<LoopHint>>>;

/// A cell that the loop changes.
struct Variant {
  ObjectId object;
  Cell initial;
  /// Stands for its value, or a pointer's offset, at the start of an iteration.
  Expr placeholder;
  /// Whether it is a pointer that moves from one object to another.
  bool isRetargeted = false;
  Expr atEnd;
  std::optional<Expr> step;
  /// What the last round of probing began with.
  Expr atStart = {};

  bool movesWithinObject() const { return initial.value.is(ExprKind::Address) && !isRetargeted; }
};

/// Learns what a loop's iterations change, by running one on placeholders.
class LoopProbe : protected MachinePart {
public:
  LoopProbe(Machine &machine, LoopHints &hints, const Node &node)
      : MachinePart(machine), hints(hints), departures(frame->departures), node(node) {}

  Expr test();
  void runBody();
  /// Sets `state` to the entry's, with each variant at the value that `valueOf` gives it.
  void enterWith(llvm::function_ref<Expr(const Variant &)> valueOf);
  bool outlivesIteration(ObjectId object);
  /// Runs an iteration on placeholders until it is known what iterations change.
  void probe();
  void findSteps();
  /// Runs an iteration from `state`, and takes what it overwrites for what all of them do.
  void remeasureScrambling();

  LoopHints &hints;
  Departures &departures;
  const Node &node;
  const uint16_t outerDepth = values.loopDepth;

  State entry;
  ObjectId firstInnerObject = 0;
  std::map<std::pair<ObjectId, int64_t>, Variant> variants;
  /// The parts of objects that iterations overwrite at places that are not constant.
  std::map<ObjectId, Interval> scrambled;
  llvm::DenseMap<Expr, Expr> steps;
  Store probeStart;
  Store afterTest;
  State probeEnd;
  Departures probeDepartures;
  Expr probeTest;

private:
  void addVariant(ObjectId object, int64_t offset, ScalarType type);
  /// What the same loop changed in an earlier run spares most later ones a round of probing.
  void applyHints();
  void addHint(ObjectId object, int64_t offset, ScalarType type);
  bool noteScrambling(ObjectId object, const Contents &before, const Contents &after);
  /// Whether `after` differs from `before` in something that is not yet known to vary.
  bool noteChanges(const Store &before, const Store &after);

  std::set<ObjectId> reallyScrambled;
};

} // namespace indexlint::evaluate
