#include "checks/evaluate/launch/Launches.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace indexlint::evaluate {
namespace {

bool overwritesResultsOf(const Launch &later, const Launch &earlier) {
  const auto leavesNothing = [&](const Access &access, const Access &before) {
    return later.bufferOf(access).space != MemorySpace::Global ||
           (access.buffer == before.buffer &&
            (access.overwrites() || !later.writes(access.buffer)));
  };
  return later.kernel == earlier.kernel &&
         std::ranges::equal(later.accesses, earlier.accesses, leavesNothing);
}

} // namespace

Objects Launches::deviceMemoryFrom(llvm::ArrayRef<Expr> arguments) {
  Objects roots = pointeesOf(arguments);
  // A kernel names these, and the host may have read the managed ones.
  for (const ObjectId id : machine.deviceGlobals)
    if (memory.isKnown(state.store, id))
      roots.insert(id);
  // A pointer to any allocation may lie in memory that is not followed.
  for (const ObjectId id : llvm::make_first_range(state.store))
    if (memory[id].space == MemorySpace::Global || memory[id].space == MemorySpace::Constant)
      roots.insert(id);
  Objects found = memory.reachableFrom(state.store, std::move(roots));
  found.remove_if([&](ObjectId id) {
    const Object &object = memory[id];
    return object.isHostOnly || id == machine.textObject ||
           (object.global != nullptr && object.global->isConst) ||
           (object.space != MemorySpace::Global && object.space != MemorySpace::Host);
  });
  return found;
}

void Launches::forgetData(const Launch *done, const Objects &reachable) {
  const bool isFollowed = done != nullptr && done->seesAllAccesses() &&
                          llvm::none_of(done->accesses, [&](const Access &access) {
                            return access.kind != AccessKind::Read && memory[access.buffer].isWild;
                          });
  for (const ObjectId id : reachable) {
    std::vector<const Access *> writes;
    if (done != nullptr)
      for (const Access &access : done->accesses)
        if (access.buffer == id && access.kind != AccessKind::Read)
          writes.push_back(&access);
    memory[id].isComputed |= llvm::any_of(writes, [](const Access *write) {
      return llvm::none_of(write->stored, [](Expr value) {
        return value.type().isFloat() || value.influences().hasAny(Traits::of(Opacity::Loaded));
      });
    });
    const Contents &held = memory.contents(state.store, id);
    if ((isFollowed && writes.empty()) || held.holdsPointer() ||
        (!memory.isKnown(state.store, id) && writes.empty()))
      continue;
    memory.fill(state.store, id, {}, std::nullopt, Filling::Opaque);
  }
}

std::vector<Launch> Launches::take() {
  for (size_t at = 0; at < std::min(launches.size(), readBacksBefore.size()); ++at) {
    // A warm-up's results are gone once the launch is made again.
    size_t next = at + 1;
    while (next < launches.size() && !overwritesResultsOf(launches[next], launches[at]))
      ++next;
    launches[at].precedesReadBack =
        (next < readBacksBefore.size() ? readBacksBefore[next] : machine.readBacks) !=
        readBacksBefore[at];
  }
  return std::move(launches);
}

std::vector<Launch> Launches::collect(llvm::function_ref<void()> run) {
  const llvm::SaveAndRestore others(launches, {});
  const llvm::SaveAndRestore theirReadBacks(readBacksBefore, {});
  run();
  return take();
}

void Launches::noteReadBack(ObjectId buffer, SourceRange place) {
  if (!launches.empty())
    if (const auto found = launches.back().buffers.find(buffer);
        found != launches.back().buffers.end())
      found->second.readBack = place;
}

void Launches::forgetWhatItWrites(const Launch &launch, const Objects &reachable,
                                  llvm::function_ref<void(KernelAction)> forEachKernel) {
  const auto knownCells = [&] {
    size_t count = 0;
    for (const ObjectId id : reachable)
      if (const Contents &contents = memory.contents(state.store, id); contents.holdsPointer())
        count += contents.cells.size();
    return count;
  };
  // With less known it may write more, so this goes on until nothing else is lost.
  for (size_t before = SIZE_MAX; knownCells() != 0 && knownCells() != before;) {
    before = knownCells();
    std::map<ObjectId, Interval> writes;
    bool isFollowed = running == nullptr;
    if (isFollowed)
      forEachKernel([&](std::optional<link::Routine> kernel, std::vector<Expr> arguments) {
        if (!kernel || reasonToSkip(*kernel, arguments.size())) {
          isFollowed = false;
          return;
        }
        const llvm::SaveAndRestore quiet(machine.probeDepth, machine.probeDepth + 1);
        const llvm::SaveAndRestore collecting(machine.kernelWrites, &writes);
        Launch trial = launch;
        bindArguments(*kernel, trial, arguments);
        runKernel(*kernel, trial, arguments);
        isFollowed = isFollowed && !trial.isTruncated;
      });
    for (const ObjectId id : reachable) {
      if (!memory.contents(state.store, id).holdsPointer())
        continue;
      if (!isFollowed)
        pointers.forgetValues(id);
      else if (const auto written = writes.find(id); written != writes.end())
        memory.fill(state.store, id, written->second, 0, Filling::Opaque);
    }
  }
}

} // namespace indexlint::evaluate
