#pragma once

#include "checks/link/Linker.h"
#include "tool/engine/unit/UnitReport.h"

namespace indexlint::engine {

/// Every kernel whose body the unit holds.
std::vector<KernelInstance> kernelInstancesIn(link::Linker &linker, size_t unit);

} // namespace indexlint::engine
