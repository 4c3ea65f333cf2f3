#pragma once

#include "checks/model/result/Place.h"
#include <array>
#include <string>
#include <tuple>
#include <vector>

namespace indexlint {

/// What an entry point needs of its callers, for positive sizes at which no index overflows.
struct Contract {
  struct Clause {
    enum class Kind : uint8_t { Reads, Writes, Needs, Unknown };

    Kind kind = Kind::Needs;
    /// The buffer, if it is about one.
    std::string subject;
    /// Such as "[0, rows * cols)" or "cols % 4 == 0"; for what was not derived, why.
    std::string text;
    /// What needs it, and where.
    std::string reason;
    Place place;

    auto fields() { return std::tie(kind, subject, text, reason, place); }
  };

  std::string function;
  std::vector<std::string> parameters;
  Place place;
  std::vector<Clause> clauses;

  auto fields() { return std::tie(function, parameters, place, clauses); }
};

constexpr const char *nameOf(Contract::Clause::Kind kind) {
  constexpr std::array kNames{"reads", "writes", "needs", "unknown"};
  return kNames[static_cast<size_t>(kind)];
}

} // namespace indexlint
