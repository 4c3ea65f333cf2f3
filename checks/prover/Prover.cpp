#include "checks/prover/Prover.h"

#include "checks/model/symbolic/ExprPool.h"
#include "checks/prover/algebra/Algebra.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::prover {
namespace {

/// For a witness in a block of two. In a larger one its second thread may be the second, the last
/// or the middle one.
bool holdsInEveryBlock(Expr width, Valuation &valuation, Valuation::Slot claim) {
  std::vector<Valuation::Slot> seconds;
  for (const auto &[symbol, slot] : valuation.symbols())
    if (symbol.is(SymbolKind::ThreadIdx) && valuation[slot].lo == 1)
      seconds.push_back(slot);
  for (Int threads = width.range().lo; threads <= width.range().hi; ++threads) {
    valuation.setProperty(width.core(), threads);
    const auto shows = [&](Int second) {
      for (const Valuation::Slot slot : seconds)
        valuation.set(slot, Interval::point(second));
      valuation.update();
      return valuation[claim].isTrue();
    };
    if (llvm::none_of(std::array{Int{1}, threads - 1, threads / 2}, shows))
      return false;
  }
  return true;
}

constexpr int64_t kCostOfRecalling = 30;

/// Whether an opaque value has a say in the result whatever the threads and sizes are.
/// A choice that one makes counts, unless a witness for both ways is to be looked for.
bool isAtMercyOfOpaque(Expr value, bool triesBothWays = false) {
  bool isExposed = false;
  walk(value, [&](Expr node) {
    if (!node.has(SymbolKind::Opaque))
      return false;
    isExposed |= node.is(ExprKind::Symbol);
    if (node.is(ExprKind::Select) && !triesBothWays) {
      const Expr condition = node.operand(0).unnamed();
      isExposed |= condition.is(ExprKind::Symbol) && condition.has(SymbolKind::Opaque);
    }
    return !node.is(ExprKind::Symbol) && !node.is(ExprKind::Select) &&
           !node.is(ExprKind::EveryEarlier) && !node.is(Operator::Or) && !node.is(Operator::And) &&
           !node.is(Operator::Min) && !node.is(Operator::Max);
  });
  return isExposed;
}

} // namespace

Prover::Prover(const Launch &launch, Solver &solver, SizeRange sizeRange, uint64_t gpuBytes)
    : launch(launch), solver(solver), gpuBytes(gpuBytes), domains(launch, sizeRange),
      form([this](Expr symbol) { return domainOf(symbol); }),
      twinOf([](Expr node) -> std::optional<Expr> {
        if (!node.has(Traits::perThread()))
          return node;
        if (node.is(ExprKind::Symbol))
          return node.pool().symbol(node.symbol(), node.type(), node.operands(), node.place());
        return std::nullopt;
      }) {
  for (unsigned axis = 0; axis < kAxes; ++axis)
    llvm::append_values(validity, launch.grid[axis] >= 1, launch.block[axis] >= 1,
                        launch.grid[axis] <= kMaxGridExtent[axis],
                        launch.block[axis] <= kMaxBlockExtent[axis]);
  validity.push_back(launch.block.volume() <= kMaxThreadsPerBlock);
  if (launch.kernel != nullptr && launch.kernel->maxThreads)
    validity.push_back(launch.block.volume() <= *launch.kernel->maxThreads);
  validity.push_back(launch.dynamicSharedBytes <= kMaxSharedBytes);
  std::vector<Expr> ordinary;
  for (const auto &[id, width] : launch.widestAccesses()) {
    const std::optional<Expr> bytes = launch.buffers.at(id).bytes;
    if (!bytes || sizeRange != SizeRange::Ordinary || bytes->has(SymbolKind::Opaque))
      continue;
    const ExprSet sizes = symbolsOf(*bytes, Traits::sizes());
    // Where the source gives a default or a limit, it has said itself how large a buffer gets.
    if (!sizes.empty() &&
        llvm::none_of(sizes, [&](Expr size) { return domains.hasStatedLimit(size); }))
      ordinary.push_back(
          launch.buffers.at(id).whereItExists(*bytes <= kLargestOrdinaryBuffer * width));
  }
  for (const Expr fact : llvm::concat<const Expr>(launch.facts, std::as_const(ordinary))) {
    hostFacts.add(fact);
    runningFacts.add(fact);
  }
  for (const Expr limit : validity)
    runningFacts.add(limit);
}

Interval Prover::domainOf(Expr symbol) {
  Interval domain = domains.forProof(symbol);
  if (symbol.has(Traits::coordinates()))
    domain.hi = std::clamp<Int>(form.range(launch.extentOf(symbol)).hi - 1, 0, domain.hi);
  return domain;
}

