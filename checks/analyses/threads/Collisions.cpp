#include "checks/analyses/threads/Collisions.h"

#include "checks/analyses/policy/DataInputs.h"
#include "checks/analyses/policy/Races.h"
#include "checks/model/symbolic/Comparison.h"
#include "checks/model/symbolic/ExprPool.h"

#include "llvm/ADT/STLExtras.h"

#include <map>
#include <set>

namespace indexlint::analyses {
namespace {

constexpr unsigned kMostComparedNodes = 400;
constexpr Traits kOpaque = Traits::of(SymbolKind::Opaque);
constexpr Traits kFromMemory = Traits::of(Opacity::Loaded) | Traits::of(Opacity::Polled);

Expr differsIn(Inspection &inspection, Traits coordinates) {
  const Launch &launch = inspection.launch;
  Expr differs = inspection.pool.boolean(false);
  for (const Expr each : llvm::concat<const Expr>(launch.threadIdx.axes, launch.blockIdx.axes)) {
    if (each.has(coordinates))
      differs = differs || !equal(each, inspection.prover.inOtherThread(each));
  }
  return differs;
}

/// Without known extents, any two blocks may share a cluster.
Expr mayShareCluster(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  Expr shares = inspection.pool.boolean(true);
  for (unsigned axis = 0; axis < kAxes && launch.cluster; ++axis) {
    const Expr cluster = inspection.pool.binary(Operator::Divide, kUInt32, launch.blockIdx[axis],
                                                (*launch.cluster)[axis]);
    shares = shares && equal(cluster, inspection.prover.inOtherThread(cluster));
  }
  return shares;
}

Expr isUnordered(Inspection &inspection, const Access &first, const Access &second) {
  prover::Prover &prover = inspection.prover;
  const auto inSamePhase = [&](Scope scope) {
    return equal(first.phase[scope], prover.inOtherThread(second.phase[scope]));
  };
  const Expr warp = inspection.launch.threadRank() / kWarpSize;
  // However many barriers came before, none comes between a store outside loops and itself. An
  // update may be under a lock that is out of sight.
  const bool isOneStore = &first == &second && first.phase[Scope::Warp].has(SymbolKind::Opaque) &&
                          !traitsOf(first.path).hasAny(Traits::of(SymbolKind::Counter)) &&
                          !first.offset.has(SymbolKind::Counter) && !isUpdate(inspection, first);
  // A shuffle waits for the reads before it, but does not publish the writes.
  const auto count = [](const Access &access) {
    return access.phase.counts[Phase::kWithoutExchanges];
  };
  Expr withinWarp =
      first.kind == AccessKind::Write && second.kind == AccessKind::Read &&
              !count(first).has(SymbolKind::Opaque)
          ? equal(count(first), prover.inOtherThread(count(second))) &&
                first.phase[Scope::Warp] <= prover.inOtherThread(second.phase[Scope::Warp])
          : inSamePhase(Scope::Warp);
  if (inspection.launch.target.hasLockstepWarps && &first != &second)
    withinWarp = inspection.pool.boolean(false);
  const Expr withinBlock =
      isOneStore
          ? inspection.pool.boolean(true)
          : inSamePhase(Scope::Block) && (withinWarp || !equal(warp, prover.inOtherThread(warp)));
  if (inspection.launch.bufferOf(first).space == MemorySpace::Shared)
    return withinBlock && inSameBlock(inspection);
  Expr acrossBlocks = differsIn(inspection, Traits::of(SymbolKind::BlockIdx));
  if (first.phase[Scope::Cluster] != first.phase[Scope::Grid] ||
      second.phase[Scope::Cluster] != second.phase[Scope::Grid])
    acrossBlocks = acrossBlocks && (inSamePhase(Scope::Cluster) || !mayShareCluster(inspection));
  return inSamePhase(Scope::Grid) && (withinBlock || acrossBlocks);
}

class ValueComparison {
public:
  explicit ValueComparison(Inspection &inspection)
      : inspection(inspection), pool(inspection.pool) {}

