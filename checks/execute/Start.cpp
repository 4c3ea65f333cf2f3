#include "checks/execute/Start.h"

#include "checks/analyses/inspection/MakeReplay.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::execute {

FixedLaunch::FixedLaunch(const Launch &launch, llvm::ArrayRef<std::string> files,
                         const prover::Witness &sizes)
    : replay(analyses::makeReplay(launch, files, sizes, {})), chevrons(launch.chevrons),
      calls(launch.calls) {
  for (const auto [position, argument] : llvm::enumerate(launch.arguments))
    for (const auto &[offset, scalar] : argument.contents)
      if (const Expr value = scalar.value.unnamed();
          value.is(ExprKind::Address) ? value.operand(0).has(Traits::sizes())
                                      : value.type().isInteger() && value.has(Traits::sizes()))
        chosen.emplace_back(position, offset);
}

} // namespace indexlint::execute
