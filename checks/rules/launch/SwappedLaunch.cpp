#include "checks/analyses/bounds/Bounds.h"
#include "checks/analyses/inspection/Inspection.h"
#include "checks/model/symbolic/ExprPool.h"
#include "checks/rules/Rules.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace indexlint::rules {
namespace {

enum class Role : uint8_t { Unknown, Grid, Block };

/// What a variable's name says that it holds.
Role roleOf(llvm::StringRef name) {
  if (name.size() > 2 && name.drop_back().ends_with("."))
    name = name.drop_back(2);
  std::string letters;
  for (const char c : name.substr(name.find_last_of(".>") + 1)) {
    if (llvm::isAlpha(c))
      letters += llvm::toLower(c);
  }
  const llvm::StringRef word(letters);
  const auto has = [&](llvm::StringRef part) { return word.contains(part); };
  if (has("perblock") || has("blocksize") || has("blockdim") || has("blocksdim") || word == "tpb" ||
      word == "tids")
    return Role::Block;
  if (has("grid") || has("blocks") || has("blockcount") || has("blocknum") || has("numblock") ||
      has("nblock"))
    return Role::Grid;
  return has("thread") || word.ends_with("block") ? Role::Block : Role::Unknown;
}

/// The first telling name, from the launch back towards where the value was made. A parameter's
/// name says what a wrapper expects, and not what a caller in sight gave it.
Role roleOf(const Dim3 &extents) {
  for (auto named = analyses::outermostNamed(extents[0]); named;
       named = analyses::outermostNamed(named->operand(0))) {
    if (const Role role = roleOf(named->name());
        role != Role::Unknown && (named->index() == 0 || named->core().is(SymbolKind::Parameter)))
      return role;
  }
  return Role::Unknown;
}

/// On how many axes `counts` is an extent divided by `sizes`.
unsigned axesDividedBy(Inspection &inspection, const Dim3 &counts, const Dim3 &sizes) {
  unsigned matches = 0;
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    const auto isBySize = [&](const analyses::Rounding &rounding) {
      return inspection.prover.areEqual(rounding.perBlock, sizes[axis]);
    };
    if (!sizes[axis].isConstant(1) &&
        llvm::any_of(analyses::roundingsOf(counts[axis], inspection.prover.normalForm()), isBySize))
      ++matches;
  }
  return matches;
}

/// Whether the kernel is written for blocks of the size that the grid has.
bool kernelExpectsGridAsBlock(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  prover::NormalForm &form = inspection.prover.normalForm();
  const Expr threads = launch.grid.volume();
  if (inspection.prover.areEqual(threads, launch.block.volume()) ||
      threads.range().hi < kWarpSize || threads.range().lo > kMaxThreadsPerBlock)
    return false;
  if (launch.kernel->maxThreads && threads.isConstant(*launch.kernel->maxThreads))
    return true;
  const prover::Polynomial thread = form.polynomial(launch.threadIdx[0]);
  const prover::Polynomial block = form.polynomial(launch.blockIdx[0]);
  return !thread.isZero() && !block.isZero() &&
         llvm::any_of(launch.accesses, [&](const Access &access) {
           const Buffer &buffer = launch.bufferOf(access);
           const prover::Polynomial &offset = form.polynomial(access.offset);
           const prover::Polynomial span =
               offset.dividedBy(thread).quotient * form.polynomial(threads);
           if (span.isZero() || access.offset.has(SymbolKind::Counter))
             return false;
           return buffer.space == MemorySpace::Shared && buffer.bytes
                      ? form.polynomial(*buffer.bytes) == span
                      : offset.dividedBy(block).quotient == span;
         });
}

/// Whether an index leaves blockIdx room for as many values as the block has threads.
bool kernelExpectsBlockAsGrid(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  prover::NormalForm &form = inspection.prover.normalForm();
  const prover::Polynomial blocks = form.polynomial(launch.block.volume());
  return !blocks.isConstant() && llvm::any_of(launch.accesses, [&](const Access &access) {
    bool isFound = false;
    // The position as the source spells it, before any conversion wraps it.
    walk(access.offset, [&](Expr node) {
      if (!node.has(Traits::blockIdx(0)))
        return false;
      const prover::Polynomial &index = form.polynomial(node);
      for (const prover::AtomId id : index.atoms()) {
        const prover::Polynomial span =
            index.dividedBy(form.polynomial(launch.blockIdx[0])).quotient * blocks;
        isFound |= form.atom(id).isVarying && !span.isZero() &&
                   index.dividedBy(prover::Polynomial::atom(id)).quotient == span;
      }
      return !isFound;
    });
    return isFound;
  });
}

/// Whether the second argument counts pieces of the very size that the kernel gives each block.
bool blockCountsTiles(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  prover::NormalForm &form = inspection.prover.normalForm();
  const Expr threads = launch.grid.volume();
  if (!threads.isConstant() || threads.value() % kWarpSize != 0 ||
      threads.value() > kMaxThreadsPerBlock || launch.block[0].isConstant())
    return false;
  return llvm::any_of(
      analyses::roundingsOf(launch.block[0], form), [&](const analyses::Rounding &rounding) {
        return rounding.perBlock.isConstant() && rounding.perBlock.value() >= threads.value() &&
               llvm::any_of(launch.accesses, [&](const Access &access) {
                 return access.kind == AccessKind::Write &&
                        form.polynomial(access.offset)
                                .dividedBy(form.polynomial(launch.blockIdx[0]))
                                .quotient == form.polynomial(rounding.perBlock * access.width);
               });
      });
}

