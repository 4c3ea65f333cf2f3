#include "checks/picture/map/FreeSizes.h"

#include "checks/analyses/inspection/Wording.h"
#include "checks/model/symbolic/ExprPool.h"
#include "checks/picture/map/Spelling.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace indexlint::picture {
namespace {

/// How a variable holds an unknown as it is, as `argc > 1 ? atoi(argv[1]) : 1000` may.
struct Alias {
  Expr variable;
  Expr symbol;
  /// The tests on the way, with the outcomes that lead to the unknown.
  std::vector<std::pair<Expr, bool>> choices;
  /// The names and choices between the two.
  unsigned distance = 0;
};

bool followToSymbol(Expr value, Alias &alias, int &stepsLeft) {
  if (--stepsLeft < 0 || value.isConstant() || !value.type().isInteger())
    return false;
  if (value.is(ExprKind::Symbol)) {
    alias.symbol = value;
    return !value.is(SymbolKind::ArgumentCount);
  }
  if (value.is(ExprKind::Named) || value.is(ExprKind::Cast)) {
    alias.distance += value.is(ExprKind::Named) ? 1 : 0;
    return followToSymbol(value.operand(0), alias, stepsLeft);
  }
  return value.is(ExprKind::Select) && llvm::any_of(std::array{true, false}, [&](bool outcome) {
           if (!followToSymbol(value.operand(outcome ? 1 : 2), alias, stepsLeft))
             return false;
           if (!symbolsOf(value.operand(0)).contains(alias.symbol))
             alias.choices.emplace_back(value.operand(0), outcome);
           return true;
         });
}

/// Calls `visit` with each of the launch's values that a map reads.
template <typename SomeLaunch> void forEachValue(SomeLaunch &launch, const auto &visit) {
  llvm::for_each(launch.grid.axes, visit);
  llvm::for_each(launch.block.axes, visit);
  visit(launch.dynamicSharedBytes);
  for (auto &buffer : llvm::make_second_range(launch.buffers)) {
    if (buffer.bytes)
      visit(*buffer.bytes);
  }
  for (auto &access : launch.accesses) {
    visit(access.offset);
    llvm::for_each(access.path, visit);
  }
}

class Variables {
public:
  explicit Variables(const Launch &launch) {
    std::vector<Expr> roots;
    forEachValue(launch, [&](Expr value) { roots.push_back(value); });
    used = symbolsOf(roots);
    llvm::append_range(roots, launch.facts);
    walk(roots, [&](Expr node) {
      const bool isVariable = node.is(ExprKind::Named) ||
                              (node.is(ExprKind::Symbol) && node.has(Traits::contractual()));
      if (isVariable && !node.name().empty() && node.type().isInteger() &&
          !node.has(Traits::perThread()))
        add(node);
      return !node.is(ExprKind::Symbol);
    });
  }

  /// The aliases of the one unknown that the name stands for. If it stands for several, of the one
  /// that it is closest to.
  std::vector<Alias> resolve(llvm::StringRef name) const {
    std::vector<Alias> found = aliases.lookup(name);
    if (found.empty())
      return found;
    const Alias nearest = *std::ranges::min_element(found, {}, &Alias::distance);
    if (llvm::any_of(found, [&](const Alias &other) {
          return other.symbol != nearest.symbol && other.distance == nearest.distance;
        }))
      return {};
    llvm::erase_if(found, [&](const Alias &other) { return other.symbol != nearest.symbol; });
    return found;
  }

  std::vector<FreeSize> freeSizes() const {
    llvm::MapVector<Expr, Alias> bySymbol;
    for (const llvm::StringRef name : llvm::make_first_range(aliases)) {
      // The outermost variable of a name is the one that has its default too.
      for (const Alias &alias : resolve(name)) {
        const auto [entry, isNew] = bySymbol.try_emplace(alias.symbol, alias);
        const Alias &known = entry->second;
        if (std::pair(known.choices.size(), alias.distance) <
            std::pair(alias.choices.size(), known.distance))
          entry->second = alias;
      }
    }
    std::vector<FreeSize> sizes;
    for (const auto &[symbol, alias] : bySymbol) {
      if (used.contains(symbol))
        sizes.push_back({alias.variable.name().str(), alias.variable});
    }
    return sizes;
  }

  llvm::Error whyNotFree(llvm::StringRef name) const {
    std::string reason = analyses::text("this launch has no size called '{0}'", name);
    if (aliases.contains(name))
      reason = analyses::text("'{0}' names several sizes of this launch", name);
    else if (const auto found = others.find(name); found != others.end())
      reason = found->second.isConstant()
                   ? analyses::text("the source fixes '{0}' at {1}", name, found->second.value())
                   : analyses::text("'{0}' is computed, as {1}", name,
                                    Speller().spell(found->second.unnamed()));
    const std::string names = llvm::join(
        llvm::map_range(freeSizes(), [](const FreeSize &size) { return size.name; }), ", ");
    return llvm::createStringError(
        reason + (names.empty() ? "; it has no free size" : "; --set can give " + names));
  }

private:
  void add(Expr variable) {
    constexpr int kMostSteps = 256;
    int stepsLeft = kMostSteps;
    if (Alias alias{variable, {}, {}, 0}; followToSymbol(variable, alias, stepsLeft))
      aliases[variable.name()].push_back(std::move(alias));
    else
      others.try_emplace(variable.name(), variable);
  }

  ExprSet used;
  llvm::MapVector<llvm::StringRef, std::vector<Alias>> aliases;
  llvm::DenseMap<llvm::StringRef, Expr> others;
};

} // namespace

std::vector<FreeSize> freeSizesOf(const Launch &launch) { return Variables(launch).freeSizes(); }

llvm::Expected<Launch> withSettings(const Launch &launch, llvm::ArrayRef<NamedValue> settings) {
  ExprPool &pool = launch.dynamicSharedBytes.pool();
  const Variables variables(launch);
  llvm::DenseMap<Expr, Expr> replacements;
  std::vector<Expr> choices;
  for (const auto &[name, value] : settings) {
    const std::vector<Alias> aliases = variables.resolve(name);
    if (aliases.empty())
      return variables.whyNotFree(name);
    for (const Alias &alias : aliases) {
      const Interval room = intersect(alias.symbol.range(), alias.variable.type().range());
      if (!room.contains(value))
        return llvm::createStringError(analyses::text(
            "'{0}' is from {1} to {2}, so it cannot be {3}", name, room.lo, room.hi, value));
      Expr constant = pool.constant(value, alias.symbol.type());
      if (alias.symbol.has(Traits::contractual()) && !alias.symbol.name().empty())
        constant = pool.named(alias.symbol.name(), alias.symbol.place(), constant);
      const auto entry = replacements.try_emplace(alias.symbol, constant).first;
      if (!entry->second.isConstant(value))
        return llvm::createStringError(analyses::text(
            "'{0}' is another name of a size that is set to {1}", name, entry->second.value()));
      for (const auto &[test, outcome] : alias.choices) {
        replacements.try_emplace(test, pool.boolean(outcome));
        choices.push_back(outcome ? test : !test);
      }
    }
  }

  Rewriter set = substituting(std::move(replacements));
  Launch fixed = launch;
  forEachValue(fixed, [&](Expr &value) { value = set(value); });
  fixed.facts = set(launch.facts);
  for (const Expr fact : conjunctsOf(launch.facts)) {
    if (set(fact).isFalse())
      return llvm::createStringError(
          analyses::text("the host does not reach the launch unless {0}", Speller().spell(fact)));
  }
  llvm::append_range(fixed.facts, choices);
  return fixed;
}

} // namespace indexlint::picture
