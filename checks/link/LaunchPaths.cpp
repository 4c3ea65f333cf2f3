#include "checks/link/LaunchPaths.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::link {

LaunchPaths::LaunchPaths(Linker &linker, size_t unit) : linker(linker), home(unit) {
  addCallsIn(home);
  for (const auto [function, entry] :
       llvm::zip_equal(linker.program(home).functions, linker.outline(home).calls.entries)) {
    if (entry.hasLaunch)
      markCallers({&function, home});
  }
  // A caller elsewhere is worth following only if it can tell more than "a parameter".
  for (const Routine routine : routines()) {
    if (!routine->isExported)
      continue;
    for (const size_t user : linker.usersOf(routine->linkName, home)) {
      if (linker.outline(user).hasMain || takesSizes(*routine.function))
        addCallsIn(user);
    }
  }
  for (const Routine routine : routines()) {
    for (const Routine caller : callersOf(*routine.function))
      markCallers(caller);
  }
}

void LaunchPaths::addCallsIn(size_t unit) {
  if (!scannedUnits.insert(unit).second)
    return;
  const Program &program = linker.program(unit);
  for (const auto [function, entry] :
       llvm::zip_equal(program.functions, linker.outline(unit).calls.entries)) {
    for (const uint32_t index : entry.callees) {
      const Function *callee = &program.functions[index];
      // Initialisers have no name, and run only when their variable is read.
      if (function.name.empty() || callee->name.empty())
        continue;
      if (unit != home && callee->definition == Definition::Elsewhere &&
          std::ranges::binary_search(linker.outline(home).defines, callee->linkName))
        callee = linker.resolve(unit, index).function;
      if (callee != &function &&
          (unit == home || linker.outline(unit).hasMain || takesSizes(*callee)))
        callers[callee].push_back({&function, unit});
    }
  }
}

void LaunchPaths::markCallers(Routine routine) {
  if (!leading.insert({routine.function, routine.unit}).second)
    return;
  for (const Routine caller : callersOf(*routine.function))
    markCallers(caller);
}

std::vector<Routine> LaunchPaths::calledFromMoreFiles() const {
  const Outline &outline = linker.outline(home);
  const llvm::BitVector reached =
      outline.calls.withCallees(outline.calls.select([&](const CallGraph::Entry &entry) {
        return llvm::is_contained(outline.usedByUnjoinedFiles, entry.linkName);
      }));
  std::vector<Routine> found;
  for (const unsigned index : reached.set_bits())
    found.push_back({&linker.program(home).functions[index], home});
  return found;
}

std::vector<Routine> LaunchPaths::routines() const {
  std::vector<Routine> all;
  for (const auto &[function, unit] : leading)
    all.push_back({function, unit});
  return all;
}

llvm::ArrayRef<Routine> LaunchPaths::callersOf(const Function &function) const {
  const auto found = callers.find(&function);
  return found != callers.end() ? llvm::ArrayRef(found->second) : llvm::ArrayRef<Routine>();
}

} // namespace indexlint::link
