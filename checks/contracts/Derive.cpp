#include "checks/contracts/Derive.h"

#include "checks/analyses/bounds/Alignment.h"
#include "checks/analyses/bounds/Reaches.h"
#include "checks/analyses/bounds/SpellSize.h"
#include "checks/analyses/inspection/Wording.h"
#include "checks/contracts/FullWrite.h"
#include "checks/contracts/Handles.h"
#include "checks/model/symbolic/ExprPool.h"
#include "checks/prover/Prover.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

namespace indexlint::contracts {
namespace {

using analyses::text;
using Kind = Contract::Clause::Kind;

constexpr const char *kNameless = "it depends on a value that has no name";

/// What one launch needs of one buffer, for reading or for writing.
struct Need {
  std::optional<analyses::Reach> reach;
  const Access *furthest = nullptr;
  const Access *unbounded = nullptr;
};

/// Such as a cap, which may go the other way past the ordinary sizes.
bool hasChoice(llvm::ArrayRef<Expr> values) {
  bool isFound = false;
  walk(values, [&](Expr node) {
    if (node.isConstant() || node.is(ExprKind::Symbol))
      return false;
    isFound |= node.is(ExprKind::Select) || node.is(Operator::Min) || node.is(Operator::Max);
    return !isFound;
  });
  return isFound;
}

void addOnce(Contract &contract, Contract::Clause clause) {
  if (llvm::none_of(contract.clauses, [&](const Contract::Clause &known) {
        return std::tie(known.kind, known.subject, known.text) ==
               std::tie(clause.kind, clause.subject, clause.text);
      }))
    contract.clauses.push_back(std::move(clause));
}

/// A library is given many things, such as texts and options, of which only buffers matter here.
void addHandOvers(const Entry &entry, llvm::ArrayRef<std::string> files, Contract &contract) {
  for (const HandOver &use : entry.handOvers) {
    const bool isOnDevice =
        llvm::any_of(llvm::concat<const Launch>(entry.launches, entry.transfers),
                     [&](const Launch &launch) { return launch.buffers.contains(use.buffer); });
    if (!use.bufferName.empty() && (isOnDevice || use.isOfNumbers ||
                                    (!use.isToLibrary && entry.bufferRoutes.contains(use.buffer))))
      addOnce(contract,
              {Kind::Unknown, use.bufferName.str(),
               use.callee.empty() ? "it is given to a function that is not known"
                                  : text("it is given to '{0}', which is not followed", use.callee),
               "the call",
               placeOf(use.range.isValid() ? use.range : entry.function->range, files)});
  }
}

class Deriver {
public:
  Deriver(const Launch &launch, llvm::ArrayRef<std::string> files, prover::Solver &solver,
          Contract &contract)
      : launch(launch), files(files), prover(launch, solver), reaches(launch),
        wideReaches(launch, INT32_MAX), contract(contract) {}

  void derive(const Entry &entry) {
    const std::vector<Expr> checks = conjunctsOf(entry.returning);
    isAlwaysMade = llvm::all_of(conjunctsOf(launch.facts), [&](Expr fact) {
      return llvm::is_contained(checks, fact) ||
             reaches.form.formula(fact) == prover::NormalForm::kTrue;
    });
    if (launch.is(LaunchKind::Copy))
      return addTransfer(launch.transfer);
    llvm::MapVector<std::pair<BufferId, unsigned>, Need> needs;
    for (const Access &access : launch.accesses) {
      const Buffer &buffer = launch.bufferOf(access);
      if (buffer.isIndirect)
        add(Kind::Unknown, "", "a pointer is read from memory", "the access", access.range);
      else if (!buffer.bytes || buffer.isGiven)
        include(needs[{access.buffer, access.kind == AccessKind::Read}], access);
      if (buffer.space == MemorySpace::Global)
        addAlignment(access);
    }
    for (const auto &[key, need] : needs)
      addNeed(launch.buffers.at(key.first), key.second != 0 ? Kind::Reads : Kind::Writes, need);
    for (const BlindSpot &spot : launch.blindSpots)
      if (spot.cause != BoundsVerdict::CounterMayWrap)
        add(Kind::Unknown, "", causeOf(spot.cause).str(), "the access", spot.range);
    addLimit(launch.block.volume(), launch.kernel->maxThreads.value_or(kMaxThreadsPerBlock),
             "the block", launch.blockRange);
    for (const unsigned axis : {1U, 2U})
      addLimit(launch.grid[axis], kMaxGridExtent[axis], text("grid.{0}", kAxisNames[axis]),
               launch.gridRange);
    if (!launch.optedInSharedBytes)
      addLimit(launch.dynamicSharedBytes, kDefaultSharedBytes - launch.staticSharedBytes,
               "shared memory", launch.range);
  }

private:
  /// Only at ordinary sizes is unsigned arithmetic exact, so that like terms can be gathered.
  prover::NormalForm &formFor(llvm::ArrayRef<Expr> values) {
    return hasChoice(values) ? wideReaches.form : reaches.form;
  }