// The claim, its conditions, and that the threads in them exist.
std::vector<Expr> Prover::claimsOf(const Question &question, bool isForWitness) const {
  std::vector<Expr> claims = conjunctsOf(question.claim);
  llvm::append_range(claims, llvm::reverse(conjunctsOf(question.conditions)));
  for (const Expr coordinate : symbolsOf(claims, Traits::coordinates())) {
    const Expr exists = coordinate < launch.extentOf(coordinate);
    // A launch of opaque size that runs at all has a first thread.
    const bool mayBeFirst = isForWitness && question.assumesValidLaunch &&
                            !question.mayChooseOpaque && exists.has(SymbolKind::Opaque);
    claims.push_back(mayBeFirst ? equal(coordinate, 0) || exists : exists);
  }
  return claims;
}

std::vector<FormulaId> Prover::formulasOf(llvm::ArrayRef<Expr> conditions) {
  std::vector<FormulaId> formulas;
  formulas.reserve(conditions.size());
  for (const Expr condition : conditions)
    formulas.push_back(form.formula(condition));
  return formulas;
}

std::vector<FormulaId> Prover::keyOf(const Question &question) {
  std::vector<FormulaId> key = formulasOf(question.conditions);
  key.push_back(form.formula(question.claim));
  return key;
}

std::vector<Expr> Prover::premisesOf(const Question &question) {
  std::vector<Expr> premises = claimsOf(question);
  ExprSet symbols = symbolsOf(premises);
  llvm::append_range(premises,
                     (question.assumesValidLaunch ? runningFacts : hostFacts).connectedTo(symbols));
  return premises;
}

bool Prover::provesByAlgebra(const Question &question) {
  if (form.formula(question.claim) == NormalForm::kFalse)
    return true;
  const std::vector<Expr> premises = premisesOf(question);
  const QuestionKey key = keys.of(premises, QuestionKeys::Method::Algebra);
  work += kCostOfRecalling;
  if (const std::optional<bool> known = solver.answers.find(key, effort))
    return *known;
  Effort rest{effort};
  const bool isProved = provesContradictory(form, formulasOf(premises), rest);
  work += effort - rest.left;
  solver.answers.note(key, effort, isProved);
  return isProved;
}

bool Prover::isImpossibleAtAnySize(const Question &question) {
  std::vector<Expr> premises = premisesOf(question);
  const ExprSet sizes = symbolsOf(premises, Traits::sizes());
  if (llvm::all_of(sizes, [&](Expr size) { return domains.forProof(size) == size.range(); }))
    return true;
  if (!anySize)
    anySize.emplace(launch);
  premises = anySize->withAssumptions(premises);
  const QuestionKey key = keys.of(premises, QuestionKeys::Method::AnySize);
  if (const std::optional<bool> known = solver.answers.find(key, effort))
    return *known;
  const AnySize::Ranges ranges = AnySize::narrowedBy(premises, work);
  bool isProved = llvm::all_of(sizes, [&](Expr size) {
    return domains.forProof(size).contains(ranges.lookup_or(size, size.range()));
  });
  if (!isProved) {
    NormalForm &wide = anySize->formFor(ranges);
    std::vector<FormulaId> formulas(premises.size());
    llvm::transform(premises, formulas.begin(), [&](Expr each) { return wide.formula(each); });
    Effort rest{effort};
    isProved = provesContradictory(wide, formulas, rest);
    work += effort - rest.left;
  }
  solver.answers.note(key, effort, isProved);
  if (solver.log != nullptr)
    *solver.log << "    at any size: " << (isProved ? "proved" : "undecided") << '\n';
  return isProved;
}

std::vector<Expr> Prover::Terms::required() const {
  std::vector<Expr> all = claims;
  llvm::append_range(all, demands);
  return all;
}

const Facts &Prover::factsBearingOn(const ExprSet &chosen) {
  std::vector<uint32_t> ids;
  for (const Expr symbol : chosen)
    ids.push_back(symbol.id());
  llvm::sort(ids);
  const auto [entry, isNew] = relaxedFacts.try_emplace(std::move(ids));
  if (isNew) {
    for (const Expr fact : hostFacts.all())
      entry->second.add(withoutUnrelatedTests(fact, chosen));
  }
  return entry->second;
}

