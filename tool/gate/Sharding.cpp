#include "tool/gate/Sharding.h"

#include "checks/support/files/Paths.h"
#include "tool/engine/sources/Reach.h"
#include "tool/gate/spots/Selection.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"

#include <functional>

namespace indexlint::gate {

Sharding::Sharding(engine::Engine &engine, const engine::Inputs &inputs, Shard shard)
    : engine(engine), inputs(inputs), shard(shard) {
  // By real path, so that it does not matter how each shard spells the files.
  std::map<std::string, std::vector<std::string>> bundles;
  for (const std::string &file : inputs.files()) {
    // A header goes with the source through which it would be parsed anyway.
    std::vector<std::string> includers;
    if (!isWhole() && support::isHeader(file))
      includers = engine.project.includersOf(file, SIZE_MAX);
    bundles[support::canonicalPath(includers.empty() ? support::hostOf(file) : includers.front())]
        .push_back(file);
    const auto isInput = [&](const std::string &path) {
      return inputs.contains(inputs.nameOf(path));
    };
    if (!includers.empty() && llvm::all_of(includers, isInput))
      includedHeaders.insert(file);
  }
  for (const std::string &host : llvm::make_first_range(inputs.hostFiles()))
    bundles[support::canonicalPath(host)].push_back(host);
  for (const auto &[index, bundle] : llvm::enumerate(llvm::make_second_range(bundles)))
    for (const std::string &file : bundle)
      shards[file] = index % shard.count + 1;
}

engine::Inputs Sharding::ownInputs() const {
  engine::Inputs own = inputs;
  own.remove([&](llvm::StringRef file) {
    // What could not be read falls to the first shard.
    const auto entry = shards.find(file.str());
    return (entry == shards.end() ? 1 : entry->second) != shard.index;
  });
  own.leaveOut(untouched);
  return own;
}

size_t Sharding::countLeftOut() const {
  return llvm::count_if(untouched,
                        [&](const std::string &file) { return shards.at(file) == shard.index; });
}

engine::Inputs Sharding::widerInputs(llvm::ArrayRef<Occurrence> occurrences,
                                     std::set<std::string> alsoShared) const {
  engine::SharedCode code{std::move(alsoShared), {}};
  std::set<std::string> joinedSources;
  for (const auto &[finding, unit] : occurrences) {
    // No other shard has a part in it.
    if (support::isEmbedded(finding.place.file))
      continue;
    code.files.insert({finding.place.file, finding.replay.launch.file});
    for (const Remark &remark : finding.further)
      code.files.insert(remark.place.file);
    code.functions.insert(engine::hashOfName(finding.kernel));
    if (finding.place.file != unit && !support::isHeader(finding.place.file))
      joinedSources.insert(finding.place.file);
  }
  // The finding may lie in a host function, which other files call too.
  for (const std::string &source : joinedSources)
    for (const engine::NameHash function :
         engine::scanFunctions(frontend::Overlays().readOrNothing(source)).defined)
      code.functions.insert(function);

  std::set<std::string> files = engine::inputsReaching(code, inputs);
  const engine::Inputs own = ownInputs();
  files.insert(own.files().begin(), own.files().end());
  engine::Inputs wider = inputs.with(files);
  wider.leaveOut(untouched);
  return wider;
}

std::vector<engine::Unit> Sharding::check(const engine::Inputs &files) const {
  // Naming a header would have its includers analysed, which their own shards do anyway.
  engine::Inputs named = files;
  named.remove([&](llvm::StringRef file) { return includedHeaders.contains(file); });
  std::vector<engine::Unit> units = engine.check(named);

  // Unless the preprocessor skipped the include.
  llvm::StringSet<> filesRead;
  for (const engine::Unit &unit :
       llvm::make_filter_range(units, std::mem_fn(&engine::Unit::isChecked)))
    filesRead.insert_range(unit.lowered.outcome.filesRead);
  engine::Inputs needed = files;
  needed.remove([&](llvm::StringRef file) {
    return includedHeaders.contains(file) && filesRead.contains(file);
  });
  if (needed.files().size() != named.files().size())
    units = engine.check(needed);

  for (engine::Unit &unit : units)
    if (inputs.contains(unit.file) && !files.contains(unit.file)) {
      unit.role = engine::Role::Definer;
      unit.report = {};
    }
  return units;
}

uint32_t Sharding::shardOf(const Occurrence &occurrence) const {
  // A unit that is no input was compiled for the sake of a header that is one.
  for (const std::string &file : llvm::concat<const std::string>(llvm::ArrayRef(occurrence.unit),
                                                                 filesOf(occurrence.finding)))
    if (const auto entry = shards.find(file); entry != shards.end() && !untouched.contains(file))
      return entry->second;
  return shard.index;
}

std::set<std::string> Sharding::ownCauses(llvm::ArrayRef<Occurrence> occurrences) const {
  // The file that a finding lies in comes first: of all shards, its own is the one that may not
  // know of the others.
  std::map<std::string, std::pair<bool, uint32_t>> owners;
  for (const Occurrence &occurrence : occurrences) {
    const std::pair claim(occurrence.unit != occurrence.finding.place.file, shardOf(occurrence));
    auto &owner = owners.try_emplace(occurrence.finding.cause, claim).first->second;
    owner = std::min(owner, claim);
  }
  std::set<std::string> causes;
  for (const auto &[cause, owner] : owners)
    if (owner.second == shard.index)
      causes.insert(cause);
  return causes;
}

} // namespace indexlint::gate