  void add(Kind kind, const std::string &subject, std::string clause, std::string reason,
           SourceRange range) {
    addOnce(contract, {kind, subject, std::move(clause), std::move(reason),
                       placeOf(range.isValid() ? range : launch.range, files)});
  }

  void include(Need &need, const Access &access) {
    const std::optional<analyses::Reach> reach = reaches.of(access);
    if (!reach) {
      need.unbounded = need.unbounded != nullptr ? need.unbounded : &access;
      return;
    }
    const analyses::Reach known = need.reach.value_or(*reach);
    need.reach = {reaches.smaller(known.begin, reach->begin),
                  reaches.larger(known.end, reach->end)};
    if (need.furthest == nullptr || need.reach->end != known.end)
      need.furthest = &access;
  }

  void addNeed(const Buffer &buffer, Kind kind, const Need &need) {
    const auto nameFor = [&](const Access &access) {
      return buffer.name.empty() ? analyses::bufferName(launch, access) : buffer.name;
    };
    if (need.unbounded != nullptr)
      add(Kind::Unknown, nameFor(*need.unbounded),
          need.unbounded->offset.has(SymbolKind::Opaque)
              ? "the index comes from memory, or is not modelled"
              : "no bound on the index was derived",
          "the access", need.unbounded->range);
    if (!need.reach)
      return;
    addRange(buffer, nameFor(*need.furthest), kind, *need.reach,
             text("the {0}", analyses::verbOf(need.furthest->kind)), need.furthest->range,
             [&](prover::NormalForm &form) {
               return writesAllUpTo(launch, *need.furthest, need.reach->end, form, prover);
             });
  }

  void addTransfer(const Transfer &transfer) {
    const Buffer &buffer = launch.buffers.at(transfer.buffer);
    const Expr end = transfer.offset + transfer.bytes;
    if (!isOfCaller(buffer))
      return;
    if (end.has(Traits::of(SymbolKind::Opaque) | Traits::of(SymbolKind::Counter)))
      return add(Kind::Unknown, buffer.name, "no bound on a copy or a memset was derived",
                 "the call", launch.range);
    addRange(buffer, buffer.name, transfer.isWrite ? Kind::Writes : Kind::Reads,
             {transfer.offset, end}, "the call", launch.range, [&](prover::NormalForm &) {
               return transfer.isWrite && !transfer.hasGaps && transfer.offset.isConstant(0);
             });
  }

