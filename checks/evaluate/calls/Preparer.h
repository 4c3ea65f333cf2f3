#pragma once

#include "checks/evaluate/calls/Calls.h"

namespace indexlint::evaluate {

/// The calls that give an object its buffers, for a method whose callers are out of sight.
struct Preparation {
  std::optional<link::Routine> constructor;
  std::vector<link::Routine> allocators;
  /// The offsets of the members that other methods may set.
  std::set<int64_t> settableMembers;
};

/// Nothing if no other function of its class allocates device memory.
std::optional<Preparation> findPreparation(link::Linker &linker, link::Routine method);

/// Makes those calls. Parameters with one name get one value, as they would from one caller.
class Preparer : MachinePart {
public:
  Preparer(Machine &machine, Calls &calls) : MachinePart(machine), calls(calls) {}

  /// The arguments with which to call the method next.
  std::vector<Expr> prepare(link::Routine method, const Preparation &preparation);

private:
  std::vector<Expr> argumentsFor(link::Routine routine);

  Calls &calls;
  std::map<std::tuple<llvm::StringRef, ScalarType::Kind, uint8_t>, Expr> shared;
};

} // namespace indexlint::evaluate
