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
  // By position, since each caller in another file leads on to its own callers.
  for (size_t next = 0; next < leading.size(); ++next) {
    const Routine routine{leading.begin()[next].first, leading.begin()[next].second};
    if (routine->isExported &&
        (routine.unit == home ||
         !llvm::is_contained(linker.outline(home).usedByUnjoinedFiles, routine->linkName)))
      addUsersOf(routine);
  }
}

// A caller elsewhere is worth following only if it can tell more than "a parameter".
void LaunchPaths::addUsersOf(Routine routine) {
  for (const size_t user : linker.usersOf(routine->linkName, routine.unit)) {
    if (!linker.outline(user).hasMain && !takesSizes(*routine.function))
      continue;
    addCallsIn(user);
    for (const Function &declared : linker.program(user).functions)
      if (declared.definition == Definition::Elsewhere && declared.linkName == routine->linkName)
        for (const Routine caller : std::vector<Routine>(callersOf(declared))) {
          callers[routine.function].push_back(caller);
          markCallers(caller);
        }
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
      if (!function.name.empty() && !callee->name.empty() && callee != &function &&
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
