#include "checks/evaluate/launch/Launches.h"

#include "checks/model/symbolic/ExprWalk.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace indexlint::evaluate {
namespace {

constexpr uint64_t kStepsPerKernel = 2'000'000;
/// Beyond this, a further instantiation has its launch checked but not its body, so that the file
/// is not lost to the limit on memory.
constexpr uint64_t kLargestFootprint = uint64_t{768} << 20;

/// Under `switch (threads) { case 64: ...`, an extent that is not modelled is known after all.
void pinExtents(Launch &launch) {
  for (Expr &extent : llvm::concat<Expr>(launch.grid.axes, launch.block.axes)) {
    if (!extent.has(SymbolKind::Opaque))
      continue;
    for (const Expr fact : conjunctsOf(launch.facts)) {
      if (fact.is(Operator::Equal) && fact.operand(0).core() == extent.core() &&
          fact.operand(1).isConstant() &&
          Interval{1, kMaxThreadsPerBlock}.contains(fact.operand(1).value()))
        extent = extent.pool().constant(fact.operand(1).value(), extent.type());
    }
  }
}

/// What a pointer may be. A kernel is one of them however many of the host's branches lead to it.
ExprSet targetsOf(Expr pointer) {
  ExprSet targets;
  walk(pointer, [&](Expr node) {
    if (node.type().isPointer() && !node.is(ExprKind::Select))
      targets.insert(node);
    return node.type().isPointer() && node.is(ExprKind::Select);
  });
  return targets;
}

Expr whenItIs(Expr pointer, Expr target) {
  return Rewriter([&](Expr node) -> std::optional<Expr> {
    if (!node.type().isPointer())
      return node;
    return node.is(ExprKind::Select) ? std::nullopt
                                     : std::optional(node.pool().boolean(node == target));
  })(pointer);
}

/// The function beyond so many wrappers, or the one around it if that is a lambda.
const Function *launcherAt(const Frame *frame, size_t wrappers) {
  for (size_t depth = 0; frame->caller != nullptr && frame->caller->routine.function != nullptr &&
                         (depth < wrappers || frame->routine->name == "operator()");
       ++depth)
    frame = frame->caller;
  return frame->routine.function;
}

} // namespace

Dim3 Launches::readExtent(Expr address, const Node &source) {
  Dim3 result;
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    const llvm::StringRef name = pool.keep(source.text + "." + kAxisNames[axis]);
    const Expr extent =
        pointers.read(pointers.advance(address, pool.constant(Int{axis} * kUInt32.bytes())),
                      kUInt32, source, name);
    // What branches or a loop have left in a variable has no name of its own.
    const bool isNameless = extent.is(ExprKind::Select) && extent.has(SymbolKind::Opaque);
    result.axes[axis] = isNameless ? machine.named(name, source.range, extent) : extent;
  }
  return result;
}

std::vector<Expr> Launches::unpackArguments(link::Routine kernel, Expr array, const Node &source) {
  std::vector<Expr> arguments;
  for (const auto [position, parameter] : llvm::enumerate(kernel->parameters)) {
    const Expr address =
        pointers.read(pointers.advance(array, pool.constant(Int{kPointer.bytes()} * position)),
                      kPointer, source, {});
    arguments.push_back(parameter.layout ? address
                                         : pointers.read(address, parameter.type, source,
                                                         kernel->locals[position].name));
  }
  return arguments;
}

