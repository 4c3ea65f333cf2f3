#include "checks/analyses/bounds/Alignment.h"

namespace indexlint::analyses {

std::vector<AlignedStride> alignedStridesOf(prover::NormalForm &form, const Access &access) {
  std::vector<AlignedStride> strides;
  const prover::Polynomial &offset = form.polynomial(access.offset);
  if (!offset.isValid())
    return strides;
  for (const prover::Term &term : offset.terms()) {
    prover::Polynomial sizes = prover::Polynomial::constant(1);
    for (const prover::AtomId id : term.monomial.factors())
      if (!form.atom(id).isVarying)
        sizes = sizes * prover::Polynomial::atom(id);
    const Int multiple =
        access.alignment / greatestCommonDivisor(absolute(term.coefficient), access.alignment);
    if (multiple != 1 && !sizes.isConstant())
      strides.push_back({std::move(sizes), multiple});
  }
  return strides;
}

} // namespace indexlint::analyses
