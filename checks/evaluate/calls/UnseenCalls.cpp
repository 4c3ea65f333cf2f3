#include "checks/evaluate/calls/UnseenCalls.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace indexlint::evaluate {
namespace {

bool isOwnMemory(const Object &object) {
  return object.global == nullptr && object.bytes &&
         (object.space == MemorySpace::Host || object.space == MemorySpace::Local);
}

/// What was somebody else's to choose before a call is so afterwards too.
bool isUnderContract(const Contents &contents) {
  return contents.cells.empty() && llvm::all_of(contents.regions, [](const Region &region) {
           return region.filling == Filling::Parameter || region.filling == Filling::External;
         });
}

} // namespace

void UnseenCalls::forgetWhatItIsGiven(const Call &call, Filling filling) {
  // A closure, an iterator or a tuple of references lets the callee at what it points to.
  Objects inner;
  Objects kept;
  Objects keptEarlier;
  for (const auto [position, argument] : llvm::enumerate(call.arguments)) {
    for (const ObjectId object : pointeesOf(argument)) {
      inner.insert_range(memory[object].kept);
      keptEarlier.insert_range(memory[object].kept);
      for (const Cell &cell : memory.contents(state.store, object).cells)
        inner.insert_range(pointeesOf(cell.value));
    }
    if (const Parameter *parameter = call.parameter(position);
        parameter != nullptr && parameter->mayBeKept)
      kept.insert_range(pointeesOf(argument));
  }
  inner = memory.reachableFrom(state.store, std::move(inner));
  kept.insert_range(inner);
  // A library's C function has nowhere to keep a pointer; its C++ objects keep what they are given.
  const Parameter *first = call.parameter(0);
  const bool hasHolder = first != nullptr && first->isWritable && !first->mayBeKept;
  if (!call.isLibrary() || hasHolder)
    for (const ObjectId object : kept)
      memory[object].hasEscaped = true;
  if (hasHolder)
    for (const ObjectId holder : pointeesOf(call.arguments.take_front()))
      for (const ObjectId object : kept)
        if (!llvm::is_contained(memory[holder].kept, object))
          memory[holder].kept.push_back(object);

  for (const ObjectId object : inner) {
    // That the project's own code writes to what it was given earlier is only a possibility.
    const bool isOnlyKept = !call.isLibrary() && keptEarlier.contains(object);
    if (isOwnMemory(memory[object]))
      pointers.forget(memory.addressOf(object), std::nullopt,
                      isOnlyKept ? Filling::Opaque : filling);
    else
      pointers.forgetValues(object);
    pointers.forgetData(object);
  }
  for (const auto [position, argument] : llvm::enumerate(call.arguments)) {
    const Parameter *parameter = call.parameter(position);
    if (!argument.type().isPointer() || (parameter != nullptr && !parameter->isWritable))
      continue;
    const bool isContractual = running == nullptr && argument.is(ExprKind::Address) &&
                               isUnderContract(memory.contents(state.store, argument.index()));
    pointers.forget(argument, parameter != nullptr ? parameter->targetBytes : std::nullopt,
                    isContractual ? Filling::External : filling);
  }
}