void Launches::launch(const Node &node) {
  const Expr pointer = machine.operand(node, 0);
  Launch launch;
  launch.chevrons = launch.range = node.range;
  launch.stamp = node.text;
  launch.mayBeCooperative = (node.detail & kMayBeCooperative) != 0;
  launch.grid = readExtent(machine.operand(node, 1), machine.node(node.operands[1]));
  launch.block = readExtent(machine.operand(node, 2), machine.node(node.operands[2]));
  launch.gridRange = machine.node(node.operands[1]).range;
  launch.blockRange = machine.node(node.operands[2]).range;
  launch.dynamicSharedBytes = machine.operand(node, 3);
  llvm::SmallVector<Expr> given = machine.operands(node, 4);
  if (node.value != 0)
    launch.cluster = readExtent(given.pop_back_val(), machine.node(node.operands.back()));
  if (!state.isLive)
    return;
  ++machine.launchesMet;
  if (running != nullptr)
    running->launchesChildren = true;
  std::optional<Rewriter> settling =
      running == nullptr && machine.isRecording() ? tensors.settle(state.path) : std::nullopt;
  const llvm::SaveAndRestore current(machine.settling, settling ? &*settling : machine.settling);
  for (Expr &value : llvm::concat<Expr>(launch.grid.axes, launch.block.axes, given,
                                        llvm::MutableArrayRef(launch.dynamicSharedBytes)))
    value = machine.settled(value);
  const auto forEachKernel = [&](KernelAction action) {
    for (const Expr target : targetsOf(pointer)) {
      const llvm::SaveAndRestore before(state);
      const llvm::SaveAndRestore keptAborts(machine.aborts);
      for (const Expr test : conjunctsOf(whenItIs(pointer, target)))
        state.assume(test);
      calls.forEachCallee(target, kVoid, [&](std::optional<link::Routine> kernel) {
        const bool isPacked = (node.detail & kPackedArguments) != 0;
        action(kernel, kernel && isPacked ? unpackArguments(*kernel, given.front(), node)
                                          : std::vector<Expr>(given.begin(), given.end()));
        return machine.nothing;
      });
    }
  };
  const Objects reachable = deviceMemoryFrom(given);
  const size_t launchesBefore = launches.size();
  // Before the kernel is read, since a thread may see what any other one writes.
  forgetWhatItWrites(launch, reachable, forEachKernel);
  if (machine.isRecording() && frame->routine.unit == file.unit)
    forEachKernel([&](std::optional<link::Routine> kernel, std::vector<Expr> arguments) {
      if (kernel)
        launchKernel(node, *kernel, launch, std::move(arguments));
      else
        file.skipped.try_emplace(node.range, "its kernel is a pointer of unknown value");
    });
  forgetData(launches.size() == launchesBefore + 1 && pointer.is(ExprKind::Function) &&
                     running == nullptr
                 ? &launches.back()
                 : nullptr,
             reachable);
}

std::optional<std::string> Launches::reasonToSkip(link::Routine kernel,
                                                  size_t argumentCount) const {
  if (kernel->definition == Definition::Broken)
    return "its kernel has errors or a jump that is not followed";
  if (kernel->droppedBody.isValid())
    return "the preprocessor drops the body of its kernel";
  if (kernel->definition != Definition::Here || argumentCount != kernel->parameters.size())
    return "the body of its kernel is not in the files given";
  return std::nullopt;
}

// To a child grid, the thread that launched it is a choice that the host might as well have made.
void Launches::adoptParentThread(Launch &launch, std::vector<Expr> &arguments) {
  launch.facts.insert(launch.facts.begin(), running->facts.begin(), running->facts.end());
  for (unsigned axis = 0; axis < kAxes; ++axis)
    llvm::append_values(launch.facts, running->threadIdx[axis] < running->block[axis],
                        running->blockIdx[axis] < running->grid[axis]);
  // The parent was not refused.
  launch.facts.push_back(running->block.volume() <= kMaxThreadsPerBlock);
  Rewriter adopt([&](Expr node) -> std::optional<Expr> {
    if (!node.has(Traits::perThread()))
      return node;
    if (!node.is(ExprKind::Symbol))
      return std::nullopt;
    Symbol symbol = node.symbol();
    symbol.isPerThread = false;
    if (node.has(Traits::coordinates()))
      symbol.kind = SymbolKind::Counter;
    return pool.symbol(symbol, node.type());
  });
  launch.facts = adopt(launch.facts);
  launch.dynamicSharedBytes = adopt(launch.dynamicSharedBytes);
  for (Expr &value : llvm::concat<Expr>(launch.grid.axes, launch.block.axes, arguments))
    value = adopt(value);
  for (const Expr argument : arguments) {
    if (!argument.is(ExprKind::Address) || memory[argument.index()].space != MemorySpace::Local)
      continue;
    for (const Cell &cell : memory.contents(state.store, argument.index()).cells)
      memory.write(state.store, argument.index(), {cell.offset, cell.type, adopt(cell.value)});
  }
}

