#include "checks/link/GlobalWriters.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::link {

std::vector<GlobalWriters> findGlobalWriters(const Program &program, const CallGraph &calls) {
  std::vector<GlobalWriters> found(program.globals.size());
  for (const auto [function, entry] : llvm::enumerate(calls.entries)) {
    for (const uint32_t global : entry.writtenGlobals) {
      if (program.globals[global].space == MemorySpace::Shared)
        continue;
      found[global].all.resize(calls.entries.size());
      found[global].all.set(function);
    }
  }
  for (GlobalWriters &writers : found) {
    if (writers.all.empty())
      continue;
    writers.all = calls.withCallers(std::move(writers.all));
    for (const unsigned index : writers.all.set_bits()) {
      const Function &function = program.functions[index];
      if (function.isKernel)
        continue;
      if (function.isCalledIndirectly || calls.entries[index].isHandedOut)
        writers.indirect.push_back(index);
      else if (function.isExported && !function.isMain())
        writers.exported.push_back(index);
    }
    writers.runAtStartUp = llvm::any_of(program.startup, [&](uint32_t global) {
      return writers.includes(*program.globals[global].initialiser);
    });
  }
  return found;
}

} // namespace indexlint::link
