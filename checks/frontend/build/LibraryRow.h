#pragma once

#include <string>
#include <tuple>

namespace indexlint::frontend {

/// What the user says that one of their functions does.
struct LibraryRow {
  /// With as many of its namespaces and classes as tell it from others.
  std::string function;
  std::string does;
  /// "FILE:LINE:COLUMN"
  std::string origin;

  auto fields() { return std::tie(function, does, origin); }
};

} // namespace indexlint::frontend
