#include "checks/evaluate/CallGraph.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint {

CallGraph::CallGraph(Linker &linker, size_t unit) : linker(linker), home(unit) {
  addCallsIn(home);
  for (const Function &function : linker.program(home).functions) {
    if (llvm::any_of(function.nodes, [](const Node &node) { return node.op == Op::Launch; }))
      markCallers({&function, home});
  }
  // A caller elsewhere is worth following only if it can tell more than "a parameter".
  for (const Routine routine : routines()) {
    if (!routine->isExported)
      continue;
    for (const size_t user : linker.usersOf(routine->linkName, home)) {
      if (scannedUnits.size() <= kMostCallerFiles &&
          (linker.outline(user).hasMain || takesSizes(*routine.function)))
        addCallsIn(user);
    }
  }
  for (const Routine routine : routines()) {
    for (const Routine caller : callersOf(*routine.function))
      markCallers(caller);
  }
}

void CallGraph::addCallsIn(size_t unit) {
  if (!scannedUnits.insert(unit).second)
    return;
  const Program &program = linker.program(unit);
  for (const Function &function : program.functions) {
    // Initialisers have no name, and run only when their variable is read.
    if (function.name.empty())
      continue;
    for (const Node &node : function.nodes) {
      if (node.op != Op::Function)
        continue;
      const Function *callee = &program.functions[node.value];
      if (unit != home && callee->definition == Definition::Elsewhere &&
          std::ranges::binary_search(linker.outline(home).defines, callee->linkName))
        callee = linker.resolve(unit, node.value).function;
      if (callee != &function &&
          (unit == home || linker.outline(unit).hasMain || takesSizes(*callee)))
        callers[callee].push_back({&function, unit});
    }
  }
}

void CallGraph::markCallers(Routine routine) {
  if (!leading.insert({routine.function, routine.unit}).second)
    return;
  for (const Routine caller : callersOf(*routine.function))
    markCallers(caller);
}

std::vector<Routine> CallGraph::routines() const {
  std::vector<Routine> all;
  for (const auto &[function, unit] : leading)
    all.push_back({function, unit});
  return all;
}

llvm::ArrayRef<Routine> CallGraph::callersOf(const Function &function) const {
  const auto found = callers.find(&function);
  return found != callers.end() ? llvm::ArrayRef(found->second) : llvm::ArrayRef<Routine>();
}

} // namespace indexlint
