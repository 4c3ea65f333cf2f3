#pragma once

#include "checks/evaluate/machine/Memory.h"

#include <vector>

namespace indexlint::evaluate {

/// Where evaluation stands on a set of merged paths.
struct State {
  bool isLive = true;
  /// All of these hold.
  std::vector<Expr> path;
  Store store;

  static State dead() { return {false, {}, {}}; }
  void assume(Expr condition);
};

/// The state on either of two paths, which exclude each other. Values become selects.
State merge(Memory &memory, State first, State second);
State merge(Memory &memory, std::vector<State> states);

} // namespace indexlint::evaluate