/// An overrun that would be gone with the arguments the other way round.
const analyses::Overrun *overrunCuredBySwap(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  Launch swapped = launch;
  std::swap(swapped.grid, swapped.block);
  Rewriter swap([&](Expr node) -> std::optional<Expr> {
    if (node.is(ExprKind::BlockDim) || node.is(ExprKind::GridDim))
      return (node.is(ExprKind::BlockDim) ? swapped.block : swapped.grid)[node.index()];
    return node.is(ExprKind::Symbol) ? std::optional(node) : std::nullopt;
  });
  prover::Solver solver;
  prover::Prover prover(swapped, solver);
  const analyses::Overrun *cured = nullptr;
  for (const std::vector<analyses::Overrun> &group : analyses::boundsOf(inspection).causes) {
    for (const analyses::Overrun &overrun : group) {
      if (!prover.isImpossible({swap(overrun.question.claim), swap(overrun.question.conditions)}))
        return nullptr;
    }
    if (cured == nullptr && analyses::isFirm(group.front().doubts))
      cured = &group.front();
  }
  return cured;
}

std::optional<Witness> refusal(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  prover::Question question{
      launch.block.volume() > launch.kernel->maxThreads.value_or(kMaxThreadsPerBlock), {}};
  question.assumesValidLaunch = false;
  std::optional<Witness> witness = inspection.prover.ask(question).witness;
  return witness && analyses::isFirm(analyses::doubtsOf(*witness)) ? witness : std::nullopt;
}

void report(Inspection &inspection, llvm::StringRef evidence, Doubts doubts, const Witness &witness,
            const analyses::Expectation &expectation) {
  const Launch &launch = inspection.launch;
  Finding &finding = inspection.report({doubts,
                                        launch.range,
                                        text("grid and block are swapped: {0}", evidence),
                                        witness,
                                        {launch.block.volume(), launch.grid.volume()},
                                        expectation});
  if (expectation.access != nullptr) {
    finding.witness.threads = {inspection.thread(witness)};
    inspection.note(finding, expectation.access->range,
                    text("so {0} is out of bounds here",
                         analyses::describe(finding.witness.threads.front(), finding.witness)));
  } else {
    inspection.note(finding, launch.blockRange,
                    analyses::withValues(finding.witness) +
                        (expectation.fault == Replay::Fault::RefusedLaunch
                             ? "the block is too large and the kernel never runs"
                             : "the launch happens to be legal"));
  }
  inspection.help(finding, launch.range,
                  "write <<<grid, block>>>: the number of blocks comes first");
  inspection.remedy(finding, Remedy::Kind::SwapArguments, {launch.gridRange, launch.blockRange});
  inspection.isLaunchWrong = true;
}

} // namespace

void checkSwappedLaunch(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  const Role first = roleOf(launch.grid);
  const Role second = roleOf(launch.block);
  if (axesDividedBy(inspection, launch.grid, launch.block) > 0 ||
      inspection.prover.areEqual(launch.grid.volume(), launch.block.volume()))
    return;
  const bool namesDisagree = first == Role::Block && second == Role::Grid;
  // `<<<blocks, n / blocks>>>` is a way to split work too, and its names say so.
  const bool namesAgree = first != Role::Block && second != Role::Grid &&
                          (first == Role::Grid || second == Role::Block);
  const Expr wouldBeBlock = launch.grid.volume();
  // `<<<rows, total / rows>>>` is a block to a row; only a count of blocks is rounded up.
  const bool isRoundedUp =
      llvm::any_of(analyses::roundingsOf(launch.block[0], inspection.prover.normalForm()),
                   std::mem_fn(&analyses::Rounding::roundsUp));
  const bool fitsBlock =
      wouldBeBlock.range().lo <= kMaxThreadsPerBlock &&
      (wouldBeBlock.isConstant() ? wouldBeBlock.value() % kWarpSize == 0 : isRoundedUp);
  const unsigned dividedAxes = axesDividedBy(inspection, launch.block, launch.grid);
  const bool isShapedSo =
      dividedAxes > 0 && (fitsBlock || first == Role::Block || second == Role::Grid);
  const bool countsTiles = !isShapedSo && blockCountsTiles(inspection);
  const bool isDemanded = kernelExpectsGridAsBlock(inspection);
  if (!namesDisagree && !isShapedSo && !isDemanded && !countsTiles)
    return;

  llvm::StringRef evidence = "the kernel is written for blocks of the size that stands first";
  if (isShapedSo)
    evidence = "the second argument is a size divided by the first";
  else if (namesDisagree)
    evidence = "the first argument is named as a block, the second as a grid";
  else if (countsTiles)
    evidence = "the second argument counts the pieces that the kernel gives to its blocks";
  const bool isEvident =
      namesDisagree || (!namesAgree && (isShapedSo || countsTiles ||
                                        (isDemanded && kernelExpectsBlockAsGrid(inspection))));
  if (const std::optional<Witness> refused = refusal(inspection)) {
    if (isEvident || dividedAxes > 1 || (isDemanded && !namesAgree))
      report(inspection, evidence, analyses::doubtsOf(*refused), *refused,
             {Replay::Fault::RefusedLaunch, {}, nullptr, std::nullopt});
  } else if (const analyses::Overrun *overrun =
                 isDemanded ? overrunCuredBySwap(inspection) : nullptr) {
    report(inspection, evidence, overrun->doubts, overrun->witness,
           {Replay::Fault::OutOfBounds, {overrun->access->range}, overrun->access, std::nullopt});
  } else if (const auto run = isEvident ? inspection.prover.typicalRun() : std::nullopt) {
    report(inspection, evidence, Doubt::GuessedIntent, *run, {});
  }
}

} // namespace indexlint::rules