  /// In the buffer's own elements, unless their size is not known or the range cuts across them.
  void addRange(const Buffer &buffer, const std::string &name, Kind kind,
                const analyses::Reach &reach, const std::string &reason, SourceRange range,
                llvm::function_ref<bool(prover::NormalForm &)> isWrittenWhole) {
    using prover::Polynomial;
    const Expr first = named(reach.begin);
    const Expr last = named(reach.end);
    prover::NormalForm &form = formFor({first, last});
    // A buffer may well begin at its start, wherever its accesses do.
    Polynomial begin = form.range(reach.begin).lo >= 0 ? Polynomial() : form.polynomial(first);
    Polynomial end = form.polynomial(last);
    bool isWhole = isAlwaysMade && begin == Polynomial() && isWrittenWhole(form);
    const Int unit = buffer.elementBytes.value_or(1);
    const auto stepsByElements = [&](const Polynomial &bytes) {
      return (bytes - Polynomial::constant(bytes.constantTerm())).content() % unit == 0;
    };
    const bool isInElements = buffer.elementBytes && stepsByElements(begin) && stepsByElements(end);
    if (isInElements) {
      const auto inElements = [&](const Polynomial &bytes, Int slack) {
        const Int whole = floorDivide(bytes.constantTerm() + slack, unit);
        return (bytes - Polynomial::constant(bytes.constantTerm()))
                   .dividedBy(Polynomial::constant(unit))
                   .quotient +
               Polynomial::constant(whole);
      };
      isWhole = isWhole && end.constantTerm() % unit == 0;
      begin = inElements(begin, 0);
      end = inElements(end, unit - 1);
    }
    const std::optional<std::string> from = analyses::spellSize(form, begin);
    const std::optional<std::string> to = analyses::spellSize(form, end);
    if (!from || !to)
      return add(Kind::Unknown, name, kNameless, reason, range);
    add(kind, name,
        text("{0}{1}[{2}, {3})", isWhole ? "all of " : "", isInElements ? "" : "bytes ", *from,
             *to),
        reason, range);
  }

  void addCondition(const prover::NormalForm &form, const prover::Polynomial &sizes,
                    const std::string &test, const std::string &reason, SourceRange range) {
    if (const std::optional<std::string> spelled = analyses::spellSize(form, sizes))
      add(Kind::Needs, "", text("{0} {1}", *spelled, test), reason, range);
    else
      add(Kind::Unknown, "", kNameless, reason, range);
  }

  void addAlignment(const Access &access) {
    prover::NormalForm &form = reaches.form;
    if (analyses::isPlainlyAligned(form, access))
      return;
    const std::vector<analyses::AlignedStride> strides =
        analyses::alignedStridesOf(form, form.polynomial(named(access.offset)), access.alignment);
    if (strides.empty() ||
        prover.isImpossible({!equal(access.offset % access.alignment, 0), access.path}))
      return;
    for (const auto &[sizes, multiple] : strides)
      addCondition(form, sizes, text("% {0} == 0", multiple),
                   text("the {0}-byte {1}", access.width, analyses::verbOf(access.kind)),
                   access.range);
  }

  void addLimit(Expr value, Int limit, const std::string &reason, SourceRange range) {
    const prover::Question breaks{value > limit, {}, false};
    if (!value.has(Traits::contractual()) || wideReaches.form.range(value).hi <= limit ||
        (prover.isImpossible(breaks) && prover.isImpossibleAtAnySize(breaks)))
      return;
    prover::NormalForm &form = formFor(named(value));
    addCondition(form, form.polynomial(named(value)), text("<= {0}", limit), reason, range);
  }

  const Launch &launch;
  llvm::ArrayRef<std::string> files;
  prover::Prover prover;
  analyses::Reaches reaches;
  analyses::Reaches wideReaches;
  Contract &contract;
  Rewriter named = analyses::namingByVariables();
  bool isAlwaysMade = false;
};

} // namespace

Contract deriveContract(const Entry &entry, llvm::ArrayRef<std::string> files,
                        prover::Solver &solver) {
  const Function &function = *entry.function;
  Contract contract{function.name, parameterNamesOf(function), placeOf(function.range, files), {}};
  std::erase(contract.parameters, "");
  for (const Launch &launch : llvm::concat<const Launch>(entry.launches, entry.transfers))
    Deriver(launch, files, solver, contract).derive(entry);
  addHandOvers(entry, files, contract);
  if (!entry.isWhole)
    contract.clauses.push_back({Kind::Unknown, "", "not all of its launches were analysed",
                                "the function", contract.place});
  std::ranges::stable_sort(contract.clauses, {}, [&](const Contract::Clause &clause) {
    return std::tuple(clause.subject.empty(),
                      std::ranges::find(contract.parameters, clause.subject) -
                          contract.parameters.begin(),
                      clause.subject, clause.kind);
  });
  return contract;
}

} // namespace indexlint::contracts
