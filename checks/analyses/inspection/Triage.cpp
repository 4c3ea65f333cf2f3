#include "checks/analyses/inspection/Triage.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::analyses {
namespace {

constexpr DoubtInfo kDoubts[] = {
    {Doubt::ChosenInput, "chosen-input", Severity::Warning,
     "the program is given the inputs shown"},
    {Doubt::ChosenParameter, "chosen-parameter", Severity::Warning,
     "a caller passes the sizes shown, which the launcher itself allows for"},
    {Doubt::ChosenData, "chosen-data", Severity::Warning,
     "memory holds the data shown, which the kernel allows for"},
    {Doubt::OldCall, "old-call", Severity::Warning,
     "a caller passes the sizes shown, which the base revision handled"},
    {Doubt::UnreadSize, "unread-size", Severity::Warning,
     "a size that the launcher does not work out itself has the value shown"},
    {Doubt::TypicalDevice, "typical-device", Severity::Warning, "the GPU is like an H100"},
    {Doubt::InferredExtent, "inferred-extent", Severity::Warning,
     "the buffer ends at the extent that the grid, a loop or a guard goes by"},
    {Doubt::AssumedCalls, "assumed-calls", Severity::Warning,
     "the object is constructed, then its allocating methods run, and then this one"},
    {Doubt::AssumedTypes, "assumed-types", Severity::Warning,
     "the template gets the types and flags shown, which no code in sight gives it"},
    {Doubt::NoFurtherAxes, "no-further-axes", Severity::Warning,
     "the tensor has no axes but those that the launcher asks for"},
    {Doubt::GuessedIntent, "guessed-intent", Severity::Warning,
     "the code is legal, and only its names or its shape say that it is not meant"},
    {Doubt::ExtremeSize, "extreme-size", Severity::Warning,
     "a size is larger than the source gives reason to expect"},
    {Doubt::HostBranch, "host-branch", Severity::Warning,
     "values that are not modelled let the host get to the launch"},
    {Doubt::OneTicketEach, "one-ticket-each", Severity::Warning,
     "every block draws one ticket, as those that were run did"},
    {Doubt::NotExecuted, "not-executed", Severity::Warning,
     "the thread gets there, which a run on zeroed data was too short or too blind to show"},
    {Doubt::ParseError, "parse-error", Severity::Note,
     "code of the kernel that did not parse lets the thread pass"},
    {Doubt::AssumedNumbers, "assumed-numbers", Severity::Note,
     "the template gets the numbers shown, which no code in sight gives it"},
    {Doubt::RequestedBlock, "requested-block", Severity::Note,
     "the user, who may choose the block's size, asks for one that cannot be launched"},
    {Doubt::UnreachedCode, "unreached-code", Severity::Note,
     "something takes a branch that the callers in sight never take"},
    {Doubt::UnseenCaller, "unseen-caller", Severity::Note,
     "callers out of sight keep no contract that rules out the values shown"},
    {Doubt::UnmodelledValue, "unmodelled-value", Severity::Note,
     "data, or code that is not modelled, gives the value needed"},
    {Doubt::StaleMatters, "stale-matters", Severity::Note,
     "a stale value does harm, though the code only tests it or goes on to an atomic"},
    {Doubt::ResultMatters, "result-matters", Severity::Note,
     "something looks at the results, though nothing in sight does"},
    {Doubt::EmptyInput, "empty-input", Severity::Note,
     "a tensor is empty, which nothing in the code expects"},
    {Doubt::LikelyPadding, "likely-padding", Severity::Note,
     "the buffer has no padding, though the code suggests that it has"},
};

} // namespace

std::vector<DoubtInfo> infosOf(Doubts doubts) {
  std::vector<DoubtInfo> infos;
  llvm::copy_if(kDoubts, std::back_inserter(infos),
                [&](const DoubtInfo &info) { return doubts.has(info.doubt); });
  return infos;
}

Severity severityOf(RuleGroup group, Doubts doubts) {
  switch (group) {
  case RuleGroup::Speed:
    return Severity::Note;
  case RuleGroup::Hardening:
    // Whoever turns these on asks for what only some callers or sizes would meet.
    return doubts.has(Doubt::EmptyInput) ? Severity::Note : Severity::Warning;
  case RuleGroup::Default:
    break;
  }
  Severity severity = Severity::Error;
  for (const DoubtInfo &info : kDoubts)
    if (doubts.has(info.doubt))
      severity = std::min(severity, info.ceiling);
  return severity;
}

void addDoubts(Finding &finding, Doubts doubts) {
  finding.doubts |= doubts;
  finding.severity = std::min(finding.severity, severityOf(RuleGroup::Default, doubts));
}

bool isFirm(Doubts doubts) { return severityOf(RuleGroup::Default, doubts) != Severity::Note; }

bool isFirmer(Doubts first, Doubts second) {
  return severityOf(RuleGroup::Default, first) > severityOf(RuleGroup::Default, second);
}

Doubts doubtsOf(const prover::Witness &witness) {
  constexpr std::pair<Traits, Doubt> kByBasis[] = {
      {Traits::of(SymbolKind::Input), Doubt::ChosenInput},
      {Traits::of(SymbolKind::Device), Doubt::TypicalDevice},
      {Traits::contractual(), Doubt::UnseenCaller},
      {Traits::of(SymbolKind::Opaque), Doubt::UnmodelledValue}};
  Doubts doubts = witness.basis.hasAny(Traits::of(Opacity::Loaded)) ? Doubt::ChosenData : Doubts();
  for (const auto &[basis, doubt] : kByBasis)
    if (witness.basis.hasAny(basis))
      doubts |= doubt;
  // Code that is not followed may change a size between two reads, but it seldom does.
  llvm::SmallDenseMap<uint32_t, Int> byOrigin;
  for (const Expr size : witness.needs) {
    if (!size.is(ExprKind::Symbol))
      continue;
    const Int value = witness[size];
    if (byOrigin.try_emplace(originOf(size), value).first->second != value)
      doubts |= Doubt::UnmodelledValue;
  }
  return doubts;
}

Doubts doubtsOfReaching(const Launch &launch, prover::Witness witness, bool mustRun) {
  std::vector<Expr> conditions = launch.facts;
  if (mustRun && !launch.is(LaunchKind::Assumed))
    for (const Expr extent : llvm::concat<const Expr>(launch.grid.axes, launch.block.axes))
      conditions.push_back(extent >= 1 && extent <= kMaxGridExtent[0]);
  for (const Expr external : symbolsOf(conditions, Traits::of(SymbolKind::External)))
    witness.values.erase(external);
  // That calls into CUDA succeed is not in doubt.
  for (const Expr status : symbolsOf(conditions, Traits::of(Opacity::Status)))
    witness.values.try_emplace(status, 0);
  const bool isSure = llvm::all_of(
      conditions, [&](Expr condition) { return witness.valueOf(condition).has_value(); });
  return isSure ? launch.doubts : launch.doubts.with(Doubt::HostBranch);
}

} // namespace indexlint::analyses
