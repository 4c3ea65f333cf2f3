#pragma once

#include "checks/prover/algebra/NormalForm.h"
#include "checks/prover/search/AnswerCache.h"
#include "checks/prover/search/Valuation.h"

#include "llvm/Support/raw_ostream.h"

#include <memory>

namespace indexlint::prover {

/// Z3, under limits on work. One serves a whole file, and starts only when it is first needed.
class Solver {
public:
  struct Result {
    bool isImpossible = false;
    /// A candidate only: atoms that are known by their range alone may have been given any value.
    std::optional<Assignment> model;
  };

  Solver();
  Solver(const Solver &) = delete;
  Solver &operator=(const Solver &) = delete;
  Solver(Solver &&) = delete;
  Solver &operator=(Solver &&) = delete;
  ~Solver();

  Result solve(const NormalForm &form, llvm::ArrayRef<FormulaId> formulas, const Assignment &fixed);

  AnswerCache answers;
  /// If set, each question and its answer are described there.
  llvm::raw_ostream *log = nullptr;

private:
  struct Context;
  std::unique_ptr<Context> context;
  unsigned queries = 0;
  unsigned failures = 0;
};

} // namespace indexlint::prover
