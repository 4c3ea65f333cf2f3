#pragma once

#include "checks/evaluate/calls/Calls.h"

namespace indexlint::evaluate {

/// The calls that give an object its buffers and its launches their shape, for a method whose
/// callers are out of sight.
struct Preparation {
  std::optional<link::Routine> constructor;
  std::vector<link::Routine> allocators;
  /// The offsets of the members that other methods may set.
  std::set<int64_t> settableMembers;
};

/// Looks at each class once.
class Preparations {
public:
  explicit Preparations(link::Linker &linker) : linker(linker) {}

  /// Nothing if no other function of its class allocates device memory, unless the method takes a
  /// grid or a block from members, which a constructor may set.
  std::optional<Preparation> find(link::Routine method, bool needsShape);

private:
  struct Candidate {
    link::Routine routine;
    llvm::SetVector<const Function *> reached;
    bool allocates;
  };
  struct Class {
    /// The constructors, and the methods that allocate.
    std::vector<Candidate> candidates;
    /// By a member's offset, the methods that may set it.
    std::map<int64_t, std::vector<const Function *>> setters;
  };

  const Class &classOf(link::Routine firstMethod);

  link::Linker &linker;
  std::map<const Function *, Class> classes;
};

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