Expr UnseenCalls::onDevice(const Call &call, llvm::ArrayRef<Expr> numbers) {
  const Node &node = call.node;
  const auto cooperation = static_cast<Cooperation>(node.detail);
  const bool worksAlone = call.callee != nullptr && cooperation == Cooperation::None;
  if (!worksAlone)
    recorder.noteUnseenCode(cooperation, call.arguments);
  bool isBlind = !call.isLibrary() || (!worksAlone && recorder.reachesBuffers(call.arguments));
  // It works alone, so it can touch no more than it is pointed to.
  for (const auto [position, argument] :
       llvm::enumerate(call.arguments.take_front(worksAlone ? SIZE_MAX : 0))) {
    const Parameter *parameter = call.parameter(position);
    if (parameter != nullptr && parameter->targetBytes) {
      recorder.record(argument, *parameter->targetBytes,
                      parameter->isWritable ? AccessKind::Write : AccessKind::Read, node);
    } else if (recorder.reachesBuffers(argument)) {
      isBlind = true;
      if (parameter == nullptr || parameter->isWritable)
        recorder.noteUnseenCode(cooperation, call.arguments);
    }
  }
  if (call.callee != nullptr && machine.isRecording() &&
      llvm::is_contained({Definition::Here, Definition::Broken}, call.callee->definition))
    file.skipped.try_emplace(
        running->chevrons,
        "its kernel calls a function that recurses, has errors or a jump that is not followed");
  if (isBlind)
    recorder.blindSpot(node.range, call.isLibrary() ? BoundsVerdict::LibraryCode
                                                    : BoundsVerdict::UnfollowedCall);
  forgetWhatItIsGiven(call, Filling::Opaque);
  if (worksAlone)
    return machine.unknownOf(node.type, Opacity::Unmodelled, numbers);
  machine.blurPhase(Scope::Block);
  return machine.unknownOf(node.type, Opacity::Exchanged, numbers);
}

Expr UnseenCalls::recall(std::vector<uint64_t> key, llvm::ArrayRef<Expr> arguments,
                         llvm::function_ref<Expr()> make) {
  uint16_t depth = 0;
  for (const Expr argument : arguments) {
    const Expr value = argument.is(ExprKind::Address) ? argument.operand(0) : argument.unnamed();
    llvm::append_values(key, value.isConstant(),
                        value.isConstant() ? static_cast<uint64_t>(value.value()) : value.id());
    depth = std::max(depth, value.loopDepth());
  }
  for (const ObjectId object : memory.reachableFrom(state.store, pointeesOf(arguments))) {
    // One object stands for all string literals.
    if (object == machine.textObject)
      return make();
    const Contents &contents = memory.contents(state.store, object);
    memory.noteRead(contents);
    llvm::append_values(key, object, reinterpret_cast<uintptr_t>(&contents));
    for (const Region &region : contents.regions)
      depth = std::max(depth, region.loopDepth);
    for (const Cell &cell : contents.cells)
      depth = std::max(depth, cell.value.loopDepth());
  }
  const auto [entry, isNew] = results.try_emplace(std::move(key));
  if (isNew) {
    const llvm::SaveAndRestore invariant(values.loopDepth, std::min(depth, values.loopDepth));
    entry->second = make();
  }
  return entry->second;
}

Expr UnseenCalls::parsedNumber(const Node &node, Expr text) {
  const auto make = [&] { return values.unknown(SymbolKind::Input, node.type); };
  return pool.cast(node.type, recall({}, text, make));
}

Expr UnseenCalls::call(const Node &node, std::optional<link::Routine> callee,
                       llvm::ArrayRef<Expr> arguments) {
  const Call call{node, callee ? callee->function : nullptr, arguments};
  llvm::SmallVector<Expr> numbers;
  llvm::copy_if(arguments, std::back_inserter(numbers),
                [](Expr each) { return !each.type().isPointer(); });
  if (running != nullptr)
    return onDevice(call, numbers);

  // Code that is in sight but was not followed is nobody's contract: what it yields is just opaque.
  const Filling filling = call.isOutOfSight() ? Filling::External : Filling::Opaque;
  const auto result = [&] {
    if (node.type.isPointer())
      return memory.unknownPointer(filling, node.text);
    if (!call.isOutOfSight() || !node.type.isInteger() || node.type.isBool())
      return machine.unknownOf(node.type, Opacity::Unmodelled,
                               call.isLibrary() ? llvm::ArrayRef<Expr>() : numbers);
    return values.unknown(SymbolKind::External, node.type, node.text);
  };
  machine.unseenThrows += call.callee == nullptr || call.callee->mayThrow ? 1 : 0;
  const bool mayCallBack = call.isLibrary() && call.callee->mayCallBack;
  if (node.value != 0 && !mayCallBack)
    return recall({frame->routine.unit, static_cast<uint64_t>(node.value),
                   call.isLibrary() ? 0 : changesOutOfSight},
                  arguments, result);
  if (!call.isLibrary()) {
    ++changesOutOfSight;
    pointers.forgetEscaped();
  }
  forgetWhatItIsGiven(call, filling);
  if (!call.isLibrary() || mayCallBack) {
    globals.forgetWrittenBy(callee);
    pointers.forgetAllData();
  }
  return result();
}

