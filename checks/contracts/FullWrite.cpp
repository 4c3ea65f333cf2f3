// An index writes a whole range if it is a number whose digits each take all their values.

#include "checks/contracts/FullWrite.h"

#include "checks/model/symbolic/Comparison.h"
#include "checks/model/symbolic/ExprPool.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::contracts {
namespace {

/// Takes every value below `count`, whatever the other digits are.
struct Digit {
  Expr value;
  Expr count;
};

/// The ways to number the threads along an axis, and last that of a thread that loops alone.
std::vector<Digit> numberingsOf(const Launch &launch) {
  std::vector<Digit> numberings;
  for (unsigned axis = 0; axis < kAxes; ++axis)
    llvm::append_values(numberings,
                        Digit{launch.blockIdx[axis] * launch.block[axis] + launch.threadIdx[axis],
                              launch.grid[axis] * launch.block[axis]},
                        Digit{launch.threadIdx[axis], launch.block[axis]},
                        Digit{launch.blockIdx[axis], launch.grid[axis]});
  ExprPool &pool = launch.dynamicSharedBytes.pool();
  numberings.push_back({pool.constant(0), pool.constant(1)});
  return numberings;
}

class DigitReader {
public:
  DigitReader(const Launch &launch, prover::NormalForm &form, prover::Prover &prover)
      : numberings(numberingsOf(launch)), form(form), prover(prover) {}

  /// False unless the test only keeps a digit below its count.
  bool addGuard(Expr test) {
    if (form.formula(test) == prover::NormalForm::kTrue)
      return true;
    const std::optional<Comparison> guard = comparisonOf(test);
    if (!guard || guard->kind != Comparison::Kind::Less ||
        guard->high.has(Traits::varying() | Traits::of(SymbolKind::Opaque)))
      return false;
    const ExprSet counters = symbolsOf(guard->low, Traits::of(SymbolKind::Counter));
    return llvm::any_of(numberings, [&](const Digit &threads) {
      const Expr value =
          counters.empty() ? threads.value : threads.value + counters[0] * threads.count;
      if (!areEqual(value, guard->low))
        return false;
      if (counters.empty() && llvm::any_of(firstRounds, [&](const Digit &first) {
            return areEqual(first.value, value) && areEqual(first.count, guard->high);
          }))
        return true;
      const prover::Question fallsShort{threads.count < guard->high, {}};
      if (!counters.empty())
        firstRounds.push_back({threads.value, guard->high});
      else if (!prover.isImpossible(fallsShort) || !prover.isImpossibleAtAnySize(fallsShort))
        return false;
      return add({value, guard->high});
    });
  }

  bool spans(const Access &write, Expr end) {
    for (const Digit &threads : numberings)
      if (threads.value.is(ExprKind::Symbol) && !used.contains(threads.value))
        add(threads);
    Expr rest = write.offset;
    Expr stride = constantBeside(end, write.width);
    for (auto next = lowest(rest, stride); next != digits.end(); next = lowest(rest, stride)) {
      rest = rest - stride * next->value;
      stride = stride * next->count;
      digits.erase(next);
    }
    // A guard on a digit that the index lacks could still turn every thread away.
    return areEqual(rest, constantBeside(end, 0)) && areEqual(stride, end) &&
           llvm::all_of(digits, [&](const Digit &left) { return form.range(left.count).lo > 0; });
  }

private:
  bool areEqual(Expr a, Expr b) {
    return form.polynomial(a).isValid() && form.polynomial(a) == form.polynomial(b);
  }

  bool add(Digit digit) {
    digits.push_back(digit);
    return llvm::all_of(symbolsOf(digit.value, Traits::varying()),
                        [&](Expr symbol) { return used.insert(symbol); });
  }

  std::vector<Digit>::iterator lowest(Expr rest, Expr stride) {
    return llvm::find_if(digits, [&](const Digit &digit) {
      const auto own = form.polynomial(digit.value).atoms();
      const prover::Polynomial left = form.polynomial(rest - stride * digit.value);
      return !own.empty() && left.isValid() && llvm::none_of(left.atoms(), [&](prover::AtomId id) {
        return form.atom(id).isVarying && llvm::is_contained(own, id);
      });
    });
  }

  std::vector<Digit> numberings;
  prover::NormalForm &form;
  prover::Prover &prover;
  std::vector<Digit> digits;
  /// The tests of loops at their start, which those of any round imply.
  std::vector<Digit> firstRounds;
  ExprSet used;
};

} // namespace

bool writesAllUpTo(const Launch &launch, const Access &write, Expr end, prover::NormalForm &form,
                   prover::Prover &prover) {
  DigitReader reader(launch, form, prover);
  return write.kind == AccessKind::Write &&
         llvm::all_of(llvm::reverse(conjunctsOf(write.path)),
                      [&](Expr test) { return reader.addGuard(test); }) &&
         reader.spans(write, end);
}

} // namespace indexlint::contracts
