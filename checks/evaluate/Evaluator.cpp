#include "checks/evaluate/Evaluator.h"

#include "checks/evaluate/loops/Loop.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

#include <bit>

namespace indexlint::evaluate {

std::vector<Launch> Evaluator::runEntry(link::Routine entry, Doubts assumed) {
  doubts = assumed;
  startsAtMain = entry->isMain();
  if (startsAtMain)
    globals.startUp(entry);
  calls.invoke(entry, calls.unknownArguments(entry), kVoid, {});
  std::vector<Launch> found = launches.take();
  std::ranges::move(copies.take(), std::back_inserter(found));
  std::ranges::move(summaries.take(), std::back_inserter(found));
  return found;
}

Entry Evaluator::describeEntry(link::Routine routine) {
  Entry entry;
  entry.function = routine.function;
  entry.arguments = calls.unknownArguments(routine);
  for (const auto [position, argument] : llvm::enumerate(entry.arguments))
    memory.noteRoute(argument, pool.keep("$" + llvm::Twine(position)));
  effects.emplace(static_cast<Machine &>(*this), pointers, recorder, tensors, copies, entry);
  transfers.onStore = std::bind_front(&HostEffects::noteStore, &*effects);
  calls.invoke(routine, entry.arguments, kVoid, {});
  effects->finish();
  entry.launches = launches.take();
  entry.returning = state.isLive ? state.path : std::vector{pool.boolean(false)};
  entry.routes = memory.routes;
  for (const auto &[value, route] : memory.routes)
    if (value.is(ExprKind::Address))
      entry.bufferRoutes[value.index()] = route;
  entry.isWhole = file.skipped.empty() && !isOverBudget() &&
                  llvm::none_of(file.passedOver, [&](const Function *callee) {
                    return file.paths.leadsToLaunch(*callee);
                  });
  return entry;
}

std::vector<Launch> Evaluator::runPrepared(link::Routine method, const Preparation &preparation) {
  doubts = Doubt::AssumedCalls;
  calls.invoke(method, Preparer(*this, calls).prepare(method, preparation), kVoid, {});
  return launches.take();
}

std::vector<Launch> Evaluator::runUnlaunched(link::Routine kernel, LaunchKind kind) {
  launches.assumeLaunch(kernel, kind);
  return launches.take();
}

Expr Evaluator::constant(const Node &node) {
  if (node.type.isFloat())
    return pool.real(std::bit_cast<double>(node.value), node.type);
  return pool.constant(convert(Interval::point(node.value), node.type).lo, node.type);
}

Expr Evaluator::input(const Node &node) {
  return node.operands.empty() ? values.unknown(SymbolKind::Input, node.type, node.text)
                               : unseenCalls.parsedNumber(node, operand(node, 0));
}

Expr Evaluator::property(const Node &node) {
  const llvm::SmallVector<Expr> bounds = operands(node);
  if (bounds[0].isConstant() && bounds[1].isConstant(bounds[0].value()))
    return bounds[0];
  const llvm::SaveAndRestore depth(values.loopDepth, bounds[2].loopDepth());
  const Expr value = values.unknown(SymbolKind::Device, node.type, node.text, {bounds[2]},
                                    {bounds[0].range().lo, bounds[1].range().hi});
  state.assume(bounds[0] <= value && value <= bounds[1]);
  return value;
}

Expr Evaluator::builtin(const Node &node) {
  if (running == nullptr)
    return unknownOf(node.type);
  const auto axis = static_cast<unsigned>(node.value);
  switch (static_cast<Builtin>(node.detail)) {
  case Builtin::ThreadIdx:
    return running->threadIdx[axis];
  case Builtin::BlockIdx:
    return running->blockIdx[axis];
  case Builtin::BlockDim:
    return pool.extent(ExprKind::BlockDim, axis, running->block[axis]);
  case Builtin::GridDim:
    return pool.extent(ExprKind::GridDim, axis, running->grid[axis]);
  case Builtin::ClusterDim:
    return running->cluster
               ? (*running->cluster)[axis]
               : unknownOf(node.type, Opacity::Computed, {pool.constant(axis)}, "clusterDim");
  }
  return nothing;
}

Expr Evaluator::binary(const Node &node) {
  const auto op = static_cast<Operator>(node.detail);
  const Expr a = operand(node, 0);
  if (op == Operator::And || op == Operator::Or) {
    const bool goesOnIf = op == Operator::And;
    return choose(
        goesOnIf ? a : !a, kBool, [&] { return operand(node, 1); },
        [&] { return pool.boolean(!goesOnIf); });
  }
  const Expr b = operand(node, 1);
  if (a.type().isPointer() && b.type().isPointer())
    return pointers.comparePointers(op, node.type, a, b);
  if ((op == Operator::Remainder || op == Operator::BitAnd) && b.isConstant())
    return values.binary(op, node.type,
                         memory.lowBitsOf(a, b.value() + (op == Operator::BitAnd ? 1 : 0)), b,
                         node.range);
  return values.binary(op, node.type, a, b, node.range);
}

Expr Evaluator::cast(const Node &node) {
  const Expr value = operand(node, 0);
  if (node.type.isPointer())
    return value.type().isPointer() ? value : memory.pointerFrom(value);
  if (value.type().isPointer())
    return node.type.isBool() ? !pointers.isNull(value)
                              : memory.numberOf(state.store, value, node.type);
  return values.cast(node.type, value, node.range);
}

Expr Evaluator::follow(link::Routine callee, llvm::ArrayRef<Expr> arguments, const Node &node) {
  if (!callee->handsOutMemory || running != nullptr)
    return calls.invoke(callee, arguments, node.type, node.range);
  const Store before = state.store;
  const uint32_t firstValue = pool.size();
  const Expr result = calls.invoke(callee, arguments, node.type, node.range);
  for (const auto [parameter, argument] : llvm::zip(callee->parameters, arguments))
    if (parameter.isWritable && argument.is(ExprKind::Address))
      subobjects.boundSlicesIn(argument.index(), before, firstValue, node.range);
  return subobjects.boundSlice(result, before, firstValue, node.range);
}

Expr Evaluator::call(const Node &node) {
  const Expr pointer = operand(node, 0);
  const llvm::SmallVector<Expr> arguments = operands(node, 1);
  return calls.forEachCallee(pointer, node.type, [&](std::optional<link::Routine> callee) {
    if (callee && isRecording() && this->node(node.operands[0]).op != Op::Function)
      file.reachedFreely.insert(callee->function);
    if (callee && calls.shouldFollow(*callee, arguments.size()))
      return follow(*callee, arguments, node);
    file.hasCalledBlindly |= !callee && running == nullptr;
    if (callee && running == nullptr)
      file.passedOver.insert(callee->function);
    if (effects)
      effects->noteUnseenCall(node, callee ? callee->function : nullptr, arguments);
    else if (callee && running == nullptr && isOverBudget())
      summaries.checkCall(*callee, arguments, node.range);
    return unseenCalls.call(node, callee, arguments);
  });
}

Expr Evaluator::sequence(const Node &node) {
  Expr last = nothing;
  for (const NodeId step : node.operands) {
    last = evaluate(step);
    if (!state.isLive && frame->departures.gotos.empty())
      return node.type.isVoid() ? nothing : pool.constant(0, node.type);
  }
  return last;
}

void Evaluator::arriveAt(const Node &label) {
  const auto [first, last] = frame->departures.gotos.equal_range(label.value);
  std::vector<State> arriving;
  for (auto &entry : llvm::make_range(first, last))
    arriving.push_back(std::move(entry.second));
  frame->departures.gotos.erase(first, last);
  leave(arriving);
  state = merge(memory, std::move(arriving));
  operand(label, 0);
}

void Evaluator::runSwitch(const Node &node) {
  const Expr selector = operand(node, 0);
  const std::vector<Expr> entryPath = state.path;
  const size_t departuresBefore = departureCount();
  std::vector<State> outerBreaks = std::exchange(frame->departures.breaks, {});

  std::vector<State> entries;
  for (const NodeId id : llvm::drop_begin(node.operands)) {
    Expr matches = pool.boolean(false);
    for (const Expr constant : operands(this->node(id), 1))
      matches = matches || equal(selector, constant);
    entries.push_back(branch(!matches));
  }
  State unmatched = std::exchange(state, State::dead());
  for (const auto [id, entry] : llvm::zip(llvm::drop_begin(node.operands), entries)) {
    state = merge(memory, std::move(state), std::move(entry));
    if (this->node(id).detail != 0)
      state = merge(memory, std::move(state), std::exchange(unmatched, State::dead()));
    operand(this->node(id), 0);
  }
  std::vector<State> exits = std::exchange(frame->departures.breaks, std::move(outerBreaks));
  leave(exits);
  exits.push_back(std::move(unmatched));
  state = merge(memory, std::move(exits));
  if (state.isLive && departureCount() == departuresBefore)
    state.path = entryPath;
}

Expr Evaluator::evaluate(NodeId id) {
  const Node &node = this->node(id);
  if (running == nullptr)
    chargeHost();
  if (++steps > stepLimit)
    state = State::dead();
  if (!state.isLive && node.op != Op::Sequence && node.op != Op::Label)
    return node.type.isVoid() ? nothing : pool.constant(0, node.type);

  switch (node.op) {
  case Op::Constant:
    return constant(node);
  case Op::Unknown:
    return unknownOf(node.type, static_cast<Opacity>(node.detail), operands(node), node.text);
  case Op::Input:
    return input(node);
  case Op::Property:
    return property(node);
  case Op::Status:
    return running != nullptr ? pool.constant(0, node.type) : unknownOf(node.type, Opacity::Status);
  case Op::OnDevice:
    return running != nullptr ? operand(node, 0) : unknownOf(node.type);
  case Op::Builtin:
    return builtin(node);
  case Op::Binary:
    return binary(node);
  case Op::Not:
    return !operand(node, 0);
  case Op::IsCertain:
    return pool.boolean(operand(node, 0).isTrue());
  case Op::Cast:
    return cast(node);
  case Op::Ceil:
    return pool.rounded(ExprKind::Ceil, operand(node, 0));
  case Op::Floor:
    return pool.rounded(ExprKind::Floor, operand(node, 0));
  case Op::Named:
    return named(node.text, node.range, operand(node, 0));
  case Op::Bind: {
    const Expr value = operand(node, 0);
    return frame->registers[node.value] = value;
  }
  case Op::Bound:
    return frame->registers[node.value];

  case Op::Declare:
    return declare(static_cast<uint32_t>(node.value));
  case Op::Local: {
    // A jump may have passed over the declaration.
    const std::optional<ObjectId> object = frame->locals[node.value];
    return object ? memory.addressOf(*object) : declare(static_cast<uint32_t>(node.value));
  }
  case Op::Global: {
    const Expr address =
        memory.addressOf(globals.global(frame->routine.unit, static_cast<uint32_t>(node.value)));
    return node.detail != 0 && running == nullptr ? subobjects.asHostSymbol(address) : address;
  }
  case Op::Function:
    return calls.functionPointer(file.linker.resolve(frame->routine.unit, node.value));
  case Op::Text:
    return memory.addressOf(textObject);
  case Op::Absent:
    return absentCode.value(node);
  case Op::Allocate:
    return transfers.allocate(node);
  case Op::Free:
    transfers.free(node);
    break;
  case Op::Pin:
    return transfers.pin(node);
  case Op::Grow:
    transfers.grow(node);
    break;
  case Op::Subobject:
    return subobjects.subobject(node);
  case Op::Tensor:
    return tensors.evaluate(node);
  case Op::Assume:
    assumptions.assume(node);
    break;
  case Op::MostThreads:
    return launches.mostThreads(node);
  case Op::Keep:
    transfers.keep(node);
    break;
  case Op::Offset: {
    const Expr pointer = operand(node, 0);
    Expr index = operand(node, 1);
    // Addresses wrap at 64 bits, so a huge unsigned index counts backwards.
    if (!kInt64.range().contains(index.range()))
      index = values.cast(kInt64, index);
    if (node.detail != 0)
      pointers.noteGuessedOffsets(pointer);
    return pointers.advance(pointer, index * node.value);
  }
  case Op::Load:
    return transfers.load(node);
  case Op::Store:
    return transfers.store(node);
  case Op::Atomic:
    return transfers.atomic(node);
  case Op::Copy: {
    const llvm::SmallVector<Expr> ends = operands(node);
    transfers.copy(ends[0], ends[1], file.linker.program(frame->routine.unit).layouts[node.value],
                   node);
    break;
  }
  case Op::CopyBytes:
    transfers.copyBytes(node);
    break;
  case Op::Fill:
    transfers.fill(node);
    break;
  case Op::NameFields:
    pointers.nameFields(operand(node, 0), node.text, node.range);
    break;

  case Op::Call:
    return call(node);
  case Op::Launch:
    launches.launch(node);
    break;
  case Op::OptIn:
    launches.optIn(node);
    break;
  case Op::Barrier:
    recorder.barrier(node);
    break;
  case Op::Fence:
  case Op::Gate:
    return recorder.ordering(node);
  case Op::Stream:
    break;
  case Op::Remote:
    operands(node);
    return unknownOf(node.type);
  case Op::Warp:
    return recorder.warpCall(node);
  case Op::Transfer: {
    const llvm::SmallVector<Expr> area = operands(node);
    copies.transfer(node, area);
    if (effects)
      effects->noteTransfer(node, area);
    break;
  }
  case Op::Unseen:
    unseenCalls.unseenCode(node);
    break;

  case Op::Sequence:
    return sequence(node);
  case Op::If:
    return choose(
        operand(node, 0), node.type, [&] { return operand(node, 1); },
        [&] { return operand(node, 2); });
  case Op::Loop:
    if (running != nullptr || effects || !isOverBudget() || !unseenCalls.passOver(node))
      runLoop(*this, loopHints, node);
    break;
  case Op::Switch:
    runSwitch(node);
    break;
  case Op::Case:
    break;
  case Op::Label:
    arriveAt(node);
    break;
  case Op::Goto:
    frame->departures.gotos.emplace(node.value, std::exchange(state, State::dead()));
    break;
  case Op::Finally:
    return unwinding.runFinally(node);
  case Op::Try:
    unwinding.runTry(node);
    break;
  case Op::Throw:
    unwinding.runThrow();
    break;
  case Op::Break:
    leave(frame->departures.breaks);
    break;
  case Op::Continue:
    leave(frame->departures.continues);
    break;
  case Op::Return:
    if (!node.operands.empty()) {
      if (const Expr result = operand(node, 0); state.isLive && !result.type().isVoid())
        memory.write(state.store, resultObject, {0, this->node(node.operands[0]).type, result});
    }
    leave(frame->departures.returns);
    break;
  case Op::Abort:
    abort();
    break;
  }
  return nothing;
}

} // namespace indexlint::evaluate