void Launches::bindArguments(link::Routine kernel, Launch &launch, std::vector<Expr> &arguments) {
  for (const auto [position, parameter] : llvm::enumerate(kernel->parameters)) {
    Expr &value = arguments[position];
    Argument &argument = launch.arguments.emplace_back();
    argument.name = kernel->locals[position].name;
    if (!parameter.layout) {
      argument.bytes = parameter.type.bytes();
      argument.contents.emplace(0, Scalar{parameter.type, value});
      continue;
    }
    const Layout &layout = file.linker.program(kernel.unit).layouts[*parameter.layout];
    Object copied;
    copied.name = kernel->locals[position].name;
    copied.space = MemorySpace::Local;
    copied.bytes = pool.constant(layout.bytes);
    copied.origin = kernel->locals[position].range;
    copied.variable = &kernel->locals[position];
    const ObjectId object = memory.add(copied, Filling::Opaque);
    argument.bytes = layout.bytes;
    for (const Layout::Leaf &leaf : layout.leaves) {
      const Expr member = pointers.read(pointers.advance(value, pool.constant(leaf.offset)),
                                        leaf.type, Node{}, pool.keep(argument.name + leaf.name));
      argument.contents.emplace(leaf.offset, Scalar{leaf.type, member});
      memory.write(state.store, object,
                   {leaf.offset, leaf.type,
                    machine.named(pool.keep(argument.name + leaf.name), copied.origin, member)});
    }
    value = memory.addressOf(object);
  }
}

void Launches::runKernel(link::Routine kernel, Launch &launch, llvm::ArrayRef<Expr> arguments) {
  const llvm::SaveAndRestore current(running, &launch);
  const llvm::SaveAndRestore onDevice(values.isInKernel, true);
  const llvm::SaveAndRestore<const Frame *> caller(machine.kernelCaller, frame);
  const llvm::SaveAndRestore ownSteps(machine.steps, uint64_t{0});
  const llvm::SaveAndRestore ownLimit(machine.stepLimit,
                                      memory.footprint() > kLargestFootprint &&
                                              file.evaluatedKernels.contains(kernel->range)
                                          ? 0
                                          : kStepsPerKernel);
  const llvm::SaveAndRestore ownUnrolling(machine.unrollFactor, 1U);
  for (uint8_t axis = 0; axis < kAxes; ++axis) {
    const auto coordinate = [&](SymbolKind kind, Int limit) {
      return values.fresh({.kind = kind, .name = {}, .range = {0, limit - 1}, .axis = axis},
                          kUInt32);
    };
    launch.threadIdx.axes[axis] =
        coordinate(SymbolKind::ThreadIdx,
                   launch.is(LaunchKind::Assumed) && axis != 0 ? 1 : kMaxBlockExtent[axis]);
    launch.blockIdx.axes[axis] =
        coordinate(SymbolKind::BlockIdx, launch.is(LaunchKind::Assumed) ? 1 : kMaxGridExtent[axis]);
  }
  Object shared;
  shared.space = MemorySpace::Shared;
  shared.bytes = launch.dynamicSharedBytes;
  shared.origin = launch.range;
  shared.isPreexisting = true;
  const llvm::SaveAndRestore ownShared(machine.dynamicShared,
                                       std::optional(memory.add(shared, Filling::Opaque)));
  for (const Argument &argument : launch.arguments) {
    for (const Scalar &member : llvm::make_second_range(argument.contents)) {
      for (const Pointee &target : pointers.targetsOf(member.value))
        recorder.describeBuffer(target.object);
    }
  }
  state.path.clear();
  for (size_t scope = 0; scope < Phase().counts.size(); ++scope)
    machine.setPhase(scope, pool.constant(0));
  calls.invoke(kernel, arguments, kVoid, {});
  launch.isTruncated |= machine.isOverBudget();
  launch.staleValues.assign(memory.staleValues.begin(), memory.staleValues.end());
  for (auto &[id, buffer] : launch.buffers)
    if (const Object &object = memory[id];
        object.hasGuessedOffsets !=
        (object.variable != nullptr && object.variable->isSizeGuessed)) {
      buffer.bytes.reset();
      buffer.shape.clear();
    }
}

