#include "checks/execute/machine/Machine.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::execute {
namespace {

const Parameter *parameterOf(const Function *callee, size_t position) {
  return callee != nullptr && position < callee->parameters.size() ? &callee->parameters[position]
                                                                   : nullptr;
}

bool isLibrary(const Function *callee) {
  return callee != nullptr && callee->definition == Definition::Library;
}

} // namespace

void Machine::handOver(const Function *callee, llvm::ArrayRef<Word> arguments) {
  // A library's objects keep what they are given, and its handles keep memory of the device.
  const Parameter *first = parameterOf(callee, 0);
  const bool keepsAll =
      !isLibrary(callee) || (first != nullptr && first->isWritable && !first->mayBeKept);
  Regions given;
  for (const Word argument : arguments)
    if ((argument.marks & kUnknown) == 0 && memory.find(argument.bits) != nullptr)
      given.insert(regionOf(argument.bits));
  Regions inner;
  for (const RegionId id : given) {
    Regions reached;
    reached.insert(id);
    memory.addReachable(reached);
    inner.insert_range(llvm::drop_begin(reached));
  }
  const auto keep = [&](RegionId id) {
    if (grid == nullptr && id != kTextRegion && (keepsAll || memory[id].space != MemorySpace::Host))
      memory.markEscaped(id);
  };
  for (const RegionId id : inner) {
    keep(id);
    memory.forget(id);
  }
  Thread sure;
  for (const auto [position, argument] : llvm::enumerate(arguments)) {
    const Parameter *parameter = parameterOf(callee, position);
    // An address may go as a number, as it does in the driver's interface.
    const bool isAddress =
        given.contains(regionOf(argument.bits)) && (argument.marks & kUnknown) == 0;
    if (parameter != nullptr && (parameter->type.isPointer() ? !parameter->isWritable : !isAddress))
      continue;
    if (isAddress && (parameter == nullptr || parameter->mayBeKept || !parameter->type.isPointer()))
      keep(regionOf(argument.bits));
    if (isAddress || parameter != nullptr)
      fill(sure, argument,
           parameter != nullptr && parameter->targetBytes ? Word{*parameter->targetBytes}
                                                          : kUnknownWord,
           kUnknownByte);
  }
}

void Machine::forgetGlobals(bool isInSight) {
  mayHaveSetHostGlobals = mayHaveSetDeviceGlobals = true;
  Regions reached;
  for (const RegionId id : llvm::concat<RegionId>(globalsOnHost, globalsOnDevice))
    if (const Global &variable = *memory[id].global;
        variable.isExported || (isInSight && variable.isModified))
      reached.insert(id);
  memory.addReachable(reached);
  for (const RegionId id : reached)
    memory.markEscaped(id);
}

Word Machine::callUnseen(Thread &thread, const Instruction &site, llvm::ArrayRef<Word> given) {
  const Node &node = *site.node;
  const link::Routine *routine = table.routineAt(given[0]);
  const Function *callee = routine != nullptr ? routine->function : nullptr;
  const llvm::ArrayRef<Word> arguments = given.drop_front();
  const bool isOfLibrary = isLibrary(callee) && !callee->mayCallBack;
  if (grid == nullptr && isOfLibrary && callee->name == "rand" && arguments.empty()) {
    hasChosenData = true;
    return {random(), kChosen};
  }
  Word result = kUnknownWord;
  for (const Word argument : arguments)
    result.marks |= argument.isGarbage() ? argument.marks : 0;
  if (grid != nullptr) {
    for (const auto [position, argument] : llvm::enumerate(arguments))
      if (const Parameter *parameter = parameterOf(callee, position);
          watcher && parameter != nullptr && parameter->targetBytes)
        reach(thread, site, argument, *parameter->targetBytes, AccessKind::Read);
    isUncertain |= !isLibrary(callee);
    isAbandoned |= !isLibrary(callee) && !watcher;
    handOver(callee, arguments);
    if (static_cast<Cooperation>(node.detail) != Cooperation::None)
      waitAt(thread, site);
    return result;
  }
  if (node.value != 0 && (isOfLibrary || !isLibrary(callee)))
    return result;
  // C's and C++'s own libraries wait for no stream.
  if (!isOfLibrary || static_cast<Cooperation>(node.detail) != Cooperation::None)
    runUnseenOnHost();
  handOver(callee, arguments);
  if (!isOfLibrary)
    forgetGlobals(callee == nullptr || callee->definition != Definition::Elsewhere);
  if (!isOfLibrary || !arguments.empty())
    memory.forgetEscaped(/*isDeviceAlone=*/isOfLibrary);
  return result;
}