  Expr mayDiffer(Expr a, Expr b) {
    a = a.unnamed();
    b = b.unnamed();
    if (a == b && !a.influences().hasAny(Traits::perThread()))
      return pool.boolean(false);
    if (a.real() && b.real())
      return pool.boolean(a.real() != b.real());
    if (a.type().isInteger() && b.type().isInteger() && !a.has(SymbolKind::Opaque) &&
        !b.has(SymbolKind::Opaque))
      return !equal(a, inspection.prover.inOtherThread(b));
    if (const auto known = answers.find({a, b}); known != answers.end())
      return known->second;
    const Expr answer = answers.size() < kMostComparedNodes ? byStructure(a, b) : byInfluence(a, b);
    return answers[{a, b}] = answer;
  }

private:
  Expr byInfluence(Expr a, Expr b) {
    // A value with no coordinate in its history has lost that history.
    const Traits known = (a.influences() | b.influences()) & Traits::coordinates();
    return differsIn(inspection, known.isEmpty() ? Traits::coordinates() : known);
  }

  Expr byStructure(Expr a, Expr b) {
    if (a.kind() != b.kind() || a.op() != b.op() || a.index() != b.index() ||
        a.name() != b.name() || a.operands().size() != b.operands().size())
      return pool.boolean(true);
    Expr differs = pool.boolean(false);
    if (a.is(ExprKind::Symbol)) {
      const Symbol &symbol = a.symbol();
      if (symbol.opacity != b.symbol().opacity || symbol.buffer != b.symbol().buffer)
        return pool.boolean(true);
      if (symbol.opacity == Opacity::Carried || symbol.opacity == Opacity::Exchanged)
        return byInfluence(a, b);
      const auto source = inspection.launch.buffers.find(symbol.buffer);
      const bool isLoad = symbol.opacity == Opacity::Loaded ||
                          (symbol.opacity == Opacity::Polled && a.operands().size() == 1);
      if (!isLoad && symbol.opacity != Opacity::Computed)
        return pool.boolean(true);
      if (isLoad && source != inspection.launch.buffers.end() &&
          source->second.space == MemorySpace::Shared)
        differs = differsIn(inspection, Traits::of(SymbolKind::BlockIdx));
    }
    for (const auto [left, right] : llvm::zip(a.operands(), b.operands()))
      differs = differs || mayDiffer(left, right);
    return differs;
  }

