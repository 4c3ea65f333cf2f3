#include "checks/evaluate/machine/Memory.h"

#include "checks/model/symbolic/ExprWalk.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

#include <algorithm>
#include <memory>

namespace indexlint::evaluate {
namespace {

/// Beyond this an object holds data, not sizes.
constexpr size_t kMostCells = 600;
constexpr size_t kMostRegions = 16;
constexpr size_t kLongestTable = 16;
constexpr size_t kMostFormerSizes = 64;
constexpr size_t kLooksPerCopy = 8;

template <typename Entries> auto positionIn(Entries &store, ObjectId id) {
  return std::ranges::lower_bound(store, id, {}, &Store::value_type::first);
}

int64_t clampToOffset(Int value) {
  return static_cast<int64_t>(std::clamp<Int>(value, INT64_MIN, INT64_MAX));
}

SymbolKind kindOfUnknown(Filling filling) {
  switch (filling) {
  case Filling::Input:
    return SymbolKind::Input;
  case Filling::Parameter:
    return SymbolKind::Parameter;
  case Filling::External:
    return SymbolKind::External;
  default:
    return SymbolKind::Opaque;
  }
}

} // namespace

bool isReadByKernels(const Object &object, const Contents &contents) {
  return !contents.cells.empty() &&
         (object.space == MemorySpace::Constant || contents.holdsPointer() ||
          (object.global != nullptr && object.global->isConst));
}

bool isSameFormula(Expr a, Expr b, unsigned depth) {
  a = a.unnamed();
  b = b.unnamed();
  if (a == b || (a.isConstant() && b.isConstant(a.value())))
    return true;
  return depth > 0 && (a.is(ExprKind::Binary) || a.is(ExprKind::Cast)) && a.kind() == b.kind() &&
         a.op() == b.op() && a.type() == b.type() &&
         llvm::all_of(llvm::zip(a.operands(), b.operands()), [&](const auto &pair) {
           return isSameFormula(std::get<0>(pair), std::get<1>(pair), depth - 1);
         });
}

Objects pointeesOf(llvm::ArrayRef<Expr> values) {
  Objects found;
  for (const Expr value : values) {
    if (value.is(ExprKind::Address))
      found.insert(value.index());
    else if (value.type().isPointer() && value.is(ExprKind::Select))
      walk(value, [&](Expr node) {
        if (node.is(ExprKind::Address))
          found.insert(node.index());
        return node.type().isPointer() && node.is(ExprKind::Select);
      });
  }
  return found;
}

const Cell *Contents::cellAt(int64_t offset) const {
  const Cell *found = std::ranges::lower_bound(cells, offset, {}, &Cell::offset);
  return found != cells.end() && found->offset == offset ? found : nullptr;
}

const Region &Contents::regionAt(int64_t offset) const {
  for (const Region &region : llvm::reverse(regions)) {
    if (region.begin <= offset && offset < region.end)
      return region;
  }
  return regions.front();
}

bool Contents::holdsPointer() const {
  return llvm::any_of(cells, [](const Cell &cell) { return cell.type.isPointer(); });
}

const Contents &Memory::make(llvm::ArrayRef<Region> regions, llvm::ArrayRef<Cell> cells) {
  work += cells.size();
  return *std::construct_at(arena.Allocate<Contents>(),
                            Contents{regions.copy(arena), cells.copy(arena)});
}

Region Memory::newRegion(int64_t begin, int64_t end, Filling filling) {
  wasRead.push_back(false);
  return {begin, end, filling, values.loopDepth, wasRead.size() - 1};
}

ObjectId Memory::add(Object object, Filling filling) {
  Region whole = newRegion(INT64_MIN, INT64_MAX, filling);
  if (object.global != nullptr)
    whole.loopDepth = 0;
  object.initial = &make(whole, {});
  object.address = pool.address(objectCount(), pool.constant(0));
  objects.push_back(object);
  return objectCount() - 1;
}

Expr Memory::unknownPointer(Filling filling, llvm::StringRef name, bool isIndirect) {
  Object target;
  target.name = name;
  target.isIndirect = isIndirect && values.isInKernel;
  target.isPreexisting = true;
  target.isWild = filling != Filling::Parameter;
  target.isNull = values.unknown(
      filling == Filling::Parameter ? SymbolKind::Parameter : SymbolKind::Opaque, kBool);
  return addressOf(add(target, filling));
}

const Contents &Memory::contents(const Store &store, ObjectId id) const {
  const auto *entry = positionIn(store, id);
  return entry != store.end() && entry->first == id ? *entry->second : *objects[id].initial;
}

std::vector<Change> Memory::changes(const Store &before, const Store &after) const {
  std::vector<Change> found;
  work += after.size() / kLooksPerCopy;
  const auto *old = before.begin();
  for (const auto &[object, contents] : after) {
    while (old != before.end() && old->first < object)
      ++old;
    const Contents *earlier =
        old != before.end() && old->first == object ? old->second : objects[object].initial;
    if (earlier != contents)
      found.push_back({object, *earlier, *contents});
  }
  return found;
}

void Memory::put(Store &store, ObjectId id, const Contents &contents) {
  if (auto *entry = positionIn(store, id); entry != store.end() && entry->first == id)
    entry->second = &contents;
  else
    store.insert(entry, {id, &contents});
}

void Memory::erase(Store &store, ObjectId id) {
  if (auto *entry = positionIn(store, id); entry != store.end() && entry->first == id)
    store.erase(entry);
}

bool Memory::isKnown(const Store &store, ObjectId id) const {
  const Contents &held = contents(store, id);
  return !held.cells.empty() || backgroundOf(store, id) != Background::Unknown ||
         llvm::any_of(held.regions, [&](const Region &region) {
           return region.filling == Filling::Zero || wasRead[region.version];
         });
}

Background Memory::backgroundOf(const Store &store, ObjectId id) const {
  const Contents &held = contents(store, id);
  if (!objects[id].freedFlag || objects[id].hasEscaped || !held.cells.empty() ||
      held.regions.size() != 1)
    return Background::Unknown;
  if (&held == objects[id].initial)
    return Background::Unset;
  return held.regions[0].filling == Filling::Zero ? Background::Zeros : Background::Unknown;
}

void Memory::noteRead(const Contents &held) {
  for (const Region &region : held.regions)
    wasRead.set(region.version);
}

void Memory::distrust(const Contents &held) {
  for (const Region &region : held.regions)
    if (wasRead[region.version])
      distrusted[region.version] = pool.size();
}

Objects Memory::reachableFrom(const Store &store, Objects reached) const {
  for (size_t next = 0; next < reached.size(); ++next) {
    const ObjectId id = reached[next];
    reached.insert_range(objects[id].kept);
    work += contents(store, id).cells.size() / kLooksPerCopy;
    for (const Cell &cell : contents(store, id).cells)
      reached.insert_range(pointeesOf(cell.value));
  }
  return reached;
}

void Memory::markEscaped(const Store &store, Expr pointer) {
  if (pointer.type().isPointer())
    for (const ObjectId id : reachableFrom(store, pointeesOf(pointer)))
      objects[id].hasEscaped = true;
}

Expr Memory::unknownValue(Filling filling, ScalarType type, llvm::StringRef name,
                          llvm::ArrayRef<Expr> operands, std::optional<uint32_t> formerly) {
  if (filling == Filling::Zero)
    return type.isFloat() ? pool.real(0, type) : pool.constant(0, type);
  if (type.isPointer())
    return unknownPointer(filling == Filling::Uninitialised ? Filling::Opaque : filling, name);
  if (values.isInKernel || type.isFloat())
    return values.opaque(type, Opacity::Carried, operands, name);
  return values.fresh(
      {.kind = kindOfUnknown(filling), .name = name, .range = {}, .formerly = formerly}, type,
      operands);
}

Expr Memory::unknownAt(ObjectId id, Expr offset, Filling filling, ScalarType type,
                       llvm::StringRef name, llvm::ArrayRef<Expr> operands) {
  if (values.isInKernel || !type.isInteger() || filling == Filling::Zero ||
      filling == Filling::Input)
    return unknownValue(filling, type, name, operands);
  std::vector<std::pair<Expr, Expr>> &known = formerSizes[id];
  for (const auto &[place, size] : llvm::reverse(llvm::ArrayRef(known).take_back(kMostFormerSizes)))
    if (isSameFormula(place, offset))
      return unknownValue(filling, type, name, operands, originOf(size));
  return known.emplace_back(offset, unknownValue(filling, type, name, operands)).second;
}

void Memory::noteRoute(Expr value, llvm::StringRef route) {
  routes[value] = route;
  if (const std::optional<Expr> isNull =
          value.is(ExprKind::Address) ? objects[value.index()].isNull : std::nullopt)
    routes[*isNull] = pool.keep(route + "?");
}

Expr Memory::background(ObjectId id, const Region &region, int64_t offset, ScalarType type,
                        llvm::StringRef name) {
  wasRead.set(region.version);
  const auto key = std::tuple(id, region.version, offset, type.kind, type.bits);
  if (const auto known = unknowns.find(key); known != unknowns.end()) {
    const Expr value = known->second;
    if (type.isInteger() && value.id() < distrusted.lookup(region.version))
      noteStale(value);
    return value;
  }
  const llvm::SaveAndRestore depth(values.loopDepth, region.loopDepth);
  const llvm::SaveAndRestore owner(values.isInKernel, objects[id].space == MemorySpace::Local);
  const Expr value = unknownAt(id, pool.constant(offset), region.filling, type, name, {});
  if (const llvm::StringRef route = routes.lookup(objects[id].address);
      !route.empty() && region == objects[id].initial->regions[0])
    noteRoute(value, pool.keep(route + "@" + llvm::Twine(offset)));
  return unknowns[key] = value;
}

Expr Memory::reinterpret(const Cell &cell, ScalarType type) {
  if (cell.type == type)
    return cell.value;
  if (cell.type.bits == type.bits && cell.type.isInteger() && type.isInteger())
    return pool.cast(type, cell.value);
  return type.isPointer() ? pointerFrom(cell.value)
                          : values.opaque(type, Opacity::Computed, {cell.value}, "reinterpret");
}

Expr Memory::read(ObjectId id, const Contents &contents, int64_t offset, ScalarType type,
                  llvm::StringRef name) {
  if (const Cell *cell = contents.cellAt(offset); cell != nullptr && cell->type.bits == type.bits)
    return reinterpret(*cell, type);
  llvm::SmallVector<Expr> parts;
  for (const Cell &cell : contents.cells) {
    if (cell.offset < offset + type.bytes() && offset < cell.end())
      parts.push_back(cell.value);
  }
  if (!parts.empty())
    return unknownValue(Filling::Opaque, type, name, parts);
  return background(id, contents.regionAt(offset), offset, type, name);
}

Expr Memory::read(const Store &store, ObjectId id, Expr offset, ScalarType type,
                  llvm::StringRef name) {
  const Contents &held = contents(store, id);
  if (offset.isConstant())
    return read(id, held, clampToOffset(offset.value()), type, name);
  noteRead(held);
  tableReads += values.isInKernel || held.cells.empty() ? 0 : 1;
  // The pointer that is read may be one of these, and not be known as that.
  if (type.isPointer() && (held.cells.size() > kLongestTable || offset.has(SymbolKind::Opaque)))
    for (const Cell &cell : held.cells)
      markEscaped(store, cell.value);
  if (values.isInKernel || !type.isInteger())
    return readAnywhere(id, held, offset, type, name);
  // `plan[gpu].count` is the same size each time that it is written.
  for (const auto &[place, value] : llvm::ArrayRef(lookups[&held]).take_back(kLongestTable)) {
    if (value.type() == type && value.loopDepth() == values.loopDepth &&
        isSameFormula(place, offset))
      return value;
  }
  const Expr value = readAnywhere(id, held, offset, type, name);
  lookups[&held].emplace_back(offset, value);
  return value;
}

Expr Memory::readAnywhere(ObjectId id, const Contents &held, Expr offset, ScalarType type,
                          llvm::StringRef name) {
  llvm::SmallVector<Cell> reachable;
  llvm::copy_if(held.cells, std::back_inserter(reachable), [&](const Cell &cell) {
    return cell.type == type && offset.range().contains(cell.offset);
  });
  llvm::SmallVector<Expr> sources{offset};
  for (const Cell &cell : llvm::ArrayRef(reachable).take_front(kLongestTable))
    sources.push_back(cell.value);
  const Filling filling = held.regions.back().filling;
  const bool isUniform = held.regions.size() == 1 && held.cells.empty();
  Expr value = unknownAt(id, offset, isUniform ? filling : Filling::Opaque, type, name, sources);
  if (type.isFloat() || reachable.empty() || reachable.size() > kLongestTable)
    return value;
  const std::optional<Expr> bytes = objects[id].bytes;
  const bool isFull = bytes && bytes->isConstant(Int{type.bytes()} * reachable.size());
  if (offset.has(SymbolKind::Opaque)) {
    if (!isFull || !type.isInteger())
      return value;
    Symbol entry = value.symbol();
    entry.range = reachable.front().value.range();
    for (const Cell &cell : reachable)
      entry.range = hull(entry.range, cell.value.range());
    return pool.symbol(entry, type, sources);
  }
  // A small table is read as a choice among its entries.
  if (isFull)
    value = reachable.pop_back_val().value;
  for (const Cell &cell : llvm::reverse(reachable))
    value = pool.select(equal(offset, cell.offset), cell.value, value);
  return value;
}

void Memory::write(Store &store, ObjectId id, Cell cell) {
  if (objects[id].hasEscaped)
    markEscaped(store, cell.value);
  const bool splitsCell = llvm::any_of(contents(store, id).cells, [&](const Cell &old) {
    return old.offset < cell.end() && cell.offset < old.end() &&
           (old.offset < cell.offset || cell.end() < old.end());
  });
  if (splitsCell || contents(store, id).cells.size() >= kMostCells)
    fill(store, id, splitsCell ? Interval::point(cell.offset) : Interval{}, cell.type.bytes(),
         Filling::Opaque);
  const Contents &before = contents(store, id);
  llvm::SmallVector<Cell> cells;
  llvm::copy_if(before.cells, std::back_inserter(cells), [&](const Cell &old) {
    return old.end() <= cell.offset || cell.end() <= old.offset;
  });
  cells.insert(std::ranges::lower_bound(cells, cell.offset, {}, &Cell::offset), cell);
  work += cells.size();
  put(store, id,
      *std::construct_at(arena.Allocate<Contents>(),
                         Contents{before.regions, llvm::ArrayRef(cells).copy(arena)}));
}

bool Memory::writeFresh(Store &store, ObjectId id, llvm::ArrayRef<Cell> cells) {
  const Contents &before = contents(store, id);
  const auto overlap = [](const Cell &first, const Cell &next) {
    return next.offset < first.end();
  };
  if (!before.cells.empty() || objects[id].hasEscaped || cells.size() > kMostCells ||
      std::ranges::adjacent_find(cells, overlap) != cells.end())
    return false;
  put(store, id, make(before.regions, cells));
  return true;
}

void Memory::fill(Store &store, ObjectId id, Interval offset, std::optional<Int> bytes,
                  Filling filling) {
  const Contents &before = contents(store, id);
  int64_t begin = clampToOffset(offset.lo);
  int64_t end = bytes ? clampToOffset(offset.hi + *bytes) : INT64_MAX;
  if (!offset.isPoint() && filling == Filling::Zero)
    filling = Filling::Opaque;
  llvm::SmallVector<Cell> cells;
  for (const Cell &cell : before.cells) {
    if (cell.end() <= begin || end <= cell.offset) {
      cells.push_back(cell);
      continue;
    }
    // It may well be there still.
    if (filling != Filling::Zero) {
      markEscaped(store, cell.value);
      if (!values.isInKernel && cell.type.isInteger() && cell.value.unnamed().is(ExprKind::Symbol))
        formerSizes[id].emplace_back(pool.constant(cell.offset), cell.value.unnamed());
    }
    if (cell.offset < begin || end < cell.end()) {
      begin = std::min(begin, cell.offset);
      end = std::max(end, cell.end());
      filling = Filling::Opaque;
    }
  }
  const std::optional<Expr> size = objects[id].bytes;
  if (begin <= 0 && (end == INT64_MAX || (size && size->isConstant() && size->value() <= end))) {
    begin = INT64_MIN;
    end = INT64_MAX;
  }
  llvm::SmallVector<Region> regions;
  llvm::copy_if(before.regions, std::back_inserter(regions),
                [&](const Region &region) { return region.begin < begin || end < region.end; });
  if (regions.size() >= kMostRegions)
    regions.assign({newRegion(INT64_MIN, INT64_MAX, Filling::Opaque)});
  regions.push_back(newRegion(begin, end, filling));
  put(store, id, make(regions, cells));
}

void Memory::forget(Store &store, ObjectId id, llvm::function_ref<bool(const Cell &)> isWanted) {
  const Contents &before = contents(store, id);
  work += before.cells.size() / kLooksPerCopy;
  llvm::SmallVector<Cell> kept;
  llvm::SmallVector<Cell> lost;
  for (const Cell &cell : before.cells)
    (isWanted(cell) ? lost : kept).push_back(cell);
  for (const Cell &cell : lost)
    markEscaped(store, cell.value);
  // So many would end as one region anyway.
  if (lost.size() > kMostRegions)
    return put(store, id, make(newRegion(INT64_MIN, INT64_MAX, Filling::Opaque), kept));
  for (const Cell &cell : lost)
    fill(store, id, Interval::point(cell.offset), cell.type.bytes(), Filling::Opaque);
}

llvm::SmallVector<Region> Memory::mergeRegions(const Contents &a, const Contents &b) {
  const auto isBlank = [](const Contents &side) {
    return side.regions.size() == 1 && side.regions.front().filling == Filling::Uninitialised;
  };
  if (a.regions == b.regions || isBlank(b))
    return llvm::to_vector(a.regions);
  if (isBlank(a))
    return llvm::to_vector(b.regions);
  const auto [restOfA, restOfB] = std::ranges::mismatch(a.regions, b.regions);
  llvm::SmallVector<Region> regions(a.regions.begin(), restOfA);
  Interval changed{INT64_MAX, INT64_MIN};
  bool isContractual = true;
  for (const Region &region : llvm::concat<const Region>(
           llvm::ArrayRef(restOfA, a.regions.end()), llvm::ArrayRef(restOfB, b.regions.end()))) {
    changed = hull(changed, {region.begin, region.end});
    isContractual &= region.filling == Filling::Parameter || region.filling == Filling::External;
  }
  regions.push_back(newRegion(clampToOffset(changed.lo), clampToOffset(changed.hi),
                              isContractual ? Filling::External : Filling::Opaque));
  return regions;
}

const Contents &Memory::merge(ObjectId id, Expr condition, const Contents &a, const Contents &b) {

  // Reading what was never initialised is undefined, so the other path's value stands for both.
  const auto valueIn = [&](const Contents &side, const Cell &wanted) {
    const bool isBlank = side.cellAt(wanted.offset) == nullptr &&
                         side.regionAt(wanted.offset).filling == Filling::Uninitialised;
    return isBlank ? wanted.value : read(id, side, wanted.offset, wanted.type);
  };
  llvm::SmallVector<Cell> both;
  std::ranges::merge(a.cells, b.cells, std::back_inserter(both), {}, &Cell::offset, &Cell::offset);
  llvm::SmallVector<Cell> cells;
  for (const Cell &cell : both) {
    if (cells.empty() || cells.back().end() <= cell.offset)
      cells.push_back(
          {cell.offset, cell.type, pool.select(condition, valueIn(a, cell), valueIn(b, cell))});
  }
  return make(mergeRegions(a, b), cells);
}

Store Memory::merge(Expr condition, const Store &whenTrue, const Store &whenFalse) {
  Store merged;
  merged.reserve(whenTrue.size());
  const auto *a = whenTrue.begin();
  const auto *b = whenFalse.begin();
  while (a != whenTrue.end() || b != whenFalse.end()) {
    const ObjectId id = std::min(a != whenTrue.end() ? a->first : UINT32_MAX,
                                 b != whenFalse.end() ? b->first : UINT32_MAX);
    const Contents *inA = a != whenTrue.end() && a->first == id ? (a++)->second : nullptr;
    const Contents *inB = b != whenFalse.end() && b->first == id ? (b++)->second : nullptr;
    // What only one path created, the other cannot reach.
    const Contents *absent = objects[id].isPreexisting ? objects[id].initial : nullptr;
    if (inA == nullptr)
      inA = absent != nullptr ? absent : inB;
    if (inB == nullptr)
      inB = absent != nullptr ? absent : inA;
    merged.emplace_back(id, inA == inB ? inA : &merge(id, condition, *inA, *inB));
  }
  return merged;
}

} // namespace indexlint::evaluate
