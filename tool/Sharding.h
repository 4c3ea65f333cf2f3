#pragma once

#include "tool/Checker.h"
#include "tool/Inputs.h"
#include "tool/Options.h"
#include "tool/Unit.h"
#include "tool/gate/Occurrence.h"

#include "llvm/ADT/ArrayRef.h"

#include <map>
#include <set>
#include <string>
#include <vector>

namespace indexlint {

/// Deals the inputs out, the same way in every shard. A shard checks its own, and then as many of
/// the others as it takes to see the whole of each finding. Just one shard reports that finding.
class Sharding {
public:
  /// The checker must outlive it.
  explicit Sharding(Checker &checker);

  bool isWhole() const { return shard.count == 1; }
  Inputs ownInputs() const;
  /// The own inputs, and all that may add to these occurrences or may use the `alsoShared` files.
  Inputs widerInputs(llvm::ArrayRef<Occurrence> occurrences,
                     std::set<std::string> alsoShared) const;

  /// Checks some of the inputs. Whatever other inputs that brings in count as unchecked.
  std::vector<Unit> check(const Inputs &files) const;

  /// The causes that this shard is to report, given all their occurrences.
  std::set<std::string> ownCauses(llvm::ArrayRef<Occurrence> occurrences) const;

private:
  uint32_t shardOf(const Occurrence &occurrence) const;

  Checker &checker;
  const Inputs &inputs;
  Shard shard;
  /// The headers that have includers, all of which are inputs.
  std::set<std::string, std::less<>> includedHeaders;
  /// For each input, from 1.
  std::map<std::string, uint32_t> shards;
};

} // namespace indexlint
