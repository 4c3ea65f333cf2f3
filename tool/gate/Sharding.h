#pragma once

#include "tool/engine/Engine.h"
#include "tool/engine/sources/Inputs.h"
#include "tool/engine/unit/Unit.h"
#include "tool/gate/GateSettings.h"
#include "tool/gate/spots/Occurrence.h"

#include "llvm/ADT/ArrayRef.h"

#include <map>
#include <set>
#include <string>
#include <vector>

namespace indexlint::gate {

/// Deals the inputs out, the same way in every shard. A shard checks its own, and then as many of
/// the others as it takes to see the whole of each finding. Just one shard reports that finding.
class Sharding {
public:
  /// The engine and the inputs must outlive it.
  Sharding(engine::Engine &engine, const engine::Inputs &inputs, Shard shard);

  bool isWhole() const { return shard.count == 1; }
  /// Has no shard check these.
  void leaveOut(std::set<std::string> files) { untouched = std::move(files); }
  /// How many of them are this shard's.
  size_t countLeftOut() const;
  engine::Inputs ownInputs() const;
  /// The own inputs, and all that may add to these occurrences or may use the `alsoShared` files.
  engine::Inputs widerInputs(llvm::ArrayRef<Occurrence> occurrences,
                             std::set<std::string> alsoShared) const;

  /// Checks some of the inputs. Whatever other inputs that brings in count as unchecked.
  std::vector<engine::Unit> check(const engine::Inputs &files) const;

  /// The causes that this shard is to report, given all their occurrences.
  std::set<std::string> ownCauses(llvm::ArrayRef<Occurrence> occurrences) const;

private:
  uint32_t shardOf(const Occurrence &occurrence) const;

  engine::Engine &engine;
  const engine::Inputs &inputs;
  Shard shard;
  /// The headers that have includers, all of which are inputs.
  std::set<std::string, std::less<>> includedHeaders;
  std::set<std::string> untouched;
  /// For each input, from 1.
  std::map<std::string, uint32_t> shards;
};

} // namespace indexlint::gate