Prover::Terms Prover::termsOf(const Question &question, std::vector<Expr> claims) {
  ExprSet symbols = symbolsOf(claims);
  // A witness holds whatever the opaque values are, so tests of those alone cannot exclude it.
  ExprSet chosen = symbols;
  chosen.remove_if([&](Expr symbol) {
    return symbol.symbol().isPerThread ||
           (symbol.is(SymbolKind::Opaque) && !question.mayChooseOpaque);
  });
  const Facts &relaxed = factsBearingOn(chosen);
  // Where the claim rests on no unknown size, it is enough that the launch may be valid.
  const bool isSizeless =
      !traitsOf(claims).hasAny(Traits::sizes() | Traits::of(SymbolKind::Opaque));
  Terms terms{std::move(claims), {}, {}};
  for (const Expr limit : validity) {
    // A launch of opaque size that runs at all has a valid one.
    if (!question.assumesValidLaunch || isAtMercyOfOpaque(limit))
      continue;
    (isSizeless && limit.has(SymbolKind::Opaque) ? terms.softLimits : terms.demands)
        .push_back(limit);
    symbols.insert_range(symbolsOf(limit));
  }
  // The opaque tests that are left concern these symbols, though through no arithmetic.
  symbols.insert_range(symbolsOf(relaxed.all(), Traits::of(SymbolKind::Opaque)));
  llvm::append_range(terms.demands, relaxed.connectedTo(symbols));
  return terms;
}

const Prover::Reaching &Prover::reachingSizes() {
  if (reaching)
    return *reaching;
  const Facts &facts = factsBearingOn({});
  std::vector<Expr> mentioned = facts.all();
  for (const Argument &argument : launch.arguments) {
    for (const Scalar &member : llvm::make_second_range(argument.contents))
      mentioned.push_back(member.value);
  }
  for (const Buffer &buffer : llvm::make_second_range(launch.buffers))
    mentioned.push_back(buffer.bytes.value_or(launch.dynamicSharedBytes));
  llvm::append_range(mentioned, validity);

  // Groups of facts with no symbol in common are satisfied one by one.
  auto &[values, unsolved] = reaching.emplace();
  for (const Expr symbol :
       symbolsOf(mentioned, Traits::sizes() | Traits::of(SymbolKind::ArgumentCount) |
                                Traits::of(SymbolKind::Counter))) {
    if (values.contains(symbol) || unsolved.contains(symbol))
      continue;
    ExprSet symbols;
    symbols.insert(symbol);
    std::vector<Expr> group = facts.connectedTo(symbols);
    if (group.empty()) {
      const Interval domain = domains.forWitness(symbol);
      values[symbol] =
          std::clamp<Int>(symbol.is(SymbolKind::Counter) ? 0 : 1, domain.lo, domain.hi);
      continue;
    }
    std::optional<Assignment> found =
        Search(launch, domains, group).run(Sizes::Awkward, kFullEffort);
    if (!found)
      found = solve(group, Assignment()).model;
    if (found && Witness(*found).valueOf(symbol.pool().allOf(group)).value_or(0) != 0)
      values.insert_range(*found);
    else
      unsolved.insert_range(symbols);
  }
  return *reaching;
}

bool Prover::isReachedWith(const Assignment &values) {
  return llvm::all_of(reachingSizes().unsolved, [&](Expr symbol) {
    return values.contains(symbol) || symbol.is(SymbolKind::Device);
  });
}

bool Prover::fitsGpu(const Witness &witness) const {
  return llvm::all_of(llvm::make_second_range(launch.buffers), [&](const Buffer &buffer) {
    return buffer.space != MemorySpace::Global || !buffer.bytes ||
           !buffer.bytes->has(Traits::sizes()) ||
           witness.valueOf(buffer.whereItExists(*buffer.bytes <= gpuBytes)) != 0;
  });
}

// Any loop of the host has a few rounds, but its thousandth needs a size that large.
ExprSet Prover::sizesOfLongLoops(const Terms &terms, const Witness &witness) const {
  constexpr Int kFewRounds = 256;
  ExprSet sizes;
  for (const Expr counter : symbolsOf(terms.claims, Traits::of(SymbolKind::Counter)))
    if (!counter.has(Traits::perThread()) && witness.valueOf(counter) > kFewRounds)
      for (const Expr fact : conjunctsOf(launch.facts))
        if (symbolsOf(fact).contains(counter))
          sizes.insert_range(symbolsOf(fact, Traits::sizes()));
  if (!sizes.empty())
    sizes.set_subtract(symbolsOf(terms.claims));
  return sizes;
}

