#include "checks/analyses/bounds/Alignment.h"

namespace indexlint::analyses {

bool isPlainlyAligned(prover::NormalForm &form, const Access &access) {
  const prover::Polynomial &offset = form.polynomial(access.offset);
  return !offset.isValid() || offset.content() % access.alignment == 0;
}

std::vector<AlignedStride> alignedStridesOf(const prover::NormalForm &form,
                                            const prover::Polynomial &offset, Int alignment) {
  std::vector<AlignedStride> strides;
  if (!offset.isValid())
    return strides;
  for (const prover::Term &term : offset.terms()) {
    prover::Polynomial sizes = prover::Polynomial::constant(1);
    for (const prover::AtomId id : term.monomial.factors())
      if (!form.atom(id).isVarying)
        sizes = sizes * prover::Polynomial::atom(id);
    const Int multiple = alignment / greatestCommonDivisor(absolute(term.coefficient), alignment);
    if (multiple != 1 && !sizes.isConstant())
      strides.push_back({std::move(sizes), multiple});
  }
  return strides;
}

} // namespace indexlint::analyses
