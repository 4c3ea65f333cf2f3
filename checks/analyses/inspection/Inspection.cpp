#include "checks/analyses/inspection/Inspection.h"

#include "checks/model/symbolic/ExprPool.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace indexlint::analyses {
namespace {

/// What a macro stamps out is written once, however often it is used.
std::string causeAt(const Launch &launch, const Place &place, const Claim &claim) {
  const auto isOnLineOf = [&](SourceRange other) {
    return claim.range.file == other.file && claim.range.line == other.line;
  };
  if (isOnLineOf(launch.kernel->range) && !launch.kernel->stamp.empty())
    return launch.kernel->stamp;
  if (isOnLineOf(launch.chevrons) && !launch.stamp.empty())
    return text("{0} {1}", launch.stamp, llvm::StringRef(claim.message).take_until([](char c) {
      return llvm::isDigit(c) || c == '\'';
    }));
  // One wrapper may launch many kernels, each wrongly in its own way.
  return text("{0}:{1}{2}", place.file, place.line,
              claim.range.line == launch.range.line ? " " + launch.kernel->name : "");
}

} // namespace

Inspection::Inspection(const Launch &launch, llvm::ArrayRef<std::string> files,
                       prover::Solver &solver, Budget &budget, const CheckOptions &options)
    : launch(launch), pool(launch.dynamicSharedBytes.pool()),
      prover(launch, solver, prover::SizeRange::Ordinary, options.gpuBytes), files(files),
      solver(solver), budget(budget), options(options),
      accountKey(launch.kernel->range, RuleGroup::Default) {
  workBefore = workDone();
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    gridRoundings[axis] = roundingsOf(launch.grid[axis], prover.normalForm());
    gridTilings[axis] = tilingsOf(launch.grid[axis], prover.normalForm());
  }
}

bool Inspection::isSelected(llvm::StringRef rule) const {
  return llvm::is_contained(options.rules, rule);
}

bool Inspection::wantsNotes() const {
  return !launch.is(LaunchKind::Cut) &&
         (options.isPedantic || isSelected("unchecked-precondition"));
}

void Inspection::begin(const RuleInfo &rule) {
  settle();
  currentRule = rule.name;
  if (solver.log != nullptr)
    *solver.log << " rule " << rule.name << '\n';
  accountKey.second = rule.group;
  closeTopic();
}

void Inspection::settle() {
  closeTopic();
  budget.charge(accountKey, workDone() - workBefore);
  workBefore = workDone();
}

// Phrasing a question is work too.
int64_t Inspection::workDone() const {
  return prover.workDone() + (extreme ? extreme->workDone() : 0) + (pool.size() / 2);
}

void Inspection::closeTopic() {
  const int64_t wasted = prover.workWasted() + (extreme ? extreme->workWasted() : 0);
  if (wasted > wastedBefore)
    budget.noteWasted(accountKey, topic, wasted - wastedBefore);
  wastedBefore = wasted;
  topic = {};
  prover.effort = budget.shareOf(accountKey).perQuestion;
  if (extreme)
    extreme->effort = prover.effort;
}

bool Inspection::isOutOfWork() {
  const Budget::Share share = budget.shareOf(accountKey);
  return workDone() - workBefore >= (isCheckingBounds ? share.forBounds : share.perRule);
}

bool Inspection::mayAsk(SourceRange first, SourceRange second) {
  closeTopic();
  topic = {currentRule, first, second};
  return !budget.isHopeless(topic) && !isOutOfWork();
}

std::optional<BoundsVerdict> Inspection::earlierDoubtAt(SourceRange access) const {
  const auto found = budget.undecided.find({launch.chevrons, access});
  return found != budget.undecided.end() ? std::optional(found->second) : std::nullopt;
}

void Inspection::noteVerdictAt(SourceRange access, BoundsVerdict verdict) {
  if (launch.isCounted() && verdict != BoundsVerdict::Proved && verdict != BoundsVerdict::Refuted)
    budget.undecided.try_emplace({launch.chevrons, access}, verdict);
}

Statements &Inspection::statements() {
  return said ? *said : said.emplace(launch, prover.normalForm());
}

prover::Prover &Inspection::extremeProver() {
  if (!extreme) {
    extreme = std::make_unique<prover::Prover>(launch, solver, prover::SizeRange::Extreme,
                                               options.gpuBytes);
    extreme->effort = prover.effort;
  }
  return *extreme;
}

const Bounds &Inspection::rememberBounds(llvm::function_ref<Bounds()> check) {
  if (!knownBounds) {
    settle();
    isCheckingBounds = true;
    knownBounds = check();
    isCheckingBounds = false;
    settle();
  }
  return *knownBounds;
}

bool Inspection::findData(prover::Witness &witness, DataQuery query,
                          llvm::ArrayRef<Expr> tests) const {
  walk(tests, [&](Expr node) {
    if (node.is(ExprKind::Binary) && isComparison(node.op()) && node.has(SymbolKind::Opaque))
      for (const Expr side : node.operands())
        if (const std::optional<Int> bound = witness.valueOf(side))
          for (const Int hint : {*bound, *bound + 1, *bound - 1})
            if (!llvm::is_contained(query.hints, hint))
              query.hints.push_back(hint);
    return node.has(SymbolKind::Opaque) && !node.is(ExprKind::Symbol);
  });
  return options.findData && options.findData(launch, witness, query);
}

ThreadId Inspection::thread(const prover::Witness &witness) const {
  return {valuesOf(launch.blockIdx, witness), valuesOf(launch.threadIdx, witness)};
}

