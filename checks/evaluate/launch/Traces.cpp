#include "checks/evaluate/launch/Traces.h"

#include "checks/model/symbolic/RewriteLaunch.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace indexlint::evaluate {
namespace {

ExprSet unknownsInTrace(Launch launch) {
  launch.arguments.clear();
  std::vector<Expr> values;
  Rewriter gather([&](Expr value) { return values.emplace_back(value); });
  rewriteLaunch(launch, gather);
  ExprSet unknowns;
  walk(values, [&](Expr node) {
    if (node.is(ExprKind::Symbol))
      unknowns.insert(node);
    return true;
  });
  return unknowns;
}

} // namespace

size_t Traces::hashOf(link::Routine kernel, const LaunchKey &key, const Launch &launch) {
  size_t hash = llvm::hash_combine(file.facts.codeHashes.of(kernel), key.ofValues,
                                   llvm::hash_combine_range(key.objects), machine.defersLaunches);
  // Values keep their history, which findings point into.
  for (const SourceRange place : {launch.chevrons, launch.range})
    hash = llvm::hash_combine(hash, place.file, place.line, place.column);
  return hash;
}

// What is known of a buffer depends on the host's facts.
bool Traces::hasSameBuffers(const Launch &earlier, const Launch &launch) {
  Launch described;
  described.facts = launch.facts;
  const llvm::SaveAndRestore current(running, &described);
  return llvm::all_of(earlier.buffers, [&](const auto &entry) {
    const auto &[id, was] = entry;
    if (!memory[id].tensor && memory[id].path.empty())
      return true;
    recorder.describeBuffer(id);
    const Buffer &now = described.buffers.at(id);
    return std::tie(was.bytes, was.exists, was.shape, was.rank, was.furtherAxes) ==
           std::tie(now.bytes, now.exists, now.shape, now.rank, now.furtherAxes);
  });
}

bool Traces::recall(link::Routine kernel, const LaunchKey &key, Launch &launch) {
  const auto found = kept.find(hashOf(kernel, key, launch));
  if (found == kept.end())
    return false;
  Kept &earlier = found->second;
  for (const auto [was, now] : llvm::zip(earlier.key.unknowns, key.unknowns)) {
    if (was == now)
      continue;
    if (!earlier.used)
      earlier.used = unknownsInTrace(earlier.launch);
    if (earlier.used->contains(was))
      return false;
  }
  if (!hasSameBuffers(earlier.launch, launch))
    return false;
  static_cast<KernelTrace &>(launch) = static_cast<const KernelTrace &>(earlier.launch);
  launch.doubts |= earlier.launch.doubts;
  launch.usedFiles.insert(earlier.launch.usedFiles.begin(), earlier.launch.usedFiles.end());
  return true;
}

void Traces::keep(link::Routine kernel, const LaunchKey &key, const Launch &launch) {
  // Few kernels of such a size have twins, and a copy of each would double the memory.
  constexpr size_t kMostAccesses = 1000;
  if (running == nullptr && !launch.launchesChildren && launch.accesses.size() <= kMostAccesses)
    kept[hashOf(kernel, key, launch)] = {key, launch, std::nullopt};
}

} // namespace indexlint::evaluate
