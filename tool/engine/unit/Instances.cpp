#include "tool/engine/unit/Instances.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace indexlint::engine {
namespace {

std::vector<std::string> helperUnitsOf(link::Linker &linker, link::Routine kernel) {
  std::vector<link::Routine> reached{kernel};
  llvm::DenseSet<const Function *> seen{kernel.function};
  llvm::SetVector<size_t> units;
  for (size_t next = 0; next < reached.size(); ++next) {
    const link::Routine caller = reached[next];
    if (caller.unit != kernel.unit)
      units.insert(caller.unit);
    for (const Node &node : caller->nodes)
      if (node.op == Op::Function)
        if (const link::Routine callee = linker.resolve(caller.unit, node.value);
            seen.insert(callee.function).second)
          reached.push_back(callee);
  }
  std::vector<std::string> files;
  for (const size_t unit : units)
    files.push_back(linker.outline(unit).file);
  return files;
}

} // namespace

std::vector<KernelInstance> kernelInstancesIn(link::Linker &linker, size_t unit) {
  const Program &program = linker.program(unit);
  std::vector<KernelInstance> instances;
  for (const Function &function : program.functions) {
    if (!function.isKernel || function.isElementwise ||
        (function.definition != Definition::Here && function.definition != Definition::Broken))
      continue;
    KernelInstance &instance = instances.emplace_back();
    instance.name = function.name;
    instance.linkName = function.linkName;
    instance.helperUnits = helperUnitsOf(linker, {&function, unit});
    instance.place = placeOf(function.range, linker.files());
    for (const auto &[parameter, variable] : llvm::zip(function.parameters, function.locals)) {
      instance.parameters.push_back(
          {variable.name,
           parameter.layout ? program.layouts[*parameter.layout].bytes : parameter.type.bytes(),
           {}});
      instance.takesInteger.push_back(parameter.type.isInteger() ? 1 : 0);
    }
  }
  return instances;
}

} // namespace indexlint::engine
