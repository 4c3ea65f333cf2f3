#include "checks/evaluate/tensors/Shape.h"

#include "checks/model/symbolic/Comparison.h"
#include "checks/model/symbolic/ExprWalk.h"

namespace indexlint::evaluate {
namespace {

constexpr Int kMostAxes = 16;
/// No buffer is taken to reach 2^31 elements, and so no axis. The count is left free to, for the
/// rule that asks what happens then.
constexpr Interval kAxisSizes{0, INT32_MAX};
constexpr Interval kCounts{0, powerOfTwo(62)};

Expr productOf(ExprPool &pool, llvm::ArrayRef<Expr> sizes) {
  return llvm::accumulate(sizes, pool.constant(1, kInt64), product);
}

/// Whether the value is made of the symbol, once `known` is applied.
bool leadsTo(Expr value, Expr symbol, const Shapes::Replacements &known) {
  return llvm::any_of(symbolsOf(value), [&](Expr each) {
    const auto next = known.find(each);
    return each == symbol || (next != known.end() && leadsTo(next->second, symbol, known));
  });
}

void replace(Expr symbol, Expr value, Shapes::Replacements &known) {
  if (symbol.is(ExprKind::Symbol) && !leadsTo(value, symbol, known))
    known.try_emplace(symbol, symbol.pool().cast(symbol.type(), value));
}

/// The ranks that the facts admit. Nothing if they do not test it.
std::optional<std::vector<Int>> admittedRanks(Expr rank, llvm::ArrayRef<Expr> facts) {
  const auto tests = llvm::to_vector(llvm::make_filter_range(
      facts, [&](Expr fact) { return symbolsOf(fact) == symbolsOf(rank); }));
  if (tests.empty())
    return std::nullopt;
  std::vector<Int> ranks;
  for (Int each = 0; each <= kMostAxes; ++each)
    if (!substituting({{rank, rank.pool().constant(each, kInt64)}})(rank.pool().allOf(tests))
             .isFalse())
      ranks.push_back(each);
  return ranks;
}

/// Whether at each of these ranks, every axis has been asked for from one end or the other.
bool knowsAllAxes(const Shape &shape, llvm::ArrayRef<Int> ranks) {
  for (const Int rank : ranks)
    for (Int axis = 0; axis < rank; ++axis)
      if (!shape.axes.contains(axis) && !shape.axes.contains(axis - rank))
        return false;
  return true;
}

} // namespace

Expr product(Expr first, Expr second) {
  if (first.isConstant(1) || second.isConstant(1))
    return first.isConstant(1) ? second : first;
  return first.pool().binary(Operator::Multiply, kInt64, first, second);
}

std::optional<Int> pinnedValue(llvm::ArrayRef<Expr> conditions, Expr symbol) {
  if (symbol.isConstant())
    return symbol.value();
  for (const Expr condition : conjunctsOf(conditions)) {
    if (condition == symbol ||
        (condition.is(ExprKind::Not) && condition.operand(0).core() == symbol))
      return condition == symbol ? 1 : 0;
    for (const unsigned side : {0U, 1U})
      if (condition.is(Operator::Equal) && condition.operand(side).core() == symbol &&
          condition.operand(1 - side).isConstant())
        return condition.operand(1 - side).value();
  }
  return std::nullopt;
}

Expr Shapes::attribute(const Shape &shape, const llvm::Twine &method, ScalarType type,
                       Interval range) {
  return pool.symbol({.kind = shape.kind,
                      .name = pool.keep(shape.name + "." + method),
                      .range = range,
                      .isOfTensor = true,
                      .loopDepth = shape.loopDepth},
                     type);
}

Shape &Shapes::open(llvm::StringRef name, SymbolKind kind, uint16_t loopDepth) {
  Shape &shape = shapes.emplace_back();
  shape.name = name;
  shape.kind = kind;
  shape.loopDepth = loopDepth;
  shape.rank = attribute(shape, "dim()", kInt64, {0, kMostAxes});
  shape.count = attribute(shape, "numel()", kInt64, kCounts);
  return shape;
}

Shape &Shapes::listed(std::vector<Expr> sizes) {
  const Expr rank = pool.constant(sizes.size(), kInt64);
  const Expr count = productOf(pool, sizes);
  return shapes.emplace_back(Shape{.sizes = std::move(sizes),
                                   .rank = rank,
                                   .count = count,
                                   .name = "tensor",
                                   .kind = SymbolKind::External,
                                   .loopDepth = values.loopDepth});
}

Expr Shapes::size(Shape &shape, Int axis) {
  if (const auto &sizes = shape.sizes) {
    const Int position = axis < 0 ? axis + sizes->size() : axis;
    return 0 <= position && position < sizes->size() ? (*sizes)[position] : values.opaque(kInt64);
  }
  const auto [entry, isNew] = shape.axes.try_emplace(axis);
  if (isNew)
    entry->second = attribute(shape, "size(" + toString(axis) + ")", kInt64, kAxisSizes);
  return entry->second;
}

Expr Shapes::size(Shape &shape, Expr axis) {
  if (axis.isConstant() && absolute(axis.value()) <= kMostAxes)
    return size(shape, axis.value());
  if (const Expr back = axis.core();
      back.is(Operator::Subtract) && back.operand(0).core() == shape.rank &&
      Interval{1, kMostAxes}.contains(back.operand(1).range()) && back.operand(1).isConstant())
    return size(shape, -back.operand(1).value());
  // Any of them: it is tied to the others in a way that only the callers know.
  return values.unknown(SymbolKind::External, kInt64, pool.keep(shape.name + ".size(...)"), {},
                        kAxisSizes);
}

std::optional<std::vector<Expr>> Shapes::sizesOf(Shape &shape) {
  const std::optional<Int> rank = pinnedValue(state.path, shape.rank);
  if (!rank || !Interval{0, kMostAxes}.contains(*rank))
    return std::nullopt;
  std::vector<Expr> sizes;
  sizes.reserve(static_cast<size_t>(*rank));
  for (Int axis = 0; axis < *rank; ++axis)
    sizes.push_back(size(shape, axis));
  return sizes;
}

std::optional<Expr> Shapes::countAfter(Shape &shape, Int axis) {
  std::vector<Expr> later;
  if (axis < 0) {
    for (Int each = axis + 1; each < 0; ++each)
      later.push_back(size(shape, each));
  } else if (const auto sizes = sizesOf(shape); sizes && axis < sizes->size()) {
    later.assign(sizes->begin() + static_cast<ptrdiff_t>(axis) + 1, sizes->end());
  } else {
    return std::nullopt;
  }
  return productOf(pool, later);
}

Expr Shapes::areEqual(Shape &first, Shape &second) {
  if (&first == &second)
    return pool.boolean(true);
  if (!first.sizes && !second.sizes) {
    matches.push_back(
        {attribute(first, "sizes() == " + second.name + ".sizes()", kBool, {}), &first, &second});
    return matches.back().holds;
  }
  const Shape &known = first.sizes ? first : second;
  Shape &other = first.sizes ? second : first;
  Expr same = equal(other.rank, known.rank);
  for (const auto [axis, each] : llvm::enumerate(known.sizes.value_or(std::vector<Expr>())))
    same = same && equal(size(other, axis), each);
  return same;
}

Expr Shapes::listOf(Shape &shape) {
  if (!shape.list) {
    Object list;
    list.isPreexisting = true;
    list.isHostOnly = true;
    shape.list = memory.add(list, Filling::External);
    Store filled;
    for (const auto [axis, each] : llvm::enumerate(shape.sizes.value_or(std::vector<Expr>())))
      memory.write(filled, *shape.list,
                   {static_cast<int64_t>(axis * kInt64.bytes()), kInt64, each});
    memory[*shape.list].initial = &memory.contents(filled, *shape.list);
  }
  return memory.addressOf(*shape.list);
}

Shape *Shapes::ownerOf(Expr list) {
  if (!list.is(ExprKind::Address) || !list.operand(0).isConstant(0))
    return nullptr;
  const auto found =
      llvm::find_if(shapes, [&](const Shape &each) { return each.list == list.index(); });
  return found != shapes.end() ? &*found : nullptr;
}

Shape *Shapes::fromList(Expr first, Expr count) {
  Shape *owner = ownerOf(first);
  if (owner != nullptr && count.core() == owner->rank)
    return owner;
  if (!first.is(ExprKind::Address) || !count.isConstant() ||
      !Interval{0, kMostAxes}.contains(count.value()))
    return nullptr;
  std::vector<Expr> sizes;
  sizes.reserve(static_cast<size_t>(count.value()));
  for (Int axis = 0; axis < count.value(); ++axis)
    sizes.push_back(owner != nullptr
                        ? size(*owner, axis)
                        : memory.read(state.store, first.index(),
                                      first.operand(0) + axis * kInt64.bytes(), kInt64, {}));
  return &listed(std::move(sizes));
}

Expr Shapes::tieToFront(Shape &shape, Int back, llvm::ArrayRef<Int> ranks, Replacements &known) {
  const Expr symbol = shape.axes.at(back);
  std::optional<Expr> size;
  Expr factor;
  for (const auto &[front, other] : shape.axes) {
    if (front < 0 || !llvm::is_contained(ranks, front - back))
      continue;
    if (!size)
      size = factor = attribute(shape, "size(" + toString(back) + ")", kInt64, kAxisSizes);
    const Expr isSameAxis = equal(shape.rank, front - back);
    size = pool.select(isSameAxis, other, *size);
    factor = pool.select(isSameAxis, pool.constant(1, kInt64), factor);
  }
  if (!size)
    return symbol;
  replace(symbol, *size, known);
  return factor;
}

// Where the rank is not checked at all, the axes that are asked for from either end are taken to be
// different ones.
void Shapes::tieAxes(Shape &shape, llvm::ArrayRef<Expr> facts, Replacements &known) {
  const auto pinned = known.find(shape.rank);
  const bool hasRank = pinned != known.end() && pinned->second.isConstant();
  if (!hasRank && shape.axes.empty())
    return;
  const Int rank = hasRank ? pinned->second.value() : 0;
  std::vector<Expr> sizes;
  sizes.reserve(static_cast<size_t>(rank));
  for (Int axis = 0; axis < rank; ++axis)
    sizes.push_back(size(shape, axis));
  const std::optional<std::vector<Int>> ranks =
      hasRank ? std::nullopt : admittedRanks(shape.rank, facts);
  for (const auto &[axis, symbol] : std::map(shape.axes)) {
    if (!hasRank)
      sizes.push_back(axis < 0 && ranks ? tieToFront(shape, axis, *ranks, known) : symbol);
    else if (-rank <= axis && axis < 0)
      replace(symbol, sizes[rank + axis], known);
  }
  if (!hasRank) {
    if (!shape.furtherAxes)
      shape.furtherAxes = attribute(shape, "further axes", kInt64, {1, kAxisSizes.hi});
    if (ranks && knowsAllAxes(shape, *ranks))
      replace(*shape.furtherAxes, pool.constant(1, kInt64), known);
    sizes.push_back(*shape.furtherAxes);
  }
  replace(shape.count, productOf(pool, sizes), known);
}

void Shapes::settle(llvm::ArrayRef<Expr> facts, Replacements &known) {
  std::vector<std::pair<Shape *, Shape *>> same;
  for (const Match &match : matches)
    if (pinnedValue(facts, match.holds) == 1) {
      known[match.holds] = pool.boolean(true);
      same.emplace_back(match.first, match.second);
    }
  for (const Shape &shape : shapes)
    if (const std::optional<Int> rank = shape.sizes ? std::nullopt : pinnedValue(facts, shape.rank))
      known[shape.rank] = pool.constant(*rank, kInt64);
  // Shapes that are checked to be equal learn each other's rank and axes, however long the chain.
  for (size_t round = 0; round < same.size(); ++round)
    for (const auto &[first, second] : same)
      for (const auto &[from, to] : {std::pair(first, second), std::pair(second, first)}) {
        if (const auto rank = known.find(from->rank); rank != known.end())
          replace(to->rank, rank->second, known);
        for (const Int axis : llvm::make_first_range(from->axes))
          size(*to, axis);
      }
  for (Shape &shape : shapes)
    if (!shape.sizes)
      tieAxes(shape, facts, known);

  const auto equate = [&](Expr first, Expr second) {
    const auto resolved = [&](Expr value) {
      while (known.contains(value))
        value = known.at(value);
      return value;
    };
    first = resolved(first);
    second = resolved(second);
    if (!first.is(ExprKind::Symbol) || (second.is(ExprKind::Symbol) && first.id() < second.id()))
      std::swap(first, second);
    replace(first, second, known);
  };
  for (const auto &[first, second] : same) {
    for (const auto &[axis, symbol] : std::map(first->axes))
      equate(symbol, size(*second, axis));
    if (first->furtherAxes && second->furtherAxes)
      equate(*first->furtherAxes, *second->furtherAxes);
    equate(first->count, second->count);
    equate(first->rank, second->rank);
  }
  // One symbol for sizes that are checked to be equal, so that an index is seen to be a tensor's
  // own.
  ExprSet own;
  for (const Shape &shape : shapes) {
    own.insert_range(llvm::make_second_range(shape.axes));
    if (!shape.sizes)
      own.insert(shape.count);
  }
  for (const Expr fact : conjunctsOf(facts)) {
    if (!fact.is(Operator::Equal) || fact.has(SymbolKind::Opaque))
      continue;
    const Expr left = fact.operand(0).core();
    const Expr right = fact.operand(1).core();
    if (own.contains(left) && own.contains(right))
      equate(left, right);
    else if (own.contains(left) || own.contains(right))
      replace(own.contains(left) ? left : right, fact.operand(own.contains(left) ? 1 : 0), known);
  }
}

void Shapes::describe(Shape &shape, Buffer &buffer) {
  const Expr rank = machine.settled(shape.rank);
  std::vector<Expr> sizes;
  if (rank.isConstant()) {
    for (Int axis = 0; axis < rank.value(); ++axis)
      sizes.push_back(size(shape, axis));
  } else if (shape.axes.empty()) {
    sizes = {shape.count};
  } else {
    for (const bool isFromEnd : {false, true})
      for (const auto &[axis, symbol] : shape.axes)
        if ((axis < 0) == isFromEnd)
          sizes.push_back(symbol);
    if (shape.furtherAxes && !machine.settled(*shape.furtherAxes).isConstant())
      buffer.furtherAxes = machine.settled(*shape.furtherAxes);
    buffer.rank = rank;
  }
  for (const Expr each : sizes)
    buffer.shape.push_back(machine.settled(each));
}

} // namespace indexlint::evaluate