void Machine::runUnseen(Thread &thread, const Node &node, llvm::ArrayRef<Word> given) {
  if (node.op == Op::Keep) {
    for (const Word value : given.drop_front())
      if ((value.marks & kUnknown) == 0 && memory.find(value.bits) != nullptr)
        memory.markEscaped(regionOf(value.bits));
    return;
  }
  const auto kind =
      node.op == Op::Unseen ? static_cast<UnseenCode>(node.detail) : UnseenCode::Construct;
  if (kind == UnseenCode::Mention)
    return fill(thread, given[0], given[1], kUnknownByte);
  if (kind == UnseenCode::Surface || kind == UnseenCode::Belief)
    return void(hasAssumedBranch |= kind == UnseenCode::Belief);
  // What is captured runs at any time, and on other data.
  hasHalted |= kind == UnseenCode::Capture;
  if (kind != UnseenCode::ReadingAssembly && !watcher)
    handOver(nullptr, given);
  const bool hidesCode = kind == UnseenCode::Errors || kind == UnseenCode::Absent;
  if (grid == nullptr) {
    hasAssumedBranch |= hidesCode;
    runUnseenOnHost();
    // It may have launched anything, on any memory that it can name.
    if (kind == UnseenCode::Modelled || kind == UnseenCode::Errors)
      memory.forgetDeviceData();
    return memory.forgetEscaped(/*isDeviceAlone=*/!hidesCode);
  }
  hasPassedErrors |= kind == UnseenCode::Errors;
  if (watcher)
    return;
  // A statement that is lost may have been a guard.
  isAbandoned |= hidesCode;
  if (kind == UnseenCode::WritingAssembly &&
      llvm::any_of(given, [](Word each) { return !each.isKnown(); }))
    memory.forgetStrays(/*isDeviceAlone=*/true);
  if (kind != UnseenCode::Modelled && static_cast<Cooperation>(node.value) != Cooperation::None)
    waitAt(thread, *std::prev(thread.next));
}

Regions Machine::writableBy(Word kernel, llvm::ArrayRef<Word> arguments) {
  const link::Routine *routine = table.routineAt(kernel);
  const Bytecode *code = routine != nullptr && (*routine)->definition == Definition::Here &&
                                 (*routine)->parameters.size() == arguments.size()
                             ? &table.codeAt(kernel)
                             : nullptr;
  Regions reached;
  Regions found;
  reached.insert_range(globalsOnDevice);
  for (const auto [position, argument] : llvm::enumerate(arguments)) {
    const bool isWritten = code == nullptr || code->isInMemory[position] ||
                           (code->uses[position] & kWrittenThrough) != 0;
    if ((argument.marks & kUnknown) != 0 || memory.find(argument.bits) == nullptr)
      continue;
    Regions own;
    own.insert(regionOf(argument.bits));
    memory.addReachable(own);
    found.insert_range(llvm::drop_begin(own, isWritten ? 0 : 1));
  }
  memory.addReachable(reached);
  found.insert_range(reached);
  found.remove_if([&](RegionId id) {
    const Allocation &each = memory[id];
    return each.space == MemorySpace::Constant ||
           (each.space == MemorySpace::Host && !each.isPinned &&
            (!each.isPageable || !each.hasEscaped));
  });
  return found;
}

void Machine::passOver(Word kernel, llvm::ArrayRef<Word> arguments) {
  mayHaveSetDeviceGlobals = true;
  for (const RegionId id : writableBy(kernel, arguments))
    memory.forget(id);
  memory.forgetStrays(/*isDeviceAlone=*/true);
}

} // namespace indexlint::execute
