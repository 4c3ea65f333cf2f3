#pragma once

#include "checks/evaluate/CallGraph.h"
#include "checks/evaluate/Evaluate.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

#include <set>

namespace indexlint {

/// What the evaluations of one file's entry points share.
struct Survey {
  Survey(Linker &linker, size_t unit, const CallGraph &calls)
      : linker(linker), unit(unit), calls(calls),
        optsInAnywhere(llvm::any_of(linker.program(unit).functions, [](const Function &function) {
          return llvm::any_of(function.nodes,
                              [](const Node &node) { return node.op == Op::OptIn; });
        })) {}

  Linker &linker;
  size_t unit;
  const CallGraph &calls;
  /// Whether the file raises some kernel's limit of dynamic shared memory.
  bool optsInAnywhere;

  llvm::DenseSet<const Function *> entered;
  /// Those entered as an entry point, or through a pointer.
  llvm::DenseSet<const Function *> reachedFreely;
  std::set<SourceRange> analysed;
  std::set<SourceRange> evaluatedKernels;
  SkippedLaunches skipped;
  /// The distinct ways in which each kernel has been launched from each node, as hashes.
  llvm::DenseMap<std::pair<const Node *, const Function *>, std::set<size_t>> contexts;
  uint64_t kernelSteps = 0;
};

} // namespace indexlint
