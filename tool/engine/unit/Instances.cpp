#include "tool/engine/unit/Instances.h"

#include "checks/link/Closure.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::engine {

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
    instance.helperUnits = link::helperUnitsOf(linker, {&function, unit});
    instance.place = placeOf(function.range, linker.files());
    instance.signature = function.signature;
    instance.block = function.block;
    instance.cluster = function.cluster;
    for (const auto &[parameter, variable] : llvm::zip(function.parameters, function.locals)) {
      instance.layouts.push_back(parameter.layout
                                     ? program.layouts[*parameter.layout]
                                     : Layout{parameter.type.bytes(), {{0, parameter.type, ""}}});
      instance.parameters.push_back({variable.name, instance.layouts.back().bytes, {}});
      instance.takesInteger.push_back(parameter.type.isInteger() ? 1 : 0);
    }
  }
  return instances;
}

} // namespace indexlint::engine
