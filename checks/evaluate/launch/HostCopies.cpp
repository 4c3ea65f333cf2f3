#include "checks/evaluate/launch/HostCopies.h"

#include "checks/evaluate/launch/LaunchKey.h"
#include "llvm/Support/SaveAndRestore.h"

namespace indexlint::evaluate {
namespace {

constexpr size_t kMostWays = 16;

} // namespace

Launch HostCopies::describe(const Node &node, const Pointee &target, Expr bytes) {
  Launch copy;
  copy.kind = LaunchKind::Copy;
  copy.kernel = frame->routine.function;
  copy.kernelUnitIndex = frame->routine.unit;
  copy.kernelUnit = file.linker.outline(frame->routine.unit).file;
  copy.chevrons = copy.range = node.range;
  copy.calls = machine.callStack(nullptr);
  copy.doubts = machine.doubts;
  copy.facts = state.path;
  copy.facts.push_back(target.condition);
  copy.grid.axes.fill(pool.constant(1, kUInt32));
  copy.block = copy.grid;
  copy.threadIdx.axes.fill(pool.constant(0, kUInt32));
  copy.blockIdx = copy.threadIdx;
  copy.dynamicSharedBytes = pool.constant(0, kUInt64);
  copy.transfer = {target.object, target.offset, bytes, node.detail != 0, node.value != 0};
  copy.arguments.push_back({node.text,
                            0,
                            {{0, {kPointer, pool.address(target.object, target.offset)}},
                             {kPointer.bytes(), {kUInt64, bytes}}}});
  return copy;
}

void HostCopies::record(const Node &node, const Pointee &target, Expr bytes) {
  Launch copy = describe(node, target, bytes);
  std::set<size_t> &ways = file.contexts[{&node, copy.kernel}];
  if (ways.size() == kMostWays ||
      !ways.insert(keyOf(copy, {}, memory, state.store).withFacts).second)
    return;
  copy.usedFiles = machine.hostFiles();
  {
    const llvm::SaveAndRestore current(running, &copy);
    recorder.describeBuffer(target.object);
  }
  copies.push_back(std::move(copy));
}

void HostCopies::transfer(const Node &node, llvm::ArrayRef<Expr> area) {
  if (node.detail == 0 && llvm::any_of(pointeesOf(area[0]), [&](ObjectId id) {
        return memory[id].space == MemorySpace::Global;
      }))
    ++machine.readBacks;
  // A file that launches is analysed in its own right.
  const auto launchesItself = [&] {
    return llvm::any_of(file.linker.outline(frame->routine.unit).calls.entries,
                        std::mem_fn(&link::CallGraph::Entry::hasLaunch));
  };
  if (running != nullptr || !state.isLive || area[1].has(SymbolKind::Opaque) ||
      (frame->routine.unit != file.unit && launchesItself()))
    return;
  for (const Pointee &target : pointers.targetsOf(area[0])) {
    const Object &object = memory[target.object];
    if (!object.bytes || object.tensor || object.bytes->has(SymbolKind::Opaque) ||
        (target.offset.isConstant(0) && isSameFormula(*object.bytes, area[1])) ||
        (target.offset >= 0 && target.offset + area[1] <= *object.bytes).isTrue())
      continue;
    ++machine.copiesMet;
    if (machine.isRecording())
      record(node, target, area[1]);
  }
}

} // namespace indexlint::evaluate