// A function that is handed the kernel, the grid and the block has no say in the launch.
void Launches::skipWrappers(link::Routine kernel, Launch &launch) {
  for (const Frame *active = frame; active != nullptr && active->callRange.isValid();
       active = active->caller) {
    const auto isOwn = [&](Expr extent) { return extent.core().id() >= active->firstValue; };
    const auto namesKernel = [&](const Node &node) {
      return node.op == Op::Function &&
             file.linker.resolve(active->routine.unit, node.value).function == kernel.function;
    };
    if (llvm::any_of(llvm::concat<Expr>(launch.grid.axes, launch.block.axes), isOwn) ||
        llvm::any_of(active->routine->nodes, namesKernel))
      return;
    launch.range = launch.gridRange = launch.blockRange = active->callRange;
    launch.calls.pop_back();
  }
}

void Launches::launchKernel(const Node &node, link::Routine kernel, Launch launch,
                            std::vector<Expr> arguments) {
  if (const std::optional<std::string> reason = reasonToSkip(kernel, arguments.size())) {
    file.skipped.try_emplace(node.range, *reason);
    return;
  }
  // A kernel that launches itself has been seen once it has been seen launched by itself.
  unsigned nesting = 0;
  for (const Frame *active = frame; active != nullptr; active = active->caller)
    nesting += active->routine.function == kernel.function ? 1 : 0;
  if (nesting > 1)
    return;

  const llvm::SaveAndRestore host(state);
  if (kernel->isElementwise)
    launch.kind = LaunchKind::Library;
  if (machine.doubts.has(Doubt::AssumedCalls))
    launch.kind = LaunchKind::Prepared;
  launch.kernel = kernel.function;
  launch.kernelUnit = file.linker.outline(kernel.unit).file;
  launch.kernelUnitIndex = kernel.unit;
  launch.hasOtherLaunchers = file.facts.launchersOf(*kernel.function).size() > 1;
  launch.doubts = machine.doubts;
  launch.calls = machine.callStack(nullptr);
  skipWrappers(kernel, launch);
  launch.launcher = launcherAt(frame, machine.callStack(nullptr).size() - launch.calls.size());
  llvm::transform(state.path, std::back_inserter(launch.facts),
                  [&](Expr fact) { return machine.settled(fact); });
  assumptions.addFacts(launch);
  const std::map<ObjectId, Expr> statedExtents = assumptions.extents();
  pinExtents(launch);
  if (running != nullptr)
    adoptParentThread(launch, arguments);
  bindArguments(kernel, launch, arguments);
  applyAttributes(kernel, launch);

  std::set<size_t> &contexts = file.contexts[{&node, kernel.function}];
  const LaunchKey key = keyOf(launch, statedExtents, memory, state.store);
  if (!contexts.insert(key.withFacts).second)
    return;
  launch.usedFiles = machine.hostFiles();
  // A graph's kernel finds in constant memory what is there when the graph is launched.
  for (const ObjectId id : machine.deviceGlobals)
    if (machine.defersLaunches && memory[id].space == MemorySpace::Constant)
      pointers.forgetValues(id);
  if (!traces.recall(kernel, key, launch)) {
    runKernel(kernel, launch, arguments);
    traces.keep(kernel, key, launch);
  }
  for (auto &[id, buffer] : launch.buffers)
    if (const auto stated = statedExtents.find(id);
        stated != statedExtents.end() && !buffer.bytes) {
      buffer.bytes = stated->second;
      buffer.isGiven = true;
    }
  readBacksBefore.push_back(machine.readBacks);
  file.analysed.insert(node.range);
  file.evaluatedKernels.insert(kernel->range);
  if (launch.isTruncated)
    file.skipped.try_emplace(node.range, "its kernel exceeds the limit on work");
  launches.push_back(std::move(launch));
}

} // namespace indexlint::evaluate
