#include "checks/evaluate/launch/LaunchKey.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLExtras.h"

#include <bit>

namespace indexlint::evaluate {
namespace {

class KeyMaker {
public:
  KeyMaker(Memory &memory, const Store &store) : memory(memory), store(store) {}

  size_t of(Expr value) {
    if (value.isConstant())
      return llvm::hash_value(static_cast<int64_t>(value.value()));
    if (value.real())
      return llvm::hash_value(std::bit_cast<uint64_t>(*value.real()));
    if (const auto known = hashes.find(value); known != hashes.end())
      return known->second;
    size_t key = llvm::hash_combine(value.kind(), value.op(), value.type().kind, value.type().bits);
    if (value.is(ExprKind::Symbol)) {
      key = llvm::hash_combine(key, value.symbol().kind, met.unknowns.size(),
                               static_cast<int64_t>(value.range().lo),
                               static_cast<int64_t>(value.range().hi));
      met.unknowns.push_back(value);
    }
    if (!value.is(ExprKind::Symbol) || value.is(SymbolKind::Device))
      for (const Expr operand : value.operands())
        key = llvm::hash_combine(key, of(operand));
    if (value.is(ExprKind::Function))
      key = llvm::hash_combine(key, value.index());
    if (value.is(ExprKind::Address))
      key = llvm::hash_combine(key, ofObject(value.index()));
    return hashes[value] = key;
  }

  size_t ofObject(ObjectId id) {
    const auto [entry, isNew] = objects.try_emplace(id, objects.size());
    size_t key = entry->second;
    if (!isNew)
      return key;
    const Object &object = memory[id];
    met.objects.emplace_back(id, &memory.contents(store, id));
    key = llvm::hash_combine(key, object.bytes ? of(*object.bytes) : 0, object.isHostOnly);
    if (object.freedFlag)
      key = llvm::hash_combine(key, ofCells(*object.freedFlag));
    if (const Contents &held = memory.contents(store, id);
        object.isComputed || held.regions.back().filling == Filling::Zero)
      key = llvm::hash_combine(key, held.regions.back().filling);
    return !memory.contents(store, id).cells.empty()
               ? static_cast<size_t>(llvm::hash_combine(key, ofCells(id)))
               : key;
  }

  LaunchKey met;

private:
  size_t ofCells(ObjectId id) {
    size_t key = 0;
    for (const Cell &cell : memory.contents(store, id).cells)
      key = llvm::hash_combine(key, cell.offset, of(cell.value));
    return key;
  }

  Memory &memory;
  const Store &store;
  llvm::DenseMap<Expr, size_t> hashes;
  llvm::DenseMap<ObjectId, size_t> objects;
};

} // namespace

LaunchKey keyOf(const Launch &launch, const std::map<ObjectId, Expr> &statedExtents, Memory &memory,
                const Store &store) {
  std::vector<Expr> roots;
  llvm::append_range(roots, llvm::concat<const Expr>(launch.grid.axes, launch.block.axes));
  roots.push_back(launch.dynamicSharedBytes);
  if (launch.cluster)
    llvm::append_range(roots, launch.cluster->axes);
  for (const Argument &argument : launch.arguments)
    for (const Scalar &member : llvm::make_second_range(argument.contents))
      roots.push_back(member.value);
  for (const auto &[id, bytes] : statedExtents)
    llvm::append_values(roots, memory.addressOf(id), bytes);

  KeyMaker maker(memory, store);
  size_t key = 0;
  for (const Expr root : roots)
    key = llvm::hash_combine(key, maker.of(root));
  for (const auto &[id, contents] : store)
    if (const Object &object = memory[id]; object.global != nullptr &&
                                           object.space != MemorySpace::Host &&
                                           isReadByKernels(object, *contents))
      key = llvm::hash_combine(key, object.global, maker.ofObject(id));
  LaunchKey result = maker.met;
  result.ofValues = key;
  for (const Expr fact : launch.facts)
    key = llvm::hash_combine(key, maker.of(fact));
  result.withFacts =
      llvm::hash_combine(key, launch.optedInSharedBytes ? maker.of(*launch.optedInSharedBytes) : 0);
  return result;
}

} // namespace indexlint::evaluate
