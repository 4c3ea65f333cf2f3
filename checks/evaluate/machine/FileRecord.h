#pragma once

#include "checks/link/CodeHashes.h"
#include "checks/link/GlobalWriters.h"
#include "checks/link/LaunchPaths.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

#include <map>
#include <set>
#include <string>

namespace indexlint::evaluate {

/// Why launches were not analysed, or not whole, by their place.
using SkippedLaunches = std::map<SourceRange, std::string>;

/// What a file's code says, however it is evaluated.
struct FileFacts {
  FileFacts(link::Linker &linker, size_t unit)
      : linker(linker), unit(unit), paths(linker, unit),
        optsInAnywhere(llvm::any_of(linker.program(unit).functions, [](const Function &function) {
          return llvm::any_of(function.nodes,
                              [](const Node &node) { return node.op == Op::OptIn; });
        })) {}

  const std::vector<link::GlobalWriters> &writersOf(size_t any) {
    const auto [entry, isNew] = globalWriters.try_emplace(any);
    if (isNew)
      entry->second = link::findGlobalWriters(linker.program(any), linker.outline(any).calls);
    return entry->second;
  }

  /// The file's functions that name the kernel, or another instantiation of it.
  const std::set<SourceRange> &launchersOf(const Function &kernel) {
    if (launchers.empty())
      for (const Function &function : linker.program(unit).functions)
        for (const Node &node : function.nodes)
          if (node.op == Op::Function && linker.program(unit).functions[node.value].isKernel)
            launchers[linker.resolve(unit, node.value)->range].insert(function.range);
    return launchers[kernel.range];
  }

  link::Linker &linker;
  size_t unit;
  const link::LaunchPaths paths;
  /// Whether the file raises some kernel's limit of dynamic shared memory.
  bool optsInAnywhere;
  link::CodeHashes codeHashes{linker};

private:
  std::map<size_t, std::vector<link::GlobalWriters>> globalWriters;
  std::map<SourceRange, std::set<SourceRange>> launchers;
};

/// What the evaluations of one file's entry points share.
struct FileRecord {
  explicit FileRecord(FileFacts &facts) : facts(facts) {}

  FileFacts &facts;
  link::Linker &linker = facts.linker;
  size_t unit = facts.unit;
  const link::LaunchPaths &paths = facts.paths;

  llvm::DenseSet<const Function *> entered;
  /// Those entered as an entry point, or through a pointer.
  llvm::DenseSet<const Function *> reachedFreely;
  /// Those that some call did not follow, such as for a limit on work.
  llvm::DenseSet<const Function *> passedOver;
  /// Whether the host has called a pointer of unknown value, which may be any that was handed out.
  bool hasCalledBlindly = false;
  bool mayTouchDeviceOnHost = false;
  std::set<SourceRange> analysed;
  std::set<SourceRange> evaluatedKernels;
  SkippedLaunches skipped;
  /// The distinct ways in which each kernel has been launched from each node, as hashes.
  llvm::DenseMap<std::pair<const Node *, const Function *>, std::set<size_t>> contexts;
  uint64_t summaryWork = 0;
};

} // namespace indexlint::evaluate
