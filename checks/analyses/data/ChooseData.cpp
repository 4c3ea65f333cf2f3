#include "checks/analyses/data/ChooseData.h"

#include "checks/analyses/data/Inputs.h"
#include "checks/model/symbolic/ExprPool.h"
#include "checks/model/symbolic/ExprWalk.h"

#include <cmath>

namespace indexlint::analyses {
namespace {

constexpr int kMostTries = 600;
constexpr size_t kMostCells = 12;
constexpr std::array kReals{1.0, 0.0, -1.0, 2.0, 0.5, 1e6, -1e6};

struct Number {
  Int integer = 0;
  double real = 0;
};

std::optional<Number> realOf(std::optional<double> value, ScalarType type) {
  if (!value || !std::isfinite(*value))
    return std::nullopt;
  return Number{0, type.bits <= 32 ? static_cast<float>(*value) : *value};
}

class Chooser {
public:
  Chooser(Inspection &inspection, prover::Witness &witness, llvm::ArrayRef<Demand> demands,
          llvm::ArrayRef<Int> hints)
      : inspection(inspection), witness(witness), demands(demands), integers(hints) {
    for (const Demand &demand : demands)
      walk(demand.conditions, [&](Expr node) {
        if (node.is(ExprKind::Binary) && isComparison(node.op()) && node.has(SymbolKind::Opaque))
          for (const Expr side : node.operands())
            if (const std::optional<Int> bound = witness.valueOf(side))
              llvm::append_values(integers, *bound, *bound + 1, *bound - 1);
        return node.has(SymbolKind::Opaque) && !node.is(ExprKind::Symbol);
      });
    integers.insert(integers.begin() + static_cast<ptrdiff_t>(hints.size()), {0, 1, 2});
    llvm::append_values(integers, -1, 1000);
    std::set<Int> seen;
    llvm::erase_if(integers, [&](Int value) { return !seen.insert(value).second; });
  }

  bool choose() {
    wanted.reset();
    if (--triesLeft < 0)
      return false;
    if (meetsDemands())
      return true;
    if (!wanted || cells.size() == kMostCells)
      return false;
    const prover::Datum open = *wanted;
    for (size_t choice = 0; choice < (open.type.isFloat() ? kReals.size() : integers.size());
         ++choice) {
      prover::Datum &cell = cells.emplace_back(open);
      if (open.type.isFloat())
        cell.real = kReals[choice];
      else
        cell.integer = integers[choice];
      if (mayHold(cell) && choose())
        return true;
      cells.pop_back();
    }
    return false;
  }

  void record() {
    for (const auto &[symbol, value] : opaqueValues)
      witness.values[symbol] = value;
    llvm::copy_if(cells, std::back_inserter(witness.data), [&](const prover::Datum &cell) {
      return inspection.launch.buffers.contains(cell.buffer);
    });
    witness.basis |= Traits::of(Opacity::Loaded);
  }

private:
  bool mayHold(const prover::Datum &cell) const {
    const auto buffer = inspection.launch.buffers.find(cell.buffer);
    if (buffer != inspection.launch.buffers.end() && buffer->second.isBlank() &&
        buffer->second.space != MemorySpace::Shared)
      return cell.integer == 0 && cell.real == 0;
    return cell.type.range().contains(cell.integer);
  }

  bool meetsDemands() {
    opaqueValues.clear();
    return llvm::all_of(demands, [&](const Demand &demand) {
      isOtherThread = demand.isOtherThread;
      known.clear();
      return llvm::all_of(demand.conditions, [&](Expr condition) {
        return valueOf(condition).value_or(Number{}).integer != 0;
      });
    });
  }

  Expr own(Expr value) { return isOtherThread ? inspection.prover.inOtherThread(value) : value; }

  std::optional<Number> cellAt(prover::Datum place) {
    const auto buffer = inspection.launch.buffers.find(place.buffer);
    const std::optional<Int> bytes =
        buffer != inspection.launch.buffers.end() && buffer->second.bytes && !buffer->second.isGiven
            ? witness.valueOf(*buffer->second.bytes)
            : std::nullopt;
    if (place.offset < 0 || (bytes && place.offset >= *bytes) ||
        (place.type.isFloat() && place.type.bits != 32 && place.type.bits != 64))
      return std::nullopt;
    for (const prover::Datum &cell : cells)
      if (cell.buffer == place.buffer && cell.offset < place.offset + place.type.bytes() &&
          place.offset < cell.offset + cell.type.bytes())
        return cell.offset == place.offset && cell.type == place.type
                   ? std::optional(Number{cell.integer, cell.real})
                   : std::nullopt;
    wanted = wanted.value_or(place);
    return std::nullopt;
  }