  Inspection &inspection;
  ExprPool &pool;
  llvm::DenseMap<std::pair<Expr, Expr>, Expr> answers;
};

} // namespace

Traits coordinatesUsedBy(const Launch &launch) {
  Traits used;
  for (const Access &access : llvm::concat<const Access>(launch.accesses, launch.surfaceWrites)) {
    used |= access.offset.influences();
    for (const Expr value : llvm::concat<const Expr>(access.path, access.stored))
      used |= value.influences();
  }
  return used;
}

Expr inSameBlock(Inspection &inspection) {
  return !differsIn(inspection, Traits::of(SymbolKind::BlockIdx));
}

bool isUpdate(Inspection &inspection, const Access &write) {
  bool readsItself = false;
  walk(write.stored, [&](Expr node) {
    const bool isLoad = node.is(SymbolKind::Opaque) && node.operands().size() == 1 &&
                        node.symbol().buffer == write.buffer;
    readsItself |= isLoad && inspection.prover.areEqual(node.operand(0), write.offset);
    return !isLoad && !readsItself && node.influences().hasAny(Traits::of(SymbolKind::Opaque));
  });
  return readsItself;
}

Expr mayStoreDifferently(Inspection &inspection, const Access &first, const Access &second) {
  ExprPool &pool = inspection.pool;
  if (first.stored.size() != second.stored.size() || isUpdate(inspection, first) ||
      isUpdate(inspection, second))
    return pool.boolean(true);
  ValueComparison comparison(inspection);
  Expr differs = pool.boolean(false);
  Traits influences;
  for (const auto [a, b] : llvm::zip(first.stored, second.stored)) {
    differs = differs || comparison.mayDiffer(a, b);
    influences |= a.influences() | b.influences();
  }
  if (&first != &second)
    return differs;
  // After a reduction, all of a block's threads may well hold the same result. A value that has
  // been through a loop or an array may have lost that part of its history.
  const bool followsShuffle =
      !inspection.prover.areEqual(first.phase[Scope::Warp], first.phase[Scope::Block]);
  if (influences.hasAny(Traits::of(Opacity::Exchanged)) ||
      (followsShuffle && influences.hasAny(Traits::of(Opacity::Carried))))
    return differs && differsIn(inspection, Traits::of(SymbolKind::BlockIdx));
  // Threads that run the very same loop end up having stored the same.
  const bool isPrivate =
      influences.hasAny(Traits::of(Opacity::Unmodelled) | Traits::of(Opacity::Polled));
  return isPrivate || !influences.hasAny(Traits::of(SymbolKind::Counter))
             ? differs
             : differs && differsIn(inspection, influences | first.offset.traits());
}

namespace {

/// For accesses whose places and paths the prover can see through.
std::optional<Collision> findPlainCollision(Inspection &inspection, const Access &first,
                                            const Access &second, llvm::ArrayRef<Expr> firstPath,
                                            llvm::ArrayRef<Expr> secondPath, Expr matters) {
  prover::Prover &prover = inspection.prover;
  const Expr unordered = isUnordered(inspection, first, second);
  if (prover.normalForm().formula(matters && unordered) == prover::NormalForm::kFalse)
    return std::nullopt;
  const Expr other = prover.inOtherThread(second.offset);
  prover::Question question{
      first.offset < other + second.width && other < first.offset + first.width, firstPath};
  llvm::append_range(question.conditions, prover.inOtherThread(secondPath));
  question.conditions.insert(question.conditions.begin(),
                             {matters, unordered, differsIn(inspection, Traits::coordinates())});

  // Threads that share memory are of one block, which a search need not find out by itself.
  llvm::DenseMap<Expr, Expr> oneBlock;
  for (const Expr block : inspection.launch.blockIdx.axes)
    if (inspection.launch.bufferOf(first).space == MemorySpace::Shared)
      oneBlock[prover.inOtherThread(block)] = block;
  Rewriter inOneBlock = substituting(oneBlock);
  question = {inOneBlock(question.claim), inOneBlock(question.conditions)};
  const auto withBothBlocks = [&](Collision collision) {
    for (const auto &[twin, block] : oneBlock)
      collision.witness.values[twin] = collision.witness[block];
    return collision;
  };
  if (const std::optional<Collision> meeting =
          findOwnCollision(inspection, first, second, question))
    return withBothBlocks(*meeting);
  question.mayChooseOpaque = true;
  const std::optional<prover::Witness> doubtful =
      inspection.wantsNotes() && !unordered.has(SymbolKind::Opaque) &&
              !inspection.pool.allOf(question.conditions).influences().hasAny(kFromMemory)
          ? prover.ask(question).witness
          : std::nullopt;
  if (!doubtful)
    return std::nullopt;
  // It broke a likely contract, unless it chose an opaque value.
  const Doubts doubts = doubtsOf(*doubtful);
  return withBothBlocks({*doubtful, isFirm(doubts) ? doubts.with(Doubt::UnseenCaller) : doubts});
}

/// Data or a size that takes an index past its member array is not what the kernel allows for.
std::vector<Expr> memberBoundsOnTheWayTo(const Launch &launch, const Access &access) {
  std::vector<Expr> bounds;
  for (const Access &earlier : launch.accesses)
    if (&earlier <= &access &&
        std::ranges::equal(earlier.path,
                           llvm::ArrayRef(access.path).take_front(earlier.path.size())))
      for (const Subobject &part : earlier.subobjects)
        if (part.kind == SubobjectKind::Member && !part.position.has(SymbolKind::Opaque))
          bounds.push_back(part.position >= 0 && part.position < part.extent);
  return bounds;
}

/// `a[i] == key` may hold for one thread only, as in a search.
bool maySingleOut(Expr test) {
  return test.is(Operator::Equal) ||
         (test.is(ExprKind::Symbol) && test.name() == "compare" &&
          test.operand(2).isConstant(static_cast<Int>(Operator::Equal)));
}

/// So may `starts[i] <= key && key < starts[i + 1]`, since such a table is sorted.
bool findsInterval(llvm::ArrayRef<Expr> path) {
  const auto follows = [](const Comparison &lower, const Comparison &upper) {
    const Expr start = lower.low.core();
    const Expr end = upper.high.core();
    return lower.high.core() == upper.low.core() && isLoad(start) && isLoad(end) &&
           start.symbol().buffer == end.symbol().buffer;
  };
  std::vector<Comparison> tests;
  for (const Expr test : path)
    if (const std::optional<Comparison> comparison = comparisonOf(test);
        comparison && comparison->orders())
      tests.push_back(*comparison);
  return llvm::any_of(tests, [&](const Comparison &lower) {
    return llvm::any_of(
        tests, [&](const Comparison &upper) { return &lower != &upper && follows(lower, upper); });
  });
}

/// The index is a bin that several values fall into, or an atomic goes to a place like it.
bool expectsEqualIndices(const Launch &launch, const Access &update) {
  bool isBin = false;
  walk(update.offset, [&](Expr node) {
    const bool isOfData = node.influences().hasAny(Traits::of(Opacity::Loaded));
    if (node.is(Operator::Divide) || node.is(Operator::Remainder))
      isBin |= node.operand(0).has(Traits::of(Opacity::Loaded));
    isBin |= isOfData && node.is(ExprKind::Symbol) && node.name() == "truncate";
    return isOfData && !isBin && !node.is(ExprKind::Symbol);
  });
  return isBin || llvm::any_of(launch.accesses, [&](const Access &other) {
           return other.kind == AccessKind::Atomic && other.buffer == update.buffer &&
                  other.path == update.path && other.offset.has(Traits::of(Opacity::Loaded));
         });
}

/// Zero, and what the index takes from its data.
std::vector<Int> hintsFor(Expr index) {
  std::vector<Int> hints{0};
  walk(index, [&](Expr node) {
    if (node.is(Operator::Subtract) && node.operand(1).isConstant())
      hints.push_back(node.operand(1).value());
    return node.has(kOpaque) && !node.is(ExprKind::Symbol);
  });
  return hints;
}

/// Whether more threads come to the update than its buffer has elements.
bool isCrowded(Inspection &inspection, const Access &update, const prover::Witness &witness) {
  const Launch &launch = inspection.launch;
  const Buffer &buffer = launch.bufferOf(update);
  if (!buffer.bytes || buffer.isGiven || traitsOf(update.path).hasAny(kOpaque) ||
      mayObeyContract(launch.grid.volume() * *buffer.bytes))
    return false;
  prover::Question arrives{inspection.pool.allOf(update.path), {}};
  for (const Expr block : launch.blockIdx.axes)
    if (buffer.space == MemorySpace::Shared)
      arrives.conditions.push_back(equal(block, 0));
  const std::optional<Int> bytes = witness.valueOf(*buffer.bytes);
  return bytes &&
         inspection.prover.countThreads(arrives, witness).value_or(0) > *bytes / update.width;
}

} // namespace

std::optional<Collision> findCollision(Inspection &inspection, const Access &first,
                                       const Access &second, Expr matters) {
  if ((first.offset + second.offset).has(kFromMemory) ||
      !inspection.mayAsk(first.range, second.range))
    return std::nullopt;
  DataInputs inputs(inspection.launch);
  std::array<std::vector<Expr>, 2> paths{conjunctsOf(first.path), conjunctsOf(second.path)};
  // A write that two threads make only where a table has two equal entries is left alone.
  const bool losesUpdate = isUpdate(inspection, first) && isUpdate(inspection, second);
  if (!losesUpdate && &first == &second && findsInterval(paths[0]))
    return std::nullopt;
  size_t tests = 0;
  for (std::vector<Expr> &path : paths)
    tests += std::erase_if(path, [&](Expr test) {
      return test.has(SymbolKind::Opaque) && (losesUpdate || !maySingleOut(test)) &&
             inputs.isData(test);
    });
  if (tests != 0 || inspection.launch.is(LaunchKind::Cut))
    for (auto [access, path] : llvm::zip(std::array{&first, &second}, paths))
      llvm::append_range(path, memberBoundsOnTheWayTo(inspection.launch, *access));
  std::optional<Collision> found =
      findPlainCollision(inspection, first, second, paths[0], paths[1], matters);
  if (!found || tests == 0)
    return found;
  prover::Witness &witness = found->witness;
  const DataQuery query{{{inspection.thread(witness), first.range, witness.valueOf(first.offset)},
                         {inspection.otherThread(witness), second.range,
                          witness.valueOf(inspection.prover.inOtherThread(second.offset))}},
                        {}};
  if (!isFirm(found->doubts) ||
      !inspection.findData(witness, query,
                           llvm::to_vector(llvm::concat<const Expr>(first.path, second.path))))
    return std::nullopt;
  found->doubts |= Doubt::ChosenData;
  return found;
}

bool isRepeatedByReader(Inspection &inspection, const Access &write, const Access &read) {
  const bool isShared = inspection.launch.bufferOf(write).space == MemorySpace::Shared;
  const Traits own = isShared ? Traits::of(SymbolKind::ThreadIdx) : Traits::coordinates();
  const prover::Question differs{
      mayStoreDifferently(inspection, write, write),
      {isShared ? inSameBlock(inspection) : inspection.pool.boolean(true)}};
  return &write < &read && read.kind == AccessKind::Read && !write.offset.has(own) &&
         !traitsOf(write.path).hasAny(own) && inspection.prover.isImpossible(differs);
}

std::optional<Collision> findCrowding(Inspection &inspection, const Access &update) {
  const Launch &launch = inspection.launch;
  prover::Prover &prover = inspection.prover;
  if (!update.offset.influences().hasAny(Traits::of(Opacity::Loaded)) ||
      !isUpdate(inspection, update) ||
      update.phase[Scope::Warp].has(Traits::of(SymbolKind::Counter) | kOpaque))
    return std::nullopt;
  // A value that all threads load picks no bin of a thread's own.
  const bool isExpected = expectsEqualIndices(launch, update) &&
                          update.offset.influences().hasAny(Traits::of(SymbolKind::ThreadIdx));
  if ((!isExpected && !launch.bufferOf(update).bytes) || !inspection.mayAsk(update.range))
    return std::nullopt;
  std::vector<Expr> path = conjunctsOf(update.path);
  if (llvm::any_of(path, [](Expr test) { return test.has(kOpaque) && maySingleOut(test); }))
    return std::nullopt;
  llvm::erase_if(path, [](Expr test) { return test.has(kOpaque); });
  prover::Question pair{differsIn(inspection, Traits::coordinates()) &&
                            isUnordered(inspection, update, update),
                        path};
  llvm::append_range(pair.conditions, prover.inOtherThread(path));
  std::optional<prover::Witness> witness = prover.findWitness(pair);
  if (!witness)
    return std::nullopt;
  const bool mustMeet = isCrowded(inspection, update, *witness);
  // Where some two must meet, these two stand for them.
  const DataQuery query{{{inspection.thread(*witness), update.range, std::nullopt},
                         {inspection.otherThread(*witness), update.range, std::nullopt}},
                        hintsFor(update.offset),
                        true};
  if ((!mustMeet && (!isExpected || launch.is(LaunchKind::Assumed))) ||
      !inspection.findData(*witness, query, update.path))
    return std::nullopt;
  return Collision{*witness, mustMeet ? doubtsOf(*witness)
                                      : doubtsAllowing(*witness, witness->needs.getArrayRef())};
}

std::vector<const Access *> distinctAccesses(Inspection &inspection,
                                             llvm::function_ref<bool(const Access &)> isWanted) {
  prover::NormalForm &form = inspection.prover.normalForm();
  std::set<std::tuple<BufferId, SourceRange, AccessKind, prover::Polynomial, prover::Polynomial,
                      prover::FormulaId>>
      seen;
  std::vector<const Access *> distinct;
  for (const Access &access : inspection.launch.accesses) {
    const Buffer &buffer = inspection.launch.bufferOf(access);
    if (buffer.isIndirect || buffer.space == MemorySpace::Local ||
        inspection.explained.contains(access.buffer) || !isWanted(access))
      continue;
    if (seen.emplace(access.buffer, access.range, access.kind, form.polynomial(access.offset),
                     form.polynomial(access.phase[Scope::Warp]),
                     form.formula(inspection.pool.allOf(access.path)))
            .second)
      distinct.push_back(&access);
  }
  return distinct;
}

} // namespace indexlint::analyses