bool UnseenCalls::passOver(const Node &loop) {
  llvm::SetVector<NodeId> inside(llvm::from_range, loop.operands);
  for (size_t next = 0; next < inside.size(); ++next) {
    const Node &node = machine.node(inside[next]);
    if (llvm::is_contained({Op::Launch, Op::Return, Op::Goto, Op::Label, Op::Throw}, node.op))
      return false;
    inside.insert_range(node.operands);
  }
  llvm::SmallVector<Expr> given;
  for (const NodeId id : inside) {
    const Node &node = machine.node(id);
    if (node.op == Op::Local && frame->locals[node.value]) {
      given.push_back(memory.addressOf(*frame->locals[node.value]));
    } else if (node.op == Op::Global) {
      given.push_back(
          memory.addressOf(globals.global(frame->routine.unit, static_cast<uint32_t>(node.value))));
    } else if (node.op == Op::Bound && frame->registers[node.value] != Expr()) {
      given.push_back(frame->registers[node.value]);
    } else if (node.op == Op::Function) {
      const link::Routine callee = file.linker.resolve(frame->routine.unit, node.value);
      file.passedOver.insert(callee.function);
      globals.forgetWrittenBy(callee);
    }
  }
  ++changesOutOfSight;
  ++machine.unseenThrows;
  pointers.forgetEscaped();
  forgetWhatItIsGiven({loop, nullptr, given}, Filling::Opaque);
  globals.forgetWrittenBy(std::nullopt);
  pointers.forgetAllData();
  return true;
}

void UnseenCalls::unseenCode(const Node &node) {
  const llvm::SmallVector<Expr> given = machine.operands(node);
  const auto kind = static_cast<UnseenCode>(node.detail);
  if (kind == UnseenCode::Mention)
    return absentCode.mention(given[0], given[1]);
  if (kind == UnseenCode::Surface)
    return recorder.surfaceWrite(node, given);
  if (kind == UnseenCode::Belief)
    return absentCode.believe(given[0]);
  recorder.noteUnseenCode(static_cast<Cooperation>(node.value), given);
  if (running == nullptr)
    pointers.forgetAllData();
  machine.defersLaunches |= kind == UnseenCode::Capture;
  if (kind == UnseenCode::Errors || kind == UnseenCode::Absent)
    recorder.blindSpot(node.range, BoundsVerdict::AbsentCode);
  if (kind == UnseenCode::ReadingAssembly || kind == UnseenCode::WritingAssembly)
    recorder.blindSpot(node.range, BoundsVerdict::InlinePtx);
  if (kind == UnseenCode::Construct && recorder.reachesBuffers(given))
    recorder.blindSpot(node.range, BoundsVerdict::UnfollowedCall);
  if (kind == UnseenCode::Absent || kind == UnseenCode::Construct) {
    const bool isFromOutside = kind == UnseenCode::Absent && running == nullptr;
    forgetWhatItIsGiven({node, nullptr, given},
                        isFromOutside ? Filling::External : Filling::Opaque);
    for (const Expr value : given)
      memory.markEscaped(state.store, value);
  }
  if (kind == UnseenCode::WritingAssembly)
    for (const ObjectId object : pointeesOf(given))
      pointers.forgetValues(object);
}

} // namespace indexlint::evaluate