ThreadId Inspection::otherThread(const prover::Witness &witness) {
  ThreadId other;
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    other.blockIdx[axis] =
        static_cast<int64_t>(witness[prover.inOtherThread(launch.blockIdx[axis])]);
    other.threadIdx[axis] =
        static_cast<int64_t>(witness[prover.inOtherThread(launch.threadIdx[axis])]);
  }
  return other;
}

void Inspection::note(Finding &finding, SourceRange range, std::string message) const {
  Remark remark{placeOf(range, files), std::move(message)};
  if (range.isValid() && !llvm::is_contained(finding.related, remark))
    finding.related.push_back(std::move(remark));
}

void Inspection::cover(Finding &finding, SourceRange range, std::string ownMessage) const {
  Remark remark{placeOf(range, files), std::move(ownMessage)};
  if (remark.place != finding.place && !llvm::is_contained(finding.further, remark))
    finding.further.push_back(std::move(remark));
}

void Inspection::help(Finding &finding, SourceRange range, std::string message) const {
  finding.help = Remark{placeOf(range, files), std::move(message)};
}

void Inspection::remedy(Finding &finding, Remedy::Kind kind, llvm::ArrayRef<SourceRange> ranges,
                        std::vector<Remedy::Bound> bounds,
                        llvm::ArrayRef<SourceRange> obstacles) const {
  if (ranges.empty() || !llvm::all_of(ranges, std::mem_fn(&SourceRange::isValid)))
    return;
  Remedy added{kind, {}, std::move(bounds)};
  for (const SourceRange range : ranges)
    added.places.push_back(placeOf(range, files));
  for (const SourceRange range : obstacles)
    added.obstacles.push_back(placeOf(range, files));
  const auto isSame = [&](const Remedy &known) {
    return known.kind == kind && known.places == added.places;
  };
  if (llvm::none_of(finding.remedies, isSame))
    finding.remedies.push_back(std::move(added));
}

void Inspection::remedyByRoundingUp(Finding &finding) const {
  std::vector<SourceRange> divisions;
  for (const std::vector<Rounding> &ofAxis : gridRoundings) {
    for (const Rounding &rounding : ofAxis) {
      if (!rounding.roundsUp && !llvm::is_contained(divisions, rounding.place))
        divisions.push_back(rounding.place);
    }
  }
  remedy(finding, Remedy::Kind::RoundUp, divisions);
}

void Inspection::explainAllBuffers() {
  for (const BufferId id : llvm::make_first_range(launch.buffers))
    explained.insert(id);
}

void Inspection::noteOrigin(Finding &finding, Expr extent) const {
  if (const std::optional<Expr> named = outermostNamed(extent))
    note(finding, named->place(), text("'{0}' is set here", named->name()));
}

void Inspection::noteCalls(Finding &finding, const Access &access) const {
  for (const SourceRange call : llvm::reverse(access.calls))
    note(finding, call, "reached through this call");
}

void Inspection::adopt(Finding &finding) const {
  finding.rule = currentRule;
  finding.severity = severityOf(accountKey.second, finding.doubts);
}

Finding &Inspection::report(const Claim &claim) {
  Finding &finding = findings.emplace_back();
  evidence.push_back({claim.witness, claim.expectation});
  finding.doubts = claim.doubts;
  adopt(finding);
  finding.message = claim.message;
  finding.kernel = launch.kernel->name;
  finding.place = placeOf(claim.range, files);
  finding.cause = text("{0} {1}", currentRule, causeAt(launch, finding.place, claim));
  finding.replay = makeReplay(launch, files, claim.witness, claim.expectation);

  Example &example = finding.witness;
  example.grid = finding.replay.grid;
  example.block = finding.replay.block;
  std::vector<Expr> subjects = claim.subjects;
  llvm::append_range(subjects, claim.witness.needs);
  example.values = namedValuesIn(subjects, claim.witness);
  const bool isShapeKnown =
      claim.witness.valueOf(launch.grid.volume() + launch.block.volume()).has_value();
  if (launch.is(LaunchKind::Assumed))
    note(finding, launch.range,
         "no launch is in sight; this happens in any block of two or more threads along x");
  else if (!launch.is(LaunchKind::Copy))
    note(finding, launch.range,
         isShapeKnown || launch.kernel->isElementwise ? describeLaunch(*launch.kernel, example)
                                                      : "launched here");
  if (const std::string instance = instantiationOf(*launch.kernel);
      !instance.empty() && !launch.is(LaunchKind::Copy))
    note(finding, launch.range, text("in the instantiation '{0}'", instance));
  if (!claim.witness.data.empty())
    note(finding, claim.range, describe(launch, claim.witness.data));
  if (!launch.calls.empty())
    note(finding, launch.calls.back(),
         launch.is(LaunchKind::Copy) ? "its function is called here"
                                     : "the launcher is called here");
  // A finding belongs to every file on the way, since each may be the one that was changed.
  for (size_t depth = launch.calls.size(); depth > 1; --depth)
    if (const uint32_t file = launch.calls[depth - 2].file;
        llvm::none_of(llvm::drop_begin(launch.calls, depth - 1),
                      [&](SourceRange call) { return call.file == file; }) &&
        file != launch.range.file)
      note(finding, launch.calls[depth - 2], "which is reached from here");

  const auto parameters = llvm::make_filter_range(
      claim.witness.needs, [](Expr needed) { return needed.has(Traits::contractual()); });
  if (!isFirm(claim.doubts) && accountKey.second == RuleGroup::Default &&
      llvm::hasSingleElement(parameters) &&
      !claim.witness.basis.hasAny(Traits::of(SymbolKind::Opaque)))
    brokenContracts.try_emplace(&finding, *parameters.begin());
  return finding;
}

} // namespace indexlint::analyses
