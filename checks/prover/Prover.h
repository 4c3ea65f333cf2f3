#pragma once

#include "checks/model/print/ExprPrinter.h"
#include "checks/model/symbolic/Launch.h"
#include "checks/prover/AnySize.h"
#include "checks/prover/Facts.h"
#include "checks/prover/algebra/NormalForm.h"
#include "checks/prover/search/Domains.h"
#include "checks/prover/search/Search.h"
#include "checks/prover/search/Solver.h"
#include "checks/prover/search/Witness.h"

#include <map>
#include <optional>
#include <vector>

namespace indexlint::prover {

inline constexpr int64_t kFullEffort = 12'000;

/// Can the claim hold, at a launch that the host reaches, for threads that meet the conditions?
struct Question {
  Expr claim;
  std::vector<Expr> conditions;
  /// Off for questions about the launch's own limits.
  bool assumesValidLaunch = true;
  Sizes sizes = Sizes::Awkward;
  /// Whether a witness may settle for some value of an opaque condition, and so not be exact.
  bool mayChooseOpaque = false;
};

struct Answer {
  /// Proved for every ordinary input.
  bool isImpossible = false;
  std::optional<Witness> witness;
};

/// Answers questions about one launch: by algebra, then by trying small sizes, then with Z3.
class Prover {
public:
  /// No witness chooses sizes at which a buffer is larger than `gpuBytes`.
  Prover(const Launch &launch, Solver &solver, SizeRange sizeRange = SizeRange::Ordinary,
         uint64_t gpuBytes = kUsualGpuBytes);
  Prover(const Prover &) = delete;
  Prover &operator=(const Prover &) = delete;
  Prover(Prover &&) = delete;
  Prover &operator=(Prover &&) = delete;
  ~Prover() = default;

  Answer ask(const Question &question);
  /// By algebra alone.
  bool isImpossible(const Question &question);
  /// For a question that is impossible at ordinary sizes: whether it is at all the others too.
  bool isImpossibleAtAnySize(const Question &question);
  /// Without trying to prove first.
  std::optional<Witness> findWitness(const Question &question);
  /// How many threads of the launch meet the claim at the witness's sizes.
  std::optional<Int> countThreads(const Question &question, const Witness &witness);
  /// Sizes at which the launch is reached and valid.
  std::optional<Witness> typicalRun();

  /// Equal for questions that are bound to get the same answer.
  std::vector<FormulaId> keyOf(const Question &question);

  /// The same value in a second thread of the launch.
  Expr inOtherThread(Expr value) { return twinOf(value); }
  std::vector<Expr> inOtherThread(llvm::ArrayRef<Expr> values) { return twinOf(values); }

  /// In the units of `Effort`.
  int64_t workDone() const { return work + form.size(); }
  /// The part of it that went into questions with no answer.
  int64_t workWasted() const { return wasted; }
  NormalForm &normalForm() { return form; }
  bool areEqual(Expr a, Expr b) { return form.polynomial(a) == form.polynomial(b); }
  const Domains &sizes() const { return domains; }

  /// The work that each tier may spend on one question.
  int64_t effort = kFullEffort;

private:
  /// What a witness must satisfy.
  struct Terms {
    std::vector<Expr> claims;
    /// The host's facts and the launch's limits.
    std::vector<Expr> demands;
    /// Limits that it is enough not to be sure to break.
    std::vector<Expr> softLimits;

    std::vector<Expr> required() const;
  };

  /// Sizes at which the host gets to the launch, and those for which none were found.
  struct Reaching {
    Assignment values;
    ExprSet unsolved;
  };

  bool provesByAlgebra(const Question &question);
  Answer tally(const Question &question, llvm::function_ref<Answer()> answer);
  void log(const Question &question, const Answer &answer, int64_t cost);
  Interval domainOf(Expr symbol);
  std::vector<Expr> claimsOf(const Question &question, bool isForWitness = false) const;
  std::vector<FormulaId> formulasOf(llvm::ArrayRef<Expr> conditions);
  std::vector<Expr> premisesOf(const Question &question);
  const Facts &factsBearingOn(const ExprSet &chosen);
  Terms termsOf(const Question &question, std::vector<Expr> claims);
  Answer search(const Question &question);
  Answer searchAsAsked(const Question &question);
  Answer search(const Question &question, const Terms &terms, bool &hadCandidate);
  Solver::Result solve(llvm::ArrayRef<Expr> conditions, const Assignment &fixed);
  const Reaching &reachingSizes();
  /// Whether these values, which meet the facts that they occur in, can be completed.
  bool isReachedWith(const Assignment &values);
  ExprSet sizesOfLongLoops(const Terms &terms, const Witness &witness) const;
  bool fitsGpu(const Witness &witness) const;
  std::optional<Witness> check(const Question &question, const Terms &terms, Assignment values);

  const Launch &launch;
  Solver &solver;
  uint64_t gpuBytes;
  Domains domains;
  QuestionKeys keys{domains};
  NormalForm form;
  Rewriter twinOf;
  Facts hostFacts;
  /// Those, with the launch's limits and the bounds on ordinary buffers.
  Facts runningFacts;
  /// The host's facts without the opaque tests that have nothing to do with the unknowns of these
  /// ids.
  std::map<std::vector<uint32_t>, Facts> relaxedFacts;
  std::vector<Expr> validity;
  std::optional<Reaching> reaching;
  std::optional<AnySize> anySize;
  std::optional<ExprPrinter> printer;
  int64_t work = 0;
  int64_t wasted = 0;
};

} // namespace indexlint::prover
