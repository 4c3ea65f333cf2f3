#include "checks/analyses/alone/Cut.h"

#include "checks/model/symbolic/ExprPool.h"
#include "checks/model/symbolic/RewriteLaunch.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/SaveAndRestore.h"

namespace indexlint::analyses {
namespace {

constexpr Traits kOpaque = Traits::of(SymbolKind::Opaque);
constexpr llvm::StringRef kPartOf = "a part of ";
/// With more unknowns in the host's tests, a search for sizes loses its way.
constexpr size_t kMostUnknownsInFacts = 12;

/// All that the host hands to the launch.
std::vector<Expr> givenTo(const Launch &launch) {
  std::vector<Expr> given{launch.dynamicSharedBytes};
  llvm::append_range(given, llvm::concat<const Expr>(launch.grid.axes, launch.block.axes));
  for (const Access &access : llvm::concat<const Access>(launch.accesses, launch.surfaceWrites)) {
    given.push_back(access.offset);
    llvm::append_range(given, access.path);
  }
  for (const Buffer &buffer : llvm::make_second_range(launch.buffers))
    if (buffer.bytes)
      given.push_back(*buffer.bytes);
  return given;
}

std::vector<Expr> armsOf(Expr choice) {
  std::vector<Expr> arms;
  walkInPart(choice, [&](Expr node, std::vector<Expr> &later) {
    if (node.core().is(ExprKind::Select))
      llvm::append_range(later, node.core().operands().drop_front());
    else
      arms.push_back(node);
    return false;
  });
  return arms;
}

/// `transposed ? a : b`, where the test is about something else than the values that it picks from.
/// A choice between two constants is as plain as they are.
bool isBlindChoice(Expr node) {
  return node.is(ExprKind::Select) && node.type().isInteger() && !node.type().isBool() &&
         !node.influences().hasAny(Traits::perThread()) &&
         !(node.operand(1).isConstant() && node.operand(2).isConstant()) &&
         !node.operand(0).has(SymbolKind::ArgumentCount) &&
         !llvm::set_is_subset(symbolsOf(node.operand(0)), symbolsOf(armsOf(node)));
}

bool isCountInMemory(const Launch &launch, Expr load) {
  const auto buffer = launch.buffers.find(load.symbol().buffer);
  if (load.symbol().opacity != Opacity::Loaded || !load.operand(0).isConstant() ||
      load.operand(0).value() < 0 || buffer == launch.buffers.end() || buffer->second.isIndirect ||
      buffer->second.space == MemorySpace::Shared)
    return false;
  // Records may follow the count in one buffer.
  return llvm::none_of(launch.accesses, [&](const Access &access) {
    return access.buffer == buffer->first && access.kind != AccessKind::Read &&
           (!access.offset.has(Traits::varying()) ||
            access.offset.range().lo == load.operand(0).value());
  });
}

/// The tests by which the host picks the buffers that it passes.
ExprSet choicesOfBuffers(const Launch &launch) {
  ExprSet tests;
  for (const Argument &argument : launch.arguments)
    for (const Scalar &member : llvm::make_second_range(argument.contents))
      if (member.type.isPointer())
        walkInPart(member.value, [&](Expr node, std::vector<Expr> &later) {
          if (node.is(ExprKind::Select)) {
            tests.insert(node.operand(0));
            llvm::append_range(later, node.operands().drop_front());
          }
          return node.is(ExprKind::Named);
        });
  const ExprSet own = symbolsOf(scalarsGivenTo(launch));
  tests.remove_if([&](Expr test) {
    return test.has(Traits::of(Opacity::Status)) || llvm::set_is_subset(symbolsOf(test), own);
  });
  return tests;
}

/// The size of a buffer that was picked says little if it is made from what the kernel never gets.
void forgetForeignSizes(Launch &launch) {
  const ExprSet own = symbolsOf(scalarsGivenTo(launch));
  for (Buffer &buffer : llvm::make_second_range(launch.buffers))
    if (buffer.space == MemorySpace::Global && buffer.bytes &&
        !llvm::set_is_subset(symbolsOf(*buffer.bytes), own))
      buffer.bytes.reset();
}

} // namespace

Expr Cutter::sizeFor(Expr original, llvm::StringRef name) {
  Symbol symbol{SymbolKind::Parameter, name, original.range()};
  if (original.is(ExprKind::Symbol))
    symbol.formerly = originOf(original);
  const Expr size = original.pool().symbol(
      symbol, original.type().isFloat() ? kInt32 : original.type(), {}, original.place());
  originals[size] = original;
  return size;
}

std::optional<Expr> Cutter::loadedCount(Expr load) {
  if (!load.is(SymbolKind::Opaque) || !isCountInMemory(*current, load))
    return std::nullopt;
  const BufferId id = load.symbol().buffer;
  const auto offset = static_cast<uint64_t>(load.operand(0).value());
  const auto [count, isNew] = counts.try_emplace({id, offset});
  if (isNew) {
    const Buffer &buffer = current->buffers.at(id);
    const bool isScalar = buffer.bytes && buffer.bytes->isConstant(load.type().bytes());
    count->second = {
        load.type(),
        sizeFor(load, load.pool().keep(isScalar ? buffer.name
                                                : buffer.name + "[" +
                                                      std::to_string(offset / load.type().bytes()) +
                                                      "]"))};
  }
  return count->second.type == load.type() ? std::optional(count->second.value) : std::nullopt;
}

std::optional<Expr> Cutter::asWhole(Expr real) {
  while (real.is(ExprKind::Named) || (real.is(ExprKind::Cast) && real.type().isFloat()))
    real = real.operand(0);
  return real.type().isInteger() ? rewriter(real) : loadedCount(real);
}

// A count may be kept among floats.
std::optional<Expr> Cutter::ofKernel(Expr unknown) {
  ExprPool &pool = unknown.pool();
  if (unknown.symbol().opacity != Opacity::Computed)
    return unknown.type().isInteger() ? loadedCount(unknown) : std::nullopt;
  const bool compares = unknown.name() == "compare";
  if (!compares && unknown.name() != "truncate")
    return std::nullopt;
  const std::optional<Expr> first = asWhole(unknown.operand(0));
  if (!first || !compares)
    return first ? std::optional(pool.cast(unknown.type(), *first)) : std::nullopt;
  const std::optional<Expr> second = asWhole(unknown.operand(1));
  if (!second)
    return std::nullopt;
  return pool.binary(static_cast<Operator>(unknown.operand(2).value()), kBool, *first, *second);
}

std::optional<Expr> Cutter::rewrite(Expr node) {
  if (node.influences().isEmpty())
    return node;
  if (choices.contains(node))
    return sizeFor(node, "");
  if (node.is(ExprKind::Named) ||
      (node.is(ExprKind::Binary) && !holder.empty() && !holder.starts_with(kPartOf))) {
    const llvm::SaveAndRestore within(
        holder, node.is(ExprKind::Named) ? node.name() : node.pool().keep(kPartOf + holder));
    return node.pool().rebuild(node, rewriter.operandsOf(node));
  }
  const bool isOfHost = node.id() < current->threadIdx[0].id();
  if (isOfHost && isBlindChoice(node))
    return sizeFor(node, holder);
  if (!node.is(ExprKind::Symbol))
    return std::nullopt;
  if (!node.is(SymbolKind::Opaque))
    return node;
  if (node.symbol().isPerThread || (!isOfHost && node.symbol().opacity == Opacity::Computed))
    return ofKernel(node);
  if (node.symbol().opacity == Opacity::Status)
    return node.pool().constant(0, node.type());
  if (!node.type().isInteger())
    return node;
  const bool hasOwnName = node.symbol().opacity != Opacity::Computed && !node.name().empty();
  return sizeFor(node, hasOwnName ? node.name() : holder);
}

Launch Cutter::cut(const Launch &launch) {
  current = &launch;
  counts.clear();
  choices = choicesOfBuffers(launch);
  Launch alone = launch;
  alone.kind = LaunchKind::Cut;
  // What no variable holds goes by the kernel's name for it, in two revisions alike.
  for (const Argument &argument : launch.arguments)
    if (argument.contents.size() == 1) {
      const llvm::SaveAndRestore within(holder, launch.grid[0].pool().keep(argument.name));
      rewriter(argument.contents.begin()->second.value);
    }
  rewriteLaunch(alone, rewriter);
  for (const auto &[place, count] : counts) {
    Buffer &buffer = alone.buffers.at(place.first);
    buffer.contents.insert_or_assign(
        place.second, Scalar{count.type, count.value.pool().cast(count.type, count.value)});
    buffer.background = Background::Unknown;
  }
  if (!choices.empty())
    forgetForeignSizes(alone);
  const ExprSet own = symbolsOf(givenTo(alone));
  alone.facts.clear();
  ExprSet unbounded;
  for (const Expr fact : conjunctsOf(rewriter(launch.facts)))
    if (llvm::set_is_subset(symbolsOf(fact), own))
      alone.facts.push_back(fact);
    else
      unbounded.insert_range(symbolsOf(fact, Traits::of(SymbolKind::Counter)));
  // Of a host's loop whose test is left behind, only the first round is sure to be made.
  for (const Expr counter : unbounded)
    if (own.contains(counter))
      alone.facts.push_back(equal(counter, 0));
  alone.originals = originals;
  return alone;
}

std::vector<Expr> scalarsGivenTo(const Launch &launch) {
  std::vector<Expr> given;
  for (const Argument &argument : launch.arguments)
    for (const Scalar &member : llvm::make_second_range(argument.contents))
      if (!member.type.isPointer())
        given.push_back(member.value);
  return given;
}

bool isKnownToKernel(const Launch &launch, Expr extent) {
  std::vector<Expr> given = scalarsGivenTo(launch);
  given.push_back(launch.block.volume());
  return llvm::set_is_subset(symbolsOf(extent, Traits::sizes()), symbolsOf(given));
}

bool isWorthCutting(const Launch &launch) {
  bool hidesSize = false;
  walk(givenTo(launch), [&](Expr node) {
    const bool isUnknown = node.is(SymbolKind::Opaque);
    hidesSize |= isUnknown ? (node.symbol().isPerThread ? isCountInMemory(launch, node)
                                                        : node.type().isInteger())
                           : node.id() < launch.threadIdx[0].id() && isBlindChoice(node);
    return !hidesSize && !node.isConstant() &&
           (!node.is(ExprKind::Symbol) ||
            (isUnknown && node.symbol().opacity == Opacity::Computed && node.type().isInteger()));
  });
  return hidesSize || traitsOf(launch.facts).hasAny(kOpaque) ||
         symbolsOf(launch.facts).size() > kMostUnknownsInFacts;
}

} // namespace indexlint::analyses
