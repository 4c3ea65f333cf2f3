#pragma once

#include "checks/analyses/alone/Roles.h"
#include "checks/analyses/alone/Rounding.h"
#include "checks/analyses/alone/Statements.h"
#include "checks/analyses/inspection/Budget.h"
#include "checks/analyses/inspection/LaunchReport.h"
#include "checks/analyses/inspection/MakeReplay.h"
#include "checks/analyses/inspection/Overrun.h"
#include "checks/analyses/inspection/Triage.h"
#include "checks/analyses/inspection/Wording.h"
#include "checks/prover/Prover.h"

#include "llvm/ADT/MapVector.h"

#include <deque>
#include <memory>
#include <set>

namespace indexlint::analyses {

struct CheckOptions {
  llvm::ArrayRef<std::string> rules;
  bool isPedantic = false;
  bool wantsQuietReplay = false;
  uint64_t gpuBytes = kUsualGpuBytes;
  /// Whether to fill `Finding::accesses`.
  bool witnessesAccesses = false;
  /// Without one, no finding rests on data.
  DataFinder findData = nullptr;
};

/// What a rule has to say, before it is dressed as a finding.
struct Claim {
  Doubts doubts;
  SourceRange range;
  std::string message;
  const prover::Witness &witness;
  /// The values whose variables the witness should name.
  std::vector<Expr> subjects;
  Expectation expectation;
};

/// One launch under the rules: what they may ask, and what earlier rules have found.
class Inspection {
public:
  Inspection(const Launch &launch, llvm::ArrayRef<std::string> files, prover::Solver &solver,
             Budget &budget, const CheckOptions &options);

  bool isSelected(llvm::StringRef rule) const;
  /// Whether a witness that can only make a note is worth looking for.
  bool wantsNotes() const;
  void begin(const RuleInfo &rule);
  /// Settles with the budget, so that what follows has a share of its own.
  void settle();
  /// Whether the current rule has work left, and has not spent much in vain on these places, in
  /// this launch or an earlier one. The questions that follow are charged to them.
  bool mayAsk(SourceRange first = {}, SourceRange second = {});
  bool isOutOfWork();
  /// Whether the kernel has work left for a short proof, though the rule may have none.
  bool mayAskBriefly() { return !budget.isSpent(accountKey, workDone() - workBefore); }
  /// Why the access was left undecided, in this or another way to the same launch.
  std::optional<BoundsVerdict> earlierDoubtAt(SourceRange access) const;
  void noteVerdictAt(SourceRange access, BoundsVerdict verdict);
  /// A prover for which sizes have no ordinary limit.
  prover::Prover &extremeProver();
  Int gpuBytes() const { return options.gpuBytes; }
  /// Runs `check` the first time only, on a share of work of its own.
  const Bounds &rememberBounds(llvm::function_ref<Bounds()> check);
  llvm::ArrayRef<Rounding> roundings(unsigned axis) const { return gridRoundings[axis]; }

  llvm::ArrayRef<Tiling> tilings(unsigned axis) const { return gridTilings[axis]; }

  Statements &statements();
  /// The numbers that `tests` compare data with are tried too.
  bool findData(prover::Witness &witness, DataQuery query, llvm::ArrayRef<Expr> tests) const;

  /// Adds a finding of the current rule, with the launch among its notes.
  Finding &report(const Claim &claim);
  /// Gives the finding to the current rule, and with that its doubts.
  void adopt(Finding &finding) const;
  void note(Finding &finding, SourceRange range, std::string message) const;
  /// Makes the finding speak for another faulty access too.
  void cover(Finding &finding, SourceRange range, std::string ownMessage) const;
  void help(Finding &finding, SourceRange range, std::string message) const;
  void remedy(Finding &finding, Remedy::Kind kind, llvm::ArrayRef<SourceRange> ranges,
              std::vector<Remedy::Bound> bounds = {},
              llvm::ArrayRef<SourceRange> obstacles = {}) const;
  /// Offers to round up each division of the grid that rounds down.
  void remedyByRoundingUp(Finding &finding) const;
  /// Notes where a variable got the value of one of the launch's extents.
  void noteOrigin(Finding &finding, Expr extent) const;
  /// Notes the calls through which the kernel gets to the access.
  void noteCalls(Finding &finding, const Access &access) const;
  /// Keeps later rules from speaking of any buffer.
  void explainAllBuffers();
  ThreadId thread(const prover::Witness &witness) const;
  ThreadId otherThread(const prover::Witness &witness);

  const Launch &launch;
  ExprPool &pool;
  prover::Prover prover;
  llvm::StringRef currentRule;
  std::deque<Finding> findings;
  /// One for each finding.
  std::vector<Evidence> evidence;
  /// The findings that are notes only because a parameter may obey a contract, with that parameter.
  llvm::MapVector<Finding *, Expr> brokenContracts;
  /// Set when the launch is refused or swapped, after which its accesses mean nothing.
  bool isLaunchWrong = false;
  /// Set when an index wraps, after which it lands anywhere.
  bool hasOverflowed = false;
  /// The buffers about which a finding has said all that there is to say.
  std::set<BufferId> explained;
  /// For a cut launch, the accesses that are proved in context.
  std::set<SourceRange> proved;

private:
  int64_t workDone() const;
  void closeTopic();
  llvm::ArrayRef<std::string> files;
  prover::Solver &solver;
  Budget &budget;
  const CheckOptions &options;
  std::array<std::vector<Rounding>, kAxes> gridRoundings;
  std::array<std::vector<Tiling>, kAxes> gridTilings;
  std::unique_ptr<prover::Prover> extreme;
  std::optional<Statements> said;
  std::optional<Bounds> knownBounds;
  Budget::AccountKey accountKey;
  int64_t workBefore = 0;
  Budget::Topic topic;
  int64_t wastedBefore = 0;
  bool isCheckingBounds = false;
};

} // namespace indexlint::analyses
