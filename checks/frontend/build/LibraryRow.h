#pragma once

#include <string>
#include <tuple>

namespace indexlint::frontend {

/// What the user says that one of their functions does, or assumes of a function or a type.
struct LibraryRow {
  /// With as many of its namespaces and classes as tell it from others.
  std::string function;
  std::string does;
  /// "FILE:LINE:COLUMN"
  std::string origin;
  /// Whether `does` is one fact under `assume`.
  bool isFact = false;

  auto fields() { return std::tie(function, does, origin, isFact); }
};

} // namespace indexlint::frontend
