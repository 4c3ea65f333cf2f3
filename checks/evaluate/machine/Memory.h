#pragma once

#include "checks/evaluate/machine/Values.h"
#include "checks/model/program/Program.h"
#include "checks/model/symbolic/ExprWalk.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Allocator.h"

#include <deque>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

namespace indexlint::evaluate {

using ObjectId = uint32_t;

/// A known scalar within an object.
struct Cell {
  int64_t offset = 0;
  ScalarType type;
  Expr value;

  int64_t end() const { return offset + type.bytes(); }
};

/// What lies under the cells. Reading one version twice gives the same unknown.
struct Region {
  int64_t begin = 0;
  int64_t end = INT64_MAX;
  Filling filling = Filling::Uninitialised;
  uint16_t loopDepth = 0;
  uint32_t version = 0;

  bool operator==(const Region &) const = default;
};

/// Immutable, so that states share what they have not changed.
struct Contents {
  /// Later ones cover earlier ones.
  llvm::ArrayRef<Region> regions;
  /// By offset.
  llvm::ArrayRef<Cell> cells;

  const Cell *cellAt(int64_t offset) const;
  const Region &regionAt(int64_t offset) const;
  bool holdsPointer() const;
};

/// A variable, an allocation, or whatever an unknown pointer points to.
struct Object {
  llvm::StringRef name;
  MemorySpace space = MemorySpace::Host;
  std::optional<Expr> bytes;
  SourceRange origin;
  /// From the first pointer to it that is read: a size, kUntyped or kHandle. 0 until then.
  int64_t elementBytes = 0;
  /// For an allocation, the conditions under which it was made.
  std::vector<Expr> path;
  const Variable *variable = nullptr;
  const Global *global = nullptr;
  Expr address;
  /// Its contents where a store has not touched it.
  const Contents *initial = nullptr;
  /// For the target of an unknown pointer.
  std::optional<Expr> isNull;
  bool isIndirect = false;
  /// Whether it was there before the evaluator first met it.
  bool isPreexisting = false;
  /// For the target of an unknown pointer, whether it may be any object that has escaped.
  bool isWild = false;
  /// Whether its address has gone where the model does not follow.
  bool hasEscaped = false;
  /// Whether a kernel has stored in it what does not come from data.
  bool isComputed = false;
  /// Whether it has been indexed by an absent type, so that offsets in it are guesses.
  bool hasGuessedOffsets = false;
  /// Whether it is a vector's storage that has been added to.
  bool hasGrown = false;
  /// For an allocation that a tensor describes, the number of that tensor.
  std::optional<uint32_t> tensor;
  /// Stands for its address as a number, once that has been asked for.
  std::optional<Expr> number;
  /// Pageable memory, which kernels cannot reach.
  bool isHostOnly = false;
  /// Memory that the host cannot reach.
  bool isOnDeviceAlone = false;
  /// For an allocation, an object whose first byte says whether it has been freed.
  std::optional<ObjectId> freedFlag;
  SourceRange freedAt;
  /// For a library's object, what it keeps pointers to out of sight.
  llvm::SmallVector<ObjectId, 0> kept;
};

/// Whether a kernel's loads give the values that are known to be in it. All other device memory is
/// opaque: only constants, and structs of pointers and sizes, are followed.
bool isReadByKernels(const Object &object, const Contents &contents);

/// The objects' contents on one path, by object.
using Store = llvm::SmallVector<std::pair<ObjectId, const Contents *>, 0>;

using Objects = llvm::SmallSetVector<ObjectId, 8>;

bool isSameFormula(Expr a, Expr b, unsigned depth = 8);

/// All that the values may point to.
Objects pointeesOf(llvm::ArrayRef<Expr> values);

/// An object whose contents differ between two stores.
struct Change {
  ObjectId object;
  const Contents &before;
  const Contents &after;
};

/// Owns the objects, and reads and writes them in stores.
class Memory {
public:
  explicit Memory(Values &values) : values(values), pool(values.pool) {}

  ObjectId add(Object object, Filling filling);
  Object &operator[](ObjectId id) { return objects[id]; }
  ObjectId objectCount() const { return static_cast<ObjectId>(objects.size()); }
  /// Roughly the bytes that it and the values have taken.
  uint64_t footprint() const {
    return arena.getBytesAllocated() + (objects.size() * sizeof(Object)) +
           (pool.size() * sizeof(ExprNode) * 2);
  }
  Expr addressOf(ObjectId id) const { return objects[id].address; }
  /// A pointer, perhaps null, into an object of unknown size.
  Expr unknownPointer(Filling filling, llvm::StringRef name = {}, bool isIndirect = true);

  const Contents &contents(const Store &store, ObjectId id) const;
  /// Among the objects that `after` holds.
  std::vector<Change> changes(const Store &before, const Store &after) const;
  static void put(Store &store, ObjectId id, const Contents &contents);
  static void erase(Store &store, ObjectId id);

