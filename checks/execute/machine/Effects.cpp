#include "checks/execute/machine/Machine.h"
#include "checks/model/program/Maths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

#include <cmath>

namespace indexlint::execute {
namespace {

/// What `cudaMalloc` answers when there is no room.
constexpr uint32_t kOutOfMemory = 2;
constexpr int64_t kStepsOfEffect = 6;

Word applyMaths(const Function &function, const Node &node, llvm::ArrayRef<Word> given) {
  uint32_t marks = 0;
  for (const Word operand : given)
    marks |= operand.marks;
  const auto opacity = static_cast<Opacity>(node.detail);
  Word result{0, kUnknown | (opacity != Opacity::Exchanged ? marks : 0)};
  if (opacity != Opacity::Computed || (marks & kNotKnown) != 0)
    return result;
  llvm::SmallVector<MathsOperand, 3> operands;
  for (const auto [id, word] : llvm::zip_equal(node.operands, given))
    operands.push_back({function.nodes[id].type, realOf(word, function.nodes[id].type), word.bits});
  if (const std::optional<MathsOperand> computed = computeMaths(node.text, node.type, operands)) {
    result = node.type.isFloat() ? wordOf(computed->real, node.type)
                                 : Word{extended(computed->bits, node.type)};
    result.marks |= marks;
  }
  return result;
}

Byte byteOf(const Node &fill, llvm::ArrayRef<Word> given) {
  if (given.size() > 2 && given[2].isKnown())
    return {static_cast<uint8_t>(given[2].bits), static_cast<uint8_t>(given[2].marks)};
  return static_cast<Filling>(fill.detail) == Filling::Zero ? Byte() : kUnknownByte;
}

} // namespace

bool Machine::runHost(link::Routine routine, llvm::ArrayRef<Word> arguments, Launcher onLaunch) {
  launcher = onLaunch;
  Thread host;
  enter(host, table.codeAt(table.pointerTo(routine)), arguments, nullptr);
  resume(host);
  return host.wait == Wait::Ended && !hasHalted;
}

bool Machine::runLauncher(link::Routine entry, const llvm::StringMap<int64_t> &values,
                          Launcher onLaunch) {
  std::vector<Word> arguments;
  for (const auto [parameter, variable] : llvm::zip(entry->parameters, entry->locals)) {
    const auto given = values.find(variable.name);
    if (given != values.end())
      arguments.push_back({static_cast<uint64_t>(given->second)});
    else if (parameter.type.isPointer())
      arguments.push_back({addressOf(
          memory.add({.space = MemorySpace::Global, .bytes = kEndless, .name = variable.name},
                     kOpenArgument))});
    else
      arguments.push_back(chooseSize(parameter.type));
  }
  return runHost(entry, arguments, onLaunch);
}

bool Machine::runMain(link::Routine main, unsigned argumentCount, Launcher onLaunch) {
  mainUnit = main.unit;
  const Program &program = table.linker.program(main.unit);
  for (const uint32_t index : program.startup)
    if (const std::optional<uint32_t> initialiser = program.globals[index].initialiser)
      runApart({&program.functions[*initialiser], main.unit},
               global(table.numberOf({main.unit, index})));
  const Word names{addressOf(
      memory.add({.bytes = (argumentCount + 2) * sizeof(uint64_t), .holdsPointers = true}, {}))};
  memory.store(names.bits, sizeof(uint64_t), {addressOf(kTextRegion), kAdrift});
  for (unsigned position = 1; position <= argumentCount; ++position)
    memory.store(names.bits + (position * sizeof(uint64_t)), sizeof(uint64_t),
                 placeText(std::to_string(chooseSize(kInt64).bits), kChosen));
  const Bytecode &code = table.codeAt(table.pointerTo(main));
  hasReadInput |= !main->parameters.empty() && (code.uses[0] != 0 || code.isInMemory[0]);
  return runHost(main, {{argumentCount + 1}, names, kUnknownWord}, onLaunch);
}

void Machine::runApart(link::Routine routine, llvm::ArrayRef<Word> arguments) {
  const llvm::SaveAndRestore onHost(grid, static_cast<const Grid *>(nullptr));
  const llvm::SaveAndRestore apartFromStreams(isTraced, false);
  const llvm::SaveAndRestore noLaunches(launcher, Launcher());
  const llvm::SaveAndRestore unwatched(watcher, std::optional<Watcher>());
  Thread apart;
  enter(apart, table.codeAt(table.pointerTo(routine)), arguments, nullptr);
  resume(apart);
  end(apart);
}

Allocation Machine::allocationOf(const Global &variable) {
  return {.space = variable.space,
          .bytes = variable.variable.isSizeGuessed ? kEndless
                                                   : variable.variable.bytes.value_or(kEndless),
          .name = variable.variable.name,
          .origin = variable.variable.range,
          .global = &variable,
          .isOnBothSides = variable.isManaged};
}

RegionId Machine::makeGlobal(const Global &variable) {
  const RegionId id = memory.add(allocationOf(variable), kUnknownByte);
  if (!variable.isConst)
    (variable.space == MemorySpace::Host ? globalsOnHost : globalsOnDevice).push_back(id);
  memory[id].isWatched = grid != nullptr && !watcher && variable.space == MemorySpace::Global;
  if (memory[id].isWatched)
    writable.insert(id);
  return id;
}

Word Machine::global(uint32_t number) {
  const CodeTable::GlobalPlace place = table.globals[number];
  const Program &program = table.linker.program(place.unit);
  const Global &variable = program.globals[place.index];
  globals.resize(std::max(globals.size(), table.globals.size()));
  if (variable.space == MemorySpace::Shared)
    return sharedVariable(number, variable);
  if (globals[number] == 0 && !variable.linkName.empty() && (variable.isExported || watcher))
    globals[number] = linkedGlobals.lookup(variable.linkName);
  if (globals[number] != 0)
    return {addressOf(globals[number])};
  const Word address{addressOf(globals[number] = makeGlobal(variable))};
  if (variable.isExported && !variable.linkName.empty())
    linkedGlobals[variable.linkName] = regionOf(address.bits);
  const auto [writers, isNew] = globalWriters.try_emplace(place.unit);
  if (isNew && mainUnit && place.unit != mainUnit)
    writers->second = link::findGlobalWriters(program, table.linker.outline(place.unit).calls);
  const bool isSetAtStartUp = place.unit == mainUnit
                                  ? llvm::is_contained(program.startup, place.index)
                                  : mainUnit && writers->second[place.index].runAtStartUp;
  const bool mayHaveChanged =
      !variable.isConst && (variable.isModified || (variable.isExported && mainUnit)) &&
      (!mainUnit ||
       (variable.space == MemorySpace::Host ? mayHaveSetHostGlobals : mayHaveSetDeviceGlobals));
  if (variable.initialiser && !isSetAtStartUp && !mayHaveChanged)
    runApart({&program.functions[*variable.initialiser], place.unit}, address);
  return address;
}

Word Machine::allocate(Thread &thread, const Node &node, Word bytes) {
  const auto space = static_cast<MemorySpace>(node.detail);
  const bool isOnDevice = (node.value & kOnDeviceAlone) != 0;
  if (bytes.isKnown() && bytes.bits > (isOnDevice ? gpuBytes : kEndless / 2)) {
    // The program goes on as it would on a GPU that is too small, if it tests for that at all.
    status = kOutOfMemory;
    return kUnknownWord;
  }
  const bool isSized = bytes.isKnown() && !thread.isInDoubt();
  const RegionId id = memory.add({.space = grid != nullptr ? MemorySpace::Global : space,
                                  .bytes = isSized ? bytes.bits : kEndless,
                                  .name = node.text,
                                  .origin = node.range,
                                  .isPageable = space == MemorySpace::Host && grid == nullptr,
                                  .isOnDeviceAlone = isOnDevice,
                                  .isOnBothSides = (node.value & kOnBothSides) != 0},
                                 isOnDevice && isSized ? kUnsetByte : kUnknownByte);
  memory[id].sizeMarks = bytes.marks & (kChosen | kMadeUp | kTypical);
  return {addressOf(id)};
}

// A variable that is declared within an arm is that arm's own.
void Machine::declare(Thread &thread, const Instruction &instruction, Word address) {
  Memory::Region &region = memory[regionOf(address.bits)];
  if (thread.isInDoubt() && (thread.frames.size() > thread.forks.back().depth ||
                             &instruction > thread.forks.back().branch))
    region.arm = thread.forks.back().arm;
  if (isSure(thread, region))
    memory.fill(address.bits, region.bytes, kUnknownByte);
  else
    memory.forget(address.bits, region.bytes);
}

// What is read outside loops and into variables is taken for sizes, and the rest for data.
void Machine::runFill(Thread &thread, const Instruction &instruction, llvm::ArrayRef<Word> given) {
  const Node &node = *instruction.node;
  Byte byte = byteOf(node, given);
  if (static_cast<Filling>(node.detail) == Filling::Input || node.value != 0) {
    hasReadInput = hasOpenInput = true;
    const Memory::Region *region = memory.find(given[0].bits);
    const bool isArray =
        region != nullptr && region->isPageable && given[1].bits > sizeof(uint64_t);
    if (choices)
      byte = instruction.isInLoop || isArray ? kOpenData : kOpenSize;
  }
  if (const Memory::Region *region = given[0].isKnown() ? memory.find(given[0].bits) : nullptr;
      followsHost() && region != nullptr && region->isOnBothSides && given[1].isKnown())
    noteTouch(thread, node, given[0], given[1].bits, AccessKind::Write);
  fill(thread, given[0], given[1], byte);
}

Word Machine::effect(Thread &thread, const Instruction &instruction) {
  const Node &node = *instruction.node;
  const link::Routine routine = thread.frames.back().code->routine;
  const llvm::ArrayRef<Word> given(thread.locals() + instruction.a, instruction.b);
  Memory::Region *region =
      !given.empty() && (given[0].marks & kUnknown) == 0 ? memory.find(given[0].bits) : nullptr;
  fuel -= kStepsOfEffect;
  switch (node.op) {
  case Op::Unknown:
    return applyMaths(*routine.function, node, given);
  case Op::Ceil:
  case Op::Floor: {
    const double real = realOf(given[0], routine->nodes[node.operands[0]].type);
    const Word rounded =
        wordOf(node.op == Op::Ceil ? std::ceil(real) : std::floor(real), node.type);
    return {rounded.bits, rounded.marks | given[0].marks};
  }
  case Op::Property:
    return {given[2].bits, given[2].marks | (given[0].bits != given[1].bits ? kTypical : 0U)};
  case Op::Status:
    return {std::exchange(status, 0)};
  case Op::OnDevice:
    return grid != nullptr ? given[0] : kUnknownWord;
  case Op::IsCertain:
    return {given[0].isKnown() ? given[0].bits : 0};
  case Op::MostThreads: {
    const link::Routine *kernel = table.routineAt(given[0]);
    return kernel != nullptr ? Word{(*kernel)->maxThreads.value_or(kMaxThreadsPerBlock)}
                             : kUnknownWord;
  }
  case Op::Input:
    if (node.detail != 0 && region != nullptr &&
        region->holds(offsetOf(given[0].bits), kPointer.bytes()))
      return numberIn(memory.load(given[0].bits, kPointer.bytes()), node.type);
    return numberIn(given.empty() ? kUnknownWord : given[0], node.type);
  case Op::Text: {
    const auto [known, isNew] = literals.try_emplace(node.text);
    return isNew ? known->second = placeText(node.text, 0) : known->second;
  }
  case Op::Declare:
    declare(thread, instruction, given[0]);
    break;
  case Op::Allocate:
    return allocate(thread, node, given[0]);
  case Op::Free:
    if (followsHost() && region != nullptr && region->isOnDeviceAlone)
      noteTransfer(thread, node, given);
    if (region != nullptr && !thread.isInDoubt() && region->space == MemorySpace::Global)
      region->isFreed = true;
    break;
  case Op::Pin:
    if (region != nullptr) {
      region->isPageable = false;
      region->isPinned = true;
      region->isOnBothSides |= region->space == MemorySpace::Host;
    }
    return given[0];
  case Op::Grow:
    if (region != nullptr && region->bytes != kEndless)
      memory.makeEndless(regionOf(given[0].bits));
    break;
  case Op::Atomic:
    return atomic(thread, instruction, given);
  case Op::Copy: {
    const Layout &layout = table.linker.program(routine.unit).layouts[node.value];
    chooseLeaves(given[1], layout);
    copy(thread, instruction, given[0], given[1],
         layout.isGuessed ? kUnknownWord : Word{layout.bytes});
    break;
  }
  case Op::CopyBytes:
    copy(thread, instruction, given[0], given[1], given[2]);
    break;
  case Op::Fill:
    runFill(thread, instruction, given);
    break;
  case Op::Launch:
    if (grid == nullptr && launcher)
      launcher(thread, node, given);
    else if (!watcher)
      hasHalted = true;
    break;
  case Op::Transfer:
    if (followsHost())
      noteTransfer(thread, node, given);
    readBacks +=
        node.detail == 0 && region != nullptr && region->space == MemorySpace::Global ? 1 : 0;
    break;
  case Op::OptIn:
    hasOptedIn = true;
    break;
  case Op::Barrier:
  case Op::Warp:
    waitAt(thread, instruction);
    break;
  case Op::Fence:
    if (grid != nullptr && !watcher)
      order.fence(thread, node.strength);
    break;
  case Op::Gate:
    return passGate(thread, instruction, given);
  case Op::Stream:
    if (followsHost()) {
      orderStreams(thread, node, given);
      fuel -= streams->takeCost();
    }
    break;
  case Op::Remote:
    return inOtherBlock(given[0], given[1]);
  case Op::Cast:
    return convertShared(given[0], node.type);
  case Op::Tensor:
  case Op::Keep:
  case Op::Unseen:
    runUnseen(thread, node, given);
    break;
  default:
    break;
  }
  return kUnknownWord;
}

} // namespace indexlint::execute
