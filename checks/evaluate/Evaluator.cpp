#include "checks/evaluate/Evaluator.h"

#include "checks/evaluate/Loop.h"

#include "llvm/Support/SaveAndRestore.h"

#include <bit>

namespace indexlint {
namespace {

constexpr uint64_t kStepsPerEntry = 3'000'000;

const Variable &phaseVariable() {
  static const Variable variable;
  return variable;
}

bool isZeroed(const Contents &contents) {
  return llvm::all_of(contents.cells,
                      [](const Cell &cell) { return cell.value.isFalse() || cell.type.isFloat(); });
}

} // namespace

Evaluator::Evaluator(Survey &survey)
    : survey(survey), phaseObject(memory.add({}, Filling::Zero)),
      resultObject(memory.add({}, Filling::Uninitialised)),
      textObject(memory.add({}, Filling::Opaque)), nothing(pool.constant(0, kVoid)),
      stepLimit(kStepsPerEntry) {
  memory[phaseObject].variable = &phaseVariable();
}

bool Evaluator::isOverBudget() const { return steps > stepLimit / 2; }

std::vector<Expr> Evaluator::unknownArguments(Routine entry) {
  std::vector<Expr> arguments;
  for (const auto [parameter, variable] : llvm::zip(entry->parameters, entry->locals)) {
    if (parameter.type.isPointer())
      arguments.push_back(memory.unknownPointer(startsAtMain ? Filling::Opaque : Filling::Parameter,
                                                variable.name));
    else if (parameter.type.isFloat())
      arguments.push_back(values.opaque(parameter.type));
    else if (startsAtMain)
      arguments.push_back(values.unknown(SymbolKind::ArgumentCount, kInt32, "", {}, {1, 4096}));
    else
      arguments.push_back(values.unknown(SymbolKind::Parameter, parameter.type, variable.name));
  }
  return arguments;
}

std::vector<Launch> Evaluator::runEntry(Routine entry) {
  startsAtMain = entry->isMain();
  invoke(entry, unknownArguments(entry), kVoid, {});
  return std::move(launches);
}

llvm::SmallVector<Expr> Evaluator::operands(const Node &parent, unsigned first) {
  llvm::SmallVector<Expr> evaluated;
  for (const NodeId id : llvm::drop_begin(parent.operands, first))
    evaluated.push_back(evaluate(id));
  return evaluated;
}

Expr Evaluator::unknownOf(ScalarType type, Opacity opacity, llvm::ArrayRef<Expr> operands,
                          llvm::StringRef name) {
  if (type.isVoid())
    return nothing;
  return type.isPointer() ? memory.unknownPointer(Filling::Opaque)
                          : values.opaque(type, opacity, operands, name);
}

Expr Evaluator::constant(const Node &node) {
  if (node.type.isFloat())
    return pool.real(std::bit_cast<double>(node.value), node.type);
  return pool.constant(convert(Interval::point(node.value), node.type).lo, node.type);
}

Expr Evaluator::input(const Node &node) {
  const auto fresh = [&] { return values.unknown(SymbolKind::Input, node.type, node.text); };
  const llvm::SmallVector<Expr> key = operands(node);
  if (key.empty())
    return fresh();
  if (!key[0].is(ExprKind::Address) || !key[1].isConstant())
    return unknownOf(node.type);
  const llvm::SaveAndRestore depth(values.loopDepth, uint16_t{0});
  return shapes.try_emplace({key[0].index(), key[1].value()}, fresh()).first->second;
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
    return comparePointers(op, node.type, a, b);
  return values.binary(op, node.type, a, b, node.range);
}

Expr Evaluator::cast(const Node &node) {
  const Expr value = operand(node, 0);
  if (node.type.isPointer()) {
    if (value.type().isPointer())
      return value;
    return value.isFalse() ? pool.null() : memory.unknownPointer(Filling::Opaque);
  }
  if (value.type().isPointer() && node.type.isBool())
    return !isNull(value);
  return values.cast(node.type, value, node.range);
}

Expr Evaluator::named(llvm::StringRef name, SourceRange place, Expr value) {
  // Names are for findings, and nothing that a probe computes ends up in one.
  return name.empty() || !value.type().isInteger() || (running != nullptr && !isRecording())
             ? value
             : pool.named(name, place, value);
}

Expr Evaluator::declare(uint32_t local) {
  const Variable &variable = frame->routine->locals[local];
  if (const std::optional<ObjectId> previous = frame->locals[local])
    Memory::erase(state.store, *previous);
  Object object;
  object.name = variable.name;
  object.space = running != nullptr ? MemorySpace::Local : MemorySpace::Host;
  object.origin = variable.range;
  object.variable = &variable;
  if (variable.bytes)
    object.bytes = pool.constant(*variable.bytes);
  const ObjectId id = memory.add(object, Filling::Uninitialised);
  Memory::put(state.store, id, *memory[id].initial);
  frame->locals[local] = id;
  return memory.addressOf(id);
}

// A variable keeps its initial value if nothing changes it, or if the program has only just begun.
void Evaluator::initialiseGlobal(ObjectId object, const Global &global) {
  const bool isChangeable =
      !global.isConst &&
      (global.isModified || (global.isExported && (!survey.linker.outline(survey.unit).hasMain ||
                                                   survey.linker.unitCount() > 1)));
  if (!global.initialiser || (isChangeable && (!startsAtMain || global.space != MemorySpace::Host)))
    return;
  const size_t unit = frame->routine.unit;
  const llvm::SaveAndRestore outer(state, State{});
  const llvm::SaveAndRestore onHost(running, static_cast<Launch *>(nullptr));
  const llvm::SaveAndRestore uniform(values.isInKernel, false);
  const llvm::SaveAndRestore depth(values.loopDepth, uint16_t{0});
  const llvm::SaveAndRestore keptAborts(aborts);
  invoke({&survey.linker.program(unit).functions[*global.initialiser], unit},
         {memory.addressOf(object)}, kVoid, {});
  // Zero is a placeholder for what other code will set, which may be out of sight.
  const Contents &initial = memory.contents(state.store, object);
  if (state.isLive &&
      (global.isConst || !isZeroed(initial) || (!isChangeable && !global.isExported)))
    memory[object].initial = &initial;
}

ObjectId Evaluator::global(uint32_t index) {
  const Global &global = survey.linker.program(frame->routine.unit).globals[index];
  if (global.isDynamicShared && dynamicShared) {
    if (Object &shared = memory[*dynamicShared]; shared.global == nullptr) {
      shared.name = global.variable.name;
      shared.global = &global;
    }
    return *dynamicShared;
  }
  if (const auto known = globals.find(&global); known != globals.end())
    return known->second;
  const bool isJoined = global.isExported && !global.linkName.empty();
  if (const auto known = exportedGlobals.find(global.linkName);
      isJoined && known != exportedGlobals.end())
    return globals[&global] = known->second;

  Object object;
  object.name = global.variable.name;
  object.space = global.space;
  object.origin = global.variable.range;
  object.variable = &global.variable;
  object.global = &global;
  object.isPreexisting = true;
  if (global.variable.bytes)
    object.bytes = pool.constant(*global.variable.bytes);
  const ObjectId id =
      memory.add(object, global.space == MemorySpace::Host ? Filling::Parameter : Filling::Opaque);
  globals[&global] = id;
  if (isJoined)
    exportedGlobals[global.linkName] = id;
  initialiseGlobal(id, global);
  return id;
}

Expr Evaluator::functionPointer(Routine routine) {
  const auto [entry, isNew] = functionPointers.try_emplace(routine.function);
  if (isNew) {
    entry->second = pool.function(static_cast<uint32_t>(routines.size()));
    routines.push_back(routine);
  }
  return entry->second;
}

Expr Evaluator::evaluate(NodeId id) {
  const Node &node = this->node(id);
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
  case Op::Builtin:
    return builtin(node);
  case Op::Binary:
    return binary(node);
  case Op::Not:
    return !operand(node, 0);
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
  case Op::Global:
    return memory.addressOf(global(static_cast<uint32_t>(node.value)));
  case Op::Function:
    return functionPointer(survey.linker.resolve(frame->routine.unit, node.value));
  case Op::Text:
    return memory.addressOf(textObject);
  case Op::Allocate: {
    Object object;
    object.name = node.text;
    object.space = static_cast<MemorySpace>(node.detail);
    object.bytes = operand(node, 0);
    object.origin = node.range;
    object.isIndirect = running != nullptr;
    const ObjectId allocated = memory.add(object, Filling::Opaque);
    Memory::put(state.store, allocated, *memory[allocated].initial);
    return memory.addressOf(allocated);
  }
  case Op::Offset: {
    const Expr pointer = operand(node, 0);
    Expr index = operand(node, 1);
    // Addresses wrap at 64 bits, so a huge unsigned index counts backwards.
    if (!kInt64.range().contains(index.range()))
      index = values.cast(kInt64, index);
    return advance(pointer, index * node.value);
  }
  case Op::Load: {
    const Expr pointer = operand(node, 0);
    record(pointer, node.type.bytes(), AccessKind::Read, node);
    return read(pointer, node.type, node, node.text);
  }
  case Op::Store:
    return store(node);
  case Op::Atomic:
    return atomic(node);
  case Op::Copy: {
    const llvm::SmallVector<Expr> ends = operands(node);
    copy(ends[0], ends[1], survey.linker.program(frame->routine.unit).layouts[node.value], node);
    break;
  }
  case Op::CopyBytes:
    copyBytes(node);
    break;
  case Op::Fill: {
    const llvm::SmallVector<Expr> area = operands(node);
    forget(area[0], area[1].isConstant() ? std::optional(area[1].value()) : std::nullopt,
           static_cast<Filling>(node.detail));
    break;
  }
  case Op::NameFields:
    nameFields(operand(node, 0), node.text, node.range);
    break;

  case Op::Call:
    return call(node);
  case Op::Launch:
    launch(node);
    break;
  case Op::OptIn: {
    const llvm::SmallVector<Expr> request = operands(node);
    const bool isKnown = request[0].is(ExprKind::Function);
    optIns[isKnown ? routines[request[0].index()].function : nullptr] =
        isKnown && request[1].loopDepth() == 0 ? request[1] : pool.constant(kMaxSharedBytes);
    break;
  }
  case Op::Barrier:
    barrier(node);
    break;
  case Op::Unseen:
    noteUnseenCode(static_cast<Company>(node.value), operands(node));
    if (running != nullptr && node.detail != 0)
      survey.skipped.try_emplace(running->chevrons, "part of its kernel has errors");
    break;

  case Op::Sequence:
    return sequence(node);
  case Op::If:
    return choose(
        operand(node, 0), node.type, [&] { return operand(node, 1); },
        [&] { return operand(node, 2); });
  case Op::Loop:
    runLoop(*this, node);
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
    ++aborts;
    state = State::dead();
    break;
  }
  return nothing;
}

} // namespace indexlint