  /// Whether anything has been stored in it or read from it that a write would outdate.
  bool isKnown(const Store &store, ObjectId id) const;
  Background backgroundOf(const Store &store, ObjectId id) const;
  void noteRoute(Expr value, llvm::StringRef route);
  void noteRead(const Contents &held);
  /// The unknowns that have been read from it may have changed. Reading them again still gives the
  /// same, as is all but certain, but puts them in `staleValues`.
  void distrust(const Contents &held);
  void noteStale(Expr value) { staleValues.insert_range(symbolsOf(value)); }
  /// The objects that these lead to through any pointers, themselves included.
  Objects reachableFrom(const Store &store, Objects reached) const;
  void markEscaped(const Store &store, Expr pointer);

  /// A pointer as an integer, and back again. Only adding and aligning keep its object known.
  Expr numberOf(const Store &store, Expr pointer, ScalarType type);
  Expr pointerFrom(Expr number);
  /// A number with the same remainder: for an address in an allocation, its offset.
  Expr lowBitsOf(Expr number, Int modulus);

  /// `name` is for an unknown that has to be made up.
  Expr read(const Store &store, ObjectId id, Expr offset, ScalarType type, llvm::StringRef name);
  Expr read(ObjectId id, const Contents &contents, int64_t offset, ScalarType type,
            llvm::StringRef name = {});
  void write(Store &store, ObjectId id, Cell cell);
  /// Writes ascending cells at once, if the object has none yet.
  bool writeFresh(Store &store, ObjectId id, llvm::ArrayRef<Cell> cells);
  /// Forgets what is in `bytes` bytes (or all the rest) from any value that `offset` may have.
  void fill(Store &store, ObjectId id, Interval offset, std::optional<Int> bytes, Filling filling);
  /// Makes the cells that are wanted opaque, in one go.
  void forget(Store &store, ObjectId id, llvm::function_ref<bool(const Cell &)> isWanted);

  /// `whenTrue` where the condition holds, else `whenFalse`.
  Store merge(Expr condition, const Store &whenTrue, const Store &whenFalse);

  /// For the unknowns and pointers that come from the entry point's arguments, the way there:
  /// `$0@8` lies
  /// 8 bytes into what the first points to.
  llvm::DenseMap<Expr, llvm::StringRef> routes;
  ExprSet staleValues;
  /// The cells and objects that were copied or looked through since that was last charged.
  mutable uint64_t work = 0;
  /// Counts the host's reads of known values at offsets that are not constant.
  size_t tableReads = 0;

private:
  const Contents &make(llvm::ArrayRef<Region> regions, llvm::ArrayRef<Cell> cells);
  Region newRegion(int64_t begin, int64_t end, Filling filling);
  Expr background(ObjectId id, const Region &region, int64_t offset, ScalarType type,
                  llvm::StringRef name);
  Expr unknownValue(Filling filling, ScalarType type, llvm::StringRef name,
                    llvm::ArrayRef<Expr> operands, std::optional<uint32_t> formerly = std::nullopt);
  /// The same, linked to the unknown that was last at that place.
  Expr unknownAt(ObjectId id, Expr offset, Filling filling, ScalarType type, llvm::StringRef name,
                 llvm::ArrayRef<Expr> operands);
  Expr readAnywhere(ObjectId id, const Contents &held, Expr offset, ScalarType type,
                    llvm::StringRef name);
  std::optional<std::pair<ObjectId, Expr>> splitAddress(Expr number, unsigned depth = 0);
  Expr reinterpret(const Cell &cell, ScalarType type);
  const Contents &merge(ObjectId id, Expr condition, const Contents &a, const Contents &b);
  llvm::SmallVector<Region> mergeRegions(const Contents &a, const Contents &b);

  Values &values;
  ExprPool &pool;
  llvm::BumpPtrAllocator arena;
  std::deque<Object> objects;
  std::map<std::tuple<ObjectId, uint32_t, int64_t, ScalarType::Kind, uint8_t>, Expr> unknowns;
  /// What the host has read at offsets that are not constant, each with its offset.
  llvm::DenseMap<const Contents *, std::vector<std::pair<Expr, Expr>>> lookups;
  /// By object, the unknown integers that the host has had in it, each with its offset.
  llvm::DenseMap<ObjectId, std::vector<std::pair<Expr, Expr>>> formerSizes;
  llvm::DenseMap<Expr, ObjectId> numberedObjects;
  /// By version, whether a region has been read.
  llvm::BitVector wasRead;
  /// By version, the size of the pool when it was last distrusted.
  llvm::DenseMap<uint32_t, uint32_t> distrusted;
};

} // namespace indexlint::evaluate
