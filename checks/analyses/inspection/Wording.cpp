#include "checks/analyses/inspection/Wording.h"

#include "checks/model/print/Names.h"
#include "checks/model/symbolic/ExprWalk.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Regex.h"

namespace indexlint::analyses {
namespace {

constexpr size_t kMostNamedValues = 6;

size_t axesInUse(const Triple &extents) {
  size_t count = kAxes;
  while (count > 1 && extents[count - 1] == 1)
    --count;
  return count;
}

std::string joined(const Triple &values, size_t count, llvm::StringRef separator) {
  return llvm::join(llvm::map_range(llvm::ArrayRef(values).take_front(count),
                                    [](int64_t value) { return std::to_string(value); }),
                    separator);
}

std::string position(const Triple &at, const Triple &extents) {
  const size_t count = axesInUse(extents);
  return count == 1 ? joined(at, 1, "") : "(" + joined(at, count, ", ") + ")";
}

/// Whether the variable holds a literal or an unknown, not something computed from other variables.
bool isRoot(Expr named) {
  const Expr held = named.operand(0);
  const Expr bare = held.is(ExprKind::Cast) ? held.operand(0) : held;
  if (bare.is(ExprKind::Select)) {
    const ExprSet unknowns = symbolsOf(bare);
    return bare.operand(0).has(SymbolKind::ArgumentCount) ||
           (!unknowns.empty() &&
            llvm::all_of(unknowns, [](Expr unknown) { return unknown.name().empty(); }));
  }
  bool hasInnerName = false;
  walk(held, [&](Expr node) {
    hasInnerName |= node.is(ExprKind::Named);
    return !node.is(ExprKind::Symbol) && !hasInnerName;
  });
  return !hasInnerName;
}

} // namespace

std::string counted(Int count, llvm::StringRef noun) {
  return text("{0} {1}{2}", count, noun, count == 1 ? "" : "s");
}

std::string shapeOf(const Triple &extents) { return joined(extents, axesInUse(extents), " x "); }

std::string describeLaunch(const Function &kernel, const Example &example) {
  const auto volume = [](const Triple &extents) {
    return Int{extents[0]} * extents[1] * extents[2];
  };
  const Int blocks = volume(example.grid);
  const Int threads = volume(example.block);
  if (kernel.isElementwise)
    return text("'{0}' runs a thread for each element, taken here in blocks of {1}", kernel.name,
                threads);
  return text("launched with {0} block{1} of {2} thread{3} = {4}", shapeOf(example.grid),
              blocks == 1 ? "" : "s", shapeOf(example.block), threads == 1 ? "" : "s",
              counted(blocks * threads, "thread"));
}

std::string describe(const ThreadId &thread, const Example &example) {
  return text("block {0}, thread {1}", position(thread.blockIdx, example.grid),
              position(thread.threadIdx, example.block));
}

std::string describe(const Launch &launch, llvm::ArrayRef<prover::Datum> data) {
  const auto cells =
      llvm::map_range(data.take_front(kMostNamedValues), [&](const prover::Datum &datum) {
        const auto reader = llvm::find_if(
            launch.accesses, [&](const Access &access) { return access.buffer == datum.buffer; });
        return text("{0}[{1}] = {2}",
                    reader != launch.accesses.end() ? bufferName(launch, *reader) : "buffer",
                    datum.offset / datum.type.bytes(),
                    datum.type.isFloat() ? text("{0}", llvm::format("%g", datum.real))
                                         : toString(datum.integer));
      });
  return "the data has " + llvm::join(cells, ", ");
}

std::string withValues(const Example &example) {
  std::string phrase;
  for (const NamedValue &named : example.values)
    phrase += text("{0}{1} = {2}, ", phrase.empty() ? "with " : "", named.name, named.value);
  return phrase;
}

llvm::StringRef plainNameIn(llvm::StringRef access) {
  const llvm::StringRef spelled = access.ltrim("*&( ").take_until([](char c) { return c == '['; });
  const bool isPlain = llvm::all_of(spelled, [](char c) {
    return llvm::isAlnum(c) || llvm::StringRef("_.->").contains(c) || !llvm::isASCII(c);
  });
  return isPlain ? spelled : "";
}

std::string bufferName(const Launch &launch, const Access &access) {
  if (const llvm::StringRef spelled = plainNameIn(access.text); !spelled.empty())
    return spelled.str();
  const std::string &own = launch.bufferOf(access).name;
  return own.empty() ? "buffer" : own;
}

std::string elementName(const Launch &launch, const Access &access, Int offset) {
  const std::string &own = launch.bufferOf(access).name;
  const std::string spelled = bufferName(launch, access);
  // A pointer into the middle of a buffer has other indices than the buffer itself.
  const bool isArgument = llvm::is_contained(
      llvm::map_range(launch.arguments, [](const Argument &each) { return each.name; }), spelled);
  return text("{0}[{1}]", isArgument || own.empty() ? spelled : own,
              floorDivide(offset, access.width));
}

std::string instantiationOf(const Function &function) {
  constexpr size_t kLongest = 160;
  const std::string name = qualifiedNameOf(function.linkName);
  if (!name.ends_with('>'))
    return "";
  std::string own = name.substr(std::min(name.find(function.name + "<"), name.size()));
  for (const llvm::Regex absent("__indexlint::Absent<[0-9]+ul>"); absent.match(own);)
    own = absent.sub("?", own);
  return own.size() > kLongest ? own.substr(0, kLongest) + "...>" : own;
}

llvm::StringRef verbOf(AccessKind kind) {
  if (kind == AccessKind::Atomic)
    return "update";
  return kind == AccessKind::Read ? "read" : "write";
}

std::vector<NamedValue> namedValuesIn(llvm::ArrayRef<Expr> roots, const prover::Witness &witness) {
  std::vector<NamedValue> needed;
  std::vector<NamedValue> others;
  walkInPart(roots, [&](Expr node, std::vector<Expr> &taken) {
    // A value on the branch that is not taken, such as an option that is not given, would mislead.
    if (node.is(ExprKind::Select) && !node.has(Traits::perThread()))
      if (const std::optional<Int> choice = witness.valueOf(node.operand(0))) {
        llvm::append_values(taken, node.operand(0), node.operand(*choice != 0 ? 1 : 2));
        return false;
      }
    // A constant axis of a dim3 is in the launch's own description.
    const bool isAxis =
        node.isConstant() && node.name().drop_back(!node.name().empty()).ends_with(".");
    const bool isLibrarys = node.name().starts_with("__") || node.name().contains(".__");
    const bool isVariable = node.is(ExprKind::Named) && !isAxis && !isLibrarys && isRoot(node);
    const bool isUnknown = witness.needs.contains(node) && !node.name().empty();
    if ((!isVariable && !isUnknown) || node.has(Traits::perThread()))
      return !node.is(ExprKind::Symbol);
    const auto isSame = [&](const NamedValue &known) { return known.name == node.name(); };
    if (const std::optional<Int> value = witness.valueOf(node);
        value && llvm::none_of(needed, isSame) && llvm::none_of(others, isSame))
      (node.isConstant() ? others : needed)
          .push_back({node.name().str(), static_cast<int64_t>(*value)});
    return false;
  });
  constexpr size_t kMostConstants = 3;
  llvm::append_range(needed,
                     llvm::ArrayRef(others).take_front(needed.empty() ? kMostConstants : 0));
  needed.resize(std::min(needed.size(), kMostNamedValues));
  return needed;
}

} // namespace indexlint::analyses