std::optional<Witness> Prover::check(const Question &question, const Terms &terms,
                                     Assignment values) {
  ExprPool &pool = question.claim.pool();
  Valuation valuation;
  valuation.distrustsOverflow = true;
  const Valuation::Slot claim = valuation.add(pool.allOf(terms.claims));
  const Valuation::Slot demand = valuation.add(pool.allOf(terms.demands));
  for (const auto &[symbol, slot] : valuation.symbols()) {
    const Interval domain = domains.forWitness(symbol);
    if (symbol.is(SymbolKind::Opaque) && !question.mayChooseOpaque) {
      values.erase(symbol);
      continue;
    }
    // What the normal form had no need of may be anything.
    const Int value =
        values.try_emplace(symbol, std::clamp<Int>(0, domain.lo, domain.hi)).first->second;
    if (!domain.contains(value))
      return std::nullopt;
    valuation.set(slot, Interval::point(value));
  }
  valuation.update();
  if (!valuation[claim].isTrue() || !valuation[demand].isTrue() || !isReachedWith(values))
    return std::nullopt;

  Witness witness(std::move(values));
  witness.values.insert_range(reachingSizes().values);
  if (witness.valueOf(pool.allOf(terms.softLimits)) == 0 || !fitsGpu(witness))
    return std::nullopt;
  const auto stillHolds = [&] {
    valuation.update();
    return valuation[claim].isTrue();
  };
  for (const auto &[symbol, slot] : valuation.symbols()) {
    if (!symbol.has(Traits::sizes() | Traits::of(SymbolKind::Opaque)) || !valuation[slot].isPoint())
      continue;
    const Interval chosen = valuation[slot];
    valuation.set(slot, domains.forWitness(symbol));
    if (stillHolds() && (!symbol.is(SymbolKind::Opaque) || valuation[demand].isTrue()))
      continue;
    valuation.set(slot, chosen);
    witness.needs.insert(symbol);
    witness.basis |= Traits::of(symbol.symbol().kind);
  }
  for (const Expr size : sizesOfLongLoops(terms, witness)) {
    witness.needs.insert(size);
    witness.basis |= Traits::of(size.symbol().kind);
  }
  valuation.assumesTypicalDevice = false;
  if (!stillHolds() &&
      !(launch.is(LaunchKind::Assumed) && holdsInEveryBlock(launch.block[0], valuation, claim)))
    witness.basis |= Traits::of(SymbolKind::Device);
  return witness;
}

// `isPacked ? offsets[row] : row * width` needs no data for one value of its flag.
Answer Prover::search(const Question &question) {
  Answer answer = searchAsAsked(question);
  if (answer.isImpossible || answer.witness || question.mayChooseOpaque)
    return answer;
  Question plain = question;
  ExprSet flags;
  Rewriter withoutData([&](Expr node) -> std::optional<Expr> {
    if (!node.has(SymbolKind::Opaque) || node.is(ExprKind::Symbol))
      return node;
    if (!node.is(ExprKind::Select) ||
        node.operand(0).has(Traits::perThread() | Traits::of(SymbolKind::Opaque)) ||
        node.operand(1).has(SymbolKind::Opaque) == node.operand(2).has(SymbolKind::Opaque))
      return std::nullopt;
    const bool isFirst = node.operand(2).has(SymbolKind::Opaque);
    flags.insert(isFirst ? node.operand(0) : !node.operand(0));
    return node.operand(isFirst ? 1 : 2);
  });
  plain.claim = withoutData(question.claim);
  plain.conditions = withoutData(question.conditions);
  llvm::append_range(plain.conditions, flags);
  return {false, flags.empty() ? std::nullopt : searchAsAsked(plain).witness};
}

Answer Prover::searchAsAsked(const Question &question) {
  std::vector<Expr> claims = claimsOf(question, /*isForWitness=*/true);
  const auto isExposed = [&](Expr value) { return isAtMercyOfOpaque(value, domains.isExtreme()); };
  if (isExposed(question.claim) || (!question.mayChooseOpaque && llvm::any_of(claims, isExposed)))
    return {};
  const Terms terms = termsOf(question, std::move(claims));
  if (!question.mayChooseOpaque && llvm::any_of(terms.demands, isExposed))
    return {};
  const QuestionKey key =
      keys.of(terms.required(), QuestionKeys::Method::Search,
              (static_cast<unsigned>(question.sizes) * 2) + (question.mayChooseOpaque ? 1 : 0));
  work += kCostOfRecalling;
  if (const std::optional<bool> known = solver.answers.find(key, effort))
    return {*known, std::nullopt};
  // Whether a candidate is accepted depends on more of the launch than the key covers.
  bool hadCandidate = false;
  Answer answer = search(question, terms, hadCandidate);
  if (!hadCandidate)
    solver.answers.note(key, effort, answer.isImpossible);
  return answer;
}

