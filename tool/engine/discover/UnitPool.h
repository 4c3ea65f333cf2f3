#pragma once

#include "tool/engine/sources/Inputs.h"
#include "tool/engine/unit/Unit.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"

#include <cstddef>
#include <vector>

namespace indexlint::engine {

/// Fills in `lowered` or `failure`.
using LowerUnits = llvm::function_ref<void(llvm::MutableArrayRef<Unit>)>;

/// The files that a run has asked for, each once. They are lowered in batches, to keep workers
/// busy.
class UnitPool {
public:
  UnitPool(const Inputs &inputs, LowerUnits lower) : inputs(inputs), lower(lower) {}

  /// The position of a file, by any path. One that is new gets `role`, and waits for `lowerAll`.
  size_t request(llvm::StringRef file, Role role) {
    const auto [entry, isNew] = positions.try_emplace(inputs.nameOf(file), units.size());
    if (isNew) {
      Unit &unit = units.emplace_back();
      unit.file = entry->first();
      unit.role = role;
    }
    return entry->second;
  }

  bool isInput(llvm::StringRef file) const { return inputs.contains(inputs.nameOf(file)); }

  void lowerAll() {
    if (loweredCount < units.size())
      lower(llvm::MutableArrayRef(units).drop_front(loweredCount));
    loweredCount = units.size();
  }

  /// A request may move them.
  std::vector<Unit> units;

private:
  const Inputs &inputs;
  LowerUnits lower;
  llvm::StringMap<size_t> positions;
  size_t loweredCount = 0;
};

} // namespace indexlint::engine