  std::optional<Number> computed(Expr symbol) {
    llvm::SmallVector<Number> given;
    for (const Expr operand : symbol.operands()) {
      const std::optional<Number> value = valueOf(operand);
      if (!value)
        return std::nullopt;
      given.push_back(*value);
    }
    const llvm::StringRef name = symbol.name();
    if (name == "compare") {
      const auto op = static_cast<Operator>(given[2].integer);
      const bool isEqual = given[0].real == given[1].real;
      return Number{
          (isEqual ? op != Operator::Less : op != Operator::Equal && given[0].real < given[1].real)
              ? 1
              : 0};
    }
    if (name == "truncate" && std::fabs(given[0].real) < INT32_MAX &&
        symbol.range().contains(static_cast<Int>(given[0].real)))
      return Number{static_cast<Int>(given[0].real)};
    if (given.size() == 1 && llvm::is_contained({"fabs", "fabsf", "abs"}, name))
      return realOf(std::fabs(given[0].real), symbol.type());
    if (given.size() == 1 && llvm::is_contained({"sqrt", "sqrtf"}, name))
      return realOf(std::sqrt(given[0].real), symbol.type());
    return std::nullopt;
  }

  std::optional<Number> opaque(Expr symbol) {
    const Symbol &described = symbol.symbol();
    if (described.opacity == Opacity::Computed)
      return computed(symbol);
    // A ticket lies in no buffer.
    if (described.opacity == Opacity::Polled)
      return cellAt({~own(symbol).id(), 0, symbol.type()});
    // A run makes up the same for a float that the host passes.
    if (!described.isPerThread && symbol.type().isFloat())
      return Number{};
    const std::optional<Number> offset = isLoad(symbol) ? valueOf(symbol.operand(0)) : std::nullopt;
    return offset ? cellAt({described.buffer, offset->integer, symbol.type()}) : std::nullopt;
  }

  std::optional<Number> operation(Expr node) {
    const std::optional<Number> a = valueOf(node.operand(0));
    if (a && (node.is(Operator::And) || node.is(Operator::Or)))
      return (a->integer != 0) == node.is(Operator::Or) ? a : valueOf(node.operand(1));
    const std::optional<Number> b = a ? valueOf(node.operand(1)) : std::nullopt;
    if (!a || !b)
      return std::nullopt;
    if (node.type().isFloat())
      return realOf(applyToReals(node.op(), a->real, b->real), node.type());
    const Interval result =
        apply(node.op(), node.type(), Interval::point(a->integer), Interval::point(b->integer));
    return result.isPoint() && node.type().range().contains(result)
               ? std::optional(Number{result.lo})
               : std::nullopt;
  }

  std::optional<Number> compute(Expr node) {
    if (node.real())
      return realOf(node.real(), node.type());
    if (node.type().isInteger() && !node.has(SymbolKind::Opaque)) {
      const auto [entry, isNew] = fixed.try_emplace(own(node));
      if (isNew)
        entry->second = witness.valueOf(entry->first);
      const std::optional<Int> value = entry->second;
      return value ? std::optional(Number{*value}) : std::nullopt;
    }
    if (node.is(ExprKind::Symbol))
      return opaque(node);
    if (node.is(ExprKind::Binary))
      return operation(node);
    const std::optional<Number> first =
        node.operands().empty() ? std::nullopt : valueOf(node.operand(0));
    if (!first)
      return std::nullopt;
    switch (node.kind()) {
    case ExprKind::Not:
      return Number{first->integer == 0 ? 1 : 0};
    case ExprKind::Select:
      return valueOf(node.operand(first->integer != 0 ? 1 : 2));
    case ExprKind::EveryEarlier:
      return first->integer == 0 ? std::optional(Number{1}) : std::nullopt;
    case ExprKind::Ceil:
    case ExprKind::Floor:
      return realOf(node.is(ExprKind::Ceil) ? std::ceil(first->real) : std::floor(first->real),
                    node.type());
    case ExprKind::Cast:
      if (node.type().isFloat())
        return realOf(node.operand(0).type().isFloat() ? first->real
                                                       : static_cast<double>(first->integer),
                      node.type());
      return Number{convert(Interval::point(first->integer), node.type()).lo};
    default:
      return first;
    }
  }

  std::optional<Number> valueOf(Expr node) {
    if (const auto found = known.find(node); found != known.end())
      return found->second;
    const std::optional<Number> value = compute(node);
    if (value && node.is(SymbolKind::Opaque) && node.type().isInteger())
      opaqueValues.emplace_back(own(node), value->integer);
    return known[node] = value;
  }

  Inspection &inspection;
  prover::Witness &witness;
  llvm::ArrayRef<Demand> demands;
  std::vector<Int> integers;
  std::vector<prover::Datum> cells;
  /// The first cell that was read before it had a value.
  std::optional<prover::Datum> wanted;
  llvm::DenseMap<Expr, std::optional<Number>> known;
  /// What no data has a say in.
  llvm::DenseMap<Expr, std::optional<Int>> fixed;
  std::vector<std::pair<Expr, Int>> opaqueValues;
  bool isOtherThread = false;
  int triesLeft = kMostTries;
};

} // namespace

bool chooseData(Inspection &inspection, prover::Witness &witness, llvm::ArrayRef<Demand> demands,
                llvm::ArrayRef<Int> hints) {
  Chooser chooser(inspection, witness, demands, hints);
  const bool isFound = chooser.choose();
  if (isFound)
    chooser.record();
  return isFound;
}

} // namespace indexlint::analyses
