#pragma once

#include "checks/link/Outline.h"
#include "checks/model/program/Program.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace indexlint::link {

/// A function, and the file whose tables its nodes refer to.
struct Routine {
  const Function *function = nullptr;
  size_t unit = 0;

  const Function *operator->() const { return function; }
};

/// The files of one run, joined by their functions' link names. Programs are loaded when first
/// needed, and their source ranges then index one table of files.
class Linker {
public:
  Linker(llvm::ArrayRef<Outline> outlines, std::function<Program(size_t)> load)
      : outlines(outlines), load(std::move(load)) {}

  const Program &program(size_t unit);
  const Outline &outline(size_t unit) const { return outlines[unit]; }
  size_t unitCount() const { return outlines.size(); }
  const std::vector<std::string> &files() const { return fileNames; }

  /// The definition of a unit's function, wherever it is; or else its declaration.
  Routine resolve(size_t unit, size_t function);
  size_t indexOf(Routine routine) {
    return routine.function - program(routine.unit).functions.data();
  }
  const CallGraph::Entry &callsOf(Routine routine) {
    return outlines[routine.unit].calls.entries[indexOf(routine)];
  }
  /// The other units whose calls of `linkName` end up in `unit`.
  std::vector<size_t> usersOf(const std::string &linkName, size_t unit) const;

private:
  std::optional<size_t> definerOf(const std::string &linkName, size_t user) const;

  llvm::ArrayRef<Outline> outlines;
  std::function<Program(size_t)> load;
  std::map<size_t, Program> programs;
  std::vector<std::string> fileNames;
  llvm::StringMap<uint32_t> fileIndices;
  llvm::DenseMap<const Function *, Routine> definitions;
};

} // namespace indexlint::link