Answer Prover::search(const Question &question, const Terms &terms, bool &hadCandidate) {
  const std::vector<Expr> everything = terms.required();
  const auto checked = [&](std::optional<Assignment> values) {
    hadCandidate |= values.has_value();
    return values ? check(question, terms, std::move(*values)) : std::nullopt;
  };

  Search trial(launch, domains, everything, question.mayChooseOpaque);
  std::optional<Witness> found;
  trial.run(question.sizes, effort, [&](const Assignment &values) {
    found = checked(values);
    // No other candidate fares better where the launch cannot be reached.
    return found || !isReachedWith(values);
  });
  work += trial.workDone();
  if (found)
    return {false, std::move(found)};
  if (trial.wasExhaustive() && !question.mayChooseOpaque)
    return {true, std::nullopt};

  const Traits unknowns = traitsOf(terms.claims);
  if (unknowns.hasAny(Traits::of(SymbolKind::Opaque)) || effort < kFullEffort)
    return {};
  std::vector<Expr> typical = everything;
  for (const Expr property : symbolsOf(everything, Traits::of(SymbolKind::Device)))
    typical.push_back(equal(property, property.operand(0)));
  const bool hasFreeSizes = !symbolsOf(everything, Traits::sizes()).empty();
  for (const Assignment &fixed : trial.unfinished().take_front(hasFreeSizes ? 1 : 0)) {
    if (auto witness = checked(solve(typical, fixed).model))
      return {false, std::move(witness)};
  }
  // What only odd parameters would show is a note at most, and not worth the solver's time.
  if (unknowns.hasAny(Traits::contractual()) || question.sizes != Sizes::Awkward)
    return {};
  Solver::Result result = solve(typical, Assignment());
  // Most faults show in the first block too, where the question is far smaller.
  if (!result.isImpossible && !result.model) {
    Assignment firstBlock;
    for (const Expr block : symbolsOf(everything, Traits::of(SymbolKind::BlockIdx)))
      firstBlock[block] = 0;
    if (!firstBlock.empty())
      result.model = solve(typical, firstBlock).model;
  }
  return {result.isImpossible && typical.size() == everything.size(), checked(result.model)};
}

Solver::Result Prover::solve(llvm::ArrayRef<Expr> conditions, const Assignment &fixed) {
  work += kFullEffort;
  return solver.solve(form, formulasOf(conditions), fixed);
}

void Prover::log(const Question &question, const Answer &answer, int64_t cost) {
  llvm::raw_ostream &out = *solver.log;
  ExprPrinter &spell = printer ? *printer : printer.emplace(out);
  std::string asked = "can " + spell(question.claim);
  if (!question.conditions.empty())
    asked += " while " + spell(question.conditions);
  std::string answered = answer.isImpossible ? "no, proved" : answer.witness ? "yes" : "undecided";
  if (answer.witness) {
    auto chosen = llvm::to_vector(llvm::make_first_range(answer.witness->values));
    std::ranges::sort(chosen, {}, &Expr::id);
    for (const Expr symbol : chosen)
      answered += ", " + spell(symbol) + " = " + toString(answer.witness->values.lookup(symbol));
  }
  out << "  " << asked << "?\n    " << answered << " (work " << cost << ")\n";
}

Answer Prover::tally(const Question &question, llvm::function_ref<Answer()> answer) {
  const int64_t before = work;
  Answer given = answer();
  if (!given.isImpossible && !given.witness)
    wasted += work - before;
  if (solver.log != nullptr && !question.claim.isFalse())
    log(question, given, work - before);
  return given;
}

Answer Prover::ask(const Question &question) {
  return tally(question, [&] {
    return provesByAlgebra(question) ? Answer{true, std::nullopt} : search(question);
  });
}

bool Prover::isImpossible(const Question &question) {
  return tally(question, [&] { return Answer{provesByAlgebra(question), std::nullopt}; })
      .isImpossible;
}

std::optional<Witness> Prover::findWitness(const Question &question) {
  return tally(question, [&] { return search(question); }).witness;
}

std::optional<Witness> Prover::typicalRun() {
  return findWitness({launch.dynamicSharedBytes.pool().boolean(true), {}});
}

std::optional<Int> Prover::countThreads(const Question &question, const Witness &witness) {
  Question all = question;
  for (const Expr coordinate :
       llvm::concat<const Expr>(launch.threadIdx.axes, launch.blockIdx.axes))
    all.conditions.push_back(coordinate < launch.extentOf(coordinate));
  return Search(launch, domains, claimsOf(all)).countThreads(witness.values);
}

} // namespace indexlint::prover
