#include "checks/evaluate/loops/LoopProbe.h"

#include "checks/evaluate/loops/Induction.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace indexlint::evaluate {

Expr LoopProbe::test() { return machine.evaluate(node.operands[0]); }

void LoopProbe::runBody() {
  const std::vector<Expr> entryPath = state.path;
  const size_t departuresBefore = machine.departureCount();
  std::vector<State> outerContinues = std::exchange(departures.continues, {});
  machine.evaluate(node.operands[1]);
  std::vector<State> ends = std::exchange(departures.continues, std::move(outerContinues));
  ends.push_back(std::move(state));
  state = merge(memory, std::move(ends));
  if (state.isLive && machine.departureCount() == departuresBefore)
    state.path = entryPath;
  machine.evaluate(node.operands[2]);
}

void LoopProbe::addVariant(ObjectId object, int64_t offset, ScalarType type) {
  const Expr initial = memory.read(object, memory.contents(entry.store, object), offset, type);
  const Expr placeholder =
      values.opaque(type.isPointer() ? kExact : type, Opacity::Carried, {initial});
  variants.try_emplace({object, offset},
                       Variant{object, {offset, type, initial}, placeholder, false, initial, {}});
}

void LoopProbe::applyHints() {
  const auto known = hints.find(&node);
  if (known == hints.end())
    return;
  for (const ObjectId object : llvm::make_first_range(entry.store)) {
    const auto earlier = known->second.find(memory[object].variable);
    if (earlier == known->second.end())
      continue;
    for (const LoopHint &hint : earlier->second) {
      if (hint.type.isVoid())
        scrambled.try_emplace(object, Interval{hint.offset, kInfinity});
      else
        addVariant(object, hint.offset, hint.type);
    }
  }
}

void LoopProbe::addHint(ObjectId object, int64_t offset, ScalarType type) {
  if (const Variable *variable = memory[object].variable)
    hints[&node][variable].push_back({offset, type});
}

void LoopProbe::enterWith(llvm::function_ref<Expr(const Variant &)> valueOf) {
  state = entry;
  memory.work += entry.store.size() + variants.size();
  for (const auto &[object, area] : scrambled)
    memory.fill(state.store, object, area, 0, Filling::Opaque);
  for (const Variant &variant : llvm::make_second_range(variants))
    memory.write(state.store, variant.object,
                 {variant.initial.offset, variant.initial.type, valueOf(variant)});
}

bool LoopProbe::outlivesIteration(ObjectId object) {
  return object < firstInnerObject || (memory[object].isPreexisting &&
                                       memory[object].initial->regions[0].loopDepth <= outerDepth);
}

bool LoopProbe::noteScrambling(ObjectId object, const Contents &before, const Contents &after) {
  bool isNew = false;
  for (const Region &region : after.regions) {
    if (llvm::is_contained(before.regions, region))
      continue;
    reallyScrambled.insert(object);
    const Interval area{region.begin, region.end};
    const auto [known, isFirst] = scrambled.try_emplace(object, area);
    if (isFirst)
      addHint(object, region.begin, kVoid);
    isNew |= isFirst || !known->second.contains(area);
    known->second = hull(known->second, area);
  }
  return isNew;
}

bool LoopProbe::noteChanges(const Store &before, const Store &after) {
  bool isNew = false;
  for (const auto &[object, old, contents] : memory.changes(before, after)) {
    if (!outlivesIteration(object))
      continue;
    isNew |= noteScrambling(object, old, contents);
    for (const Cell &cell : contents.cells) {
      if (const auto known = variants.find({object, cell.offset}); known != variants.end()) {
        Variant &variant = known->second;
        const bool leaves =
            variant.movesWithinObject() && (!cell.value.is(ExprKind::Address) ||
                                            cell.value.index() != variant.initial.value.index());
        variant.isRetargeted |= leaves;
        isNew |= leaves;
      } else if (memory.read(object, old, cell.offset, cell.type) != cell.value) {
        addVariant(object, cell.offset, cell.type);
        addHint(object, cell.offset, cell.type);
        isNew = true;
      }
    }
  }
  return isNew;
}

void LoopProbe::probe() {
  const llvm::SaveAndRestore quiet(machine.probeDepth, machine.probeDepth + 1);
  const llvm::SaveAndRestore outerDepartures(departures, Departures{});
  constexpr uint64_t kFreeRounds = 16;
  uint64_t rounds = 0;
  applyHints();
  for (bool isGrowing = true; isGrowing;) {
    departures = {};
    enterWith([&](const Variant &variant) {
      if (variant.movesWithinObject())
        return pool.moved(variant.initial.value, variant.placeholder);
      return variant.initial.type.isPointer() ? machine.unknownOf(kPointer) : variant.placeholder;
    });
    probeStart = state.store;
    probeTest = test();
    afterTest = state.store;
    state.assume(probeTest);
    runBody();
    // A walk through linked objects finds new ones in every round, until the steps run out.
    if (++rounds > kFreeRounds)
      machine.steps += rounds * (variants.size() + scrambled.size());
    isGrowing = noteChanges(probeStart, state.store);
  }
  probeEnd = std::move(state);
  probeDepartures = std::move(departures);
}

void LoopProbe::findSteps() {
  std::erase_if(scrambled, [&](const auto &each) { return !reallyScrambled.contains(each.first); });
  for (Variant &variant : llvm::make_second_range(variants)) {
    const Cell &cell = variant.initial;
    variant.atStart = memory.contents(probeStart, variant.object).cellAt(cell.offset)->value;
    const Store &end = probeEnd.isLive ? probeEnd.store : probeStart;
    variant.atEnd =
        memory.read(variant.object, memory.contents(end, variant.object), cell.offset, cell.type);
    if (variant.movesWithinObject() && variant.atEnd.is(ExprKind::Address))
      variant.step = stepBetween(variant.placeholder, variant.atEnd.operand(0), values.loopDepth);
    else if (variant.atEnd == variant.atStart)
      variant.step = pool.constant(0);
    else if (cell.type.isInteger() && !cell.type.isBool())
      variant.step = stepBetween(variant.placeholder, variant.atEnd, values.loopDepth);
    if (variant.step)
      steps[variant.placeholder] = *variant.step;
  }
}

void LoopProbe::remeasureScrambling() {
  const Store start = state.store;
  state.assume(test());
  runBody();
  for (auto &[object, area] : scrambled) {
    const Contents &before = memory.contents(start, object);
    const Contents &after = memory.contents(state.store, object);
    Interval changed{kInfinity, -kInfinity};
    for (const Region &region : after.regions) {
      if (!llvm::is_contained(before.regions, region))
        changed = hull(changed, {region.begin, region.end});
    }
    for (const Cell &cell : after.cells) {
      const Cell *old = before.cellAt(cell.offset);
      if ((old == nullptr || old->value != cell.value) && !variants.contains({object, cell.offset}))
        changed = hull(changed, {cell.offset, cell.end()});
    }
    if (state.isLive && !changed.isEmpty())
      area = changed;
  }
}

} // namespace indexlint::evaluate
