#include "runtime-verify/record/injected/Pool.h"

#include "runtime-verify/record/SymbolBinder.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringRef.h"

#include <array>
#include <future>
#include <thread>
#include <vector>

#include <link.h>

namespace indexlint::record {
namespace {

using Object = void *;

/// The few functions of CPython's C API that are needed. Those that take an object borrow it.
struct Python {
  bool bind() {
    SymbolBinder bind{RTLD_DEFAULT};
    bind(isInitialised, "Py_IsInitialized");
    bind(holdsLock, "PyGILState_Check");
    bind(lock, "PyGILState_Ensure");
    bind(unlock, "PyGILState_Release");
    bind(stopCollector, "PyGC_Disable");
    bind(startCollector, "PyGC_Enable");
    bind(takeError, "PyErr_Fetch");
    bind(restoreError, "PyErr_Restore");
    bind(clearError, "PyErr_Clear");
    bind(modules, "PyImport_GetModuleDict");
    bind(callMethod, "PyObject_CallMethod");
    bind(release, "Py_DecRef");
    bind(attribute, "PyObject_GetAttrString");
    bind(typeOf, "PyObject_Type");
    bind(entry, "PyDict_GetItemString");
    bind(length, "PyList_Size");
    bind(item, "PyList_GetItem");
    bind(integer, "PyLong_AsUnsignedLongLongMask");
    bind(text, "PyUnicode_AsUTF8");
    return bind.missing == nullptr;
  }

  std::vector<Object> itemsAt(Object dictionary, const char *key) const {
    std::vector<Object> items;
    if (Object list = entry(dictionary, key))
      for (ptrdiff_t at = 0; at < length(list); ++at)
        items.push_back(item(list, at));
    return items;
  }
  uint64_t numberAt(Object dictionary, const char *key) const {
    Object number = entry(dictionary, key);
    return number != nullptr ? integer(number) : 0;
  }
  llvm::StringRef textAt(Object dictionary, const char *key) const {
    Object string = entry(dictionary, key);
    return string != nullptr ? text(string) : nullptr;
  }

  using Owned = std::unique_ptr<void, void (*)(Object)>;

  Owned own(Object object) const { return {object, release}; }
  Owned member(Object of, const char *name) const {
    return own(of != nullptr ? attribute(of, name) : nullptr);
  }
  uint64_t numberOf(const Owned &object, const char *name) const {
    const Owned number = member(object.get(), name);
    return number ? integer(number.get()) : 0;
  }

  int (*isInitialised)();
  int (*holdsLock)();
  int (*lock)();
  void (*unlock)(int state);
  int (*stopCollector)();
  int (*startCollector)();
  void (*takeError)(Object *, Object *, Object *);
  void (*restoreError)(Object, Object, Object);
  void (*clearError)();
  Object (*modules)();
  Object (*callMethod)(Object, const char *name, const char *format, ...);
  void (*release)(Object);
  Object (*attribute)(Object, const char *name);
  Object (*typeOf)(Object);
  Object (*entry)(Object, const char *key);
  ptrdiff_t (*length)(Object);
  Object (*item)(Object, ptrdiff_t);
  unsigned long long (*integer)(Object);
  const char *(*text)(Object);
};

std::optional<Pool> poolIn(const Python &python, Object snapshot) {
  Pool pool;
  for (Object segment : python.itemsAt(snapshot, "segments")) {
    uint64_t address = python.numberAt(segment, "address");
    pool.segments[address] = python.numberAt(segment, "total_size");
    for (Object block : python.itemsAt(segment, "blocks")) {
      if (python.entry(block, "requested_size") == nullptr)
        return std::nullopt;
      if (python.textAt(block, "state").starts_with("active"))
        pool.tensors[address] = python.numberAt(block, "requested_size");
      address += python.numberAt(block, "size");
    }
  }
  return pool;
}

// `torch.cuda.memory_snapshot` is Python code, and in some releases drops references that it does
// not own.
std::optional<Pool> askPyTorch(const Python &python) {
  Object module = python.entry(python.modules(), "torch._C");
  // Later releases take a pool to look at, for which None means all.
  for (const char *format : {"(s)", "()"}) {
    python.clearError();
    if (const Python::Owned snapshot = python.own(
            module != nullptr ? python.callMethod(module, "_cuda_memorySnapshot", format, nullptr)
                              : nullptr))
      return poolIn(python, snapshot.get());
  }
  return std::nullopt;
}

// Its pool keeps only rounded sizes, and lists none. The arrays know theirs.
std::optional<Pool> askCuPy(const Python &python) {
  const auto global = [&](const char *module, const char *name) {
    return python.member(python.entry(python.modules(), module), name);
  };
  const Python::Owned arrayType = global("cupy", "ndarray");
  const Python::Owned chunkType = global("cupy.cuda.memory", "PooledMemory");
  Object collector = python.entry(python.modules(), "gc");
  const Python::Owned objects = python.own(arrayType && chunkType && collector != nullptr
                                               ? python.callMethod(collector, "get_objects", "()")
                                               : nullptr);
  if (!objects)
    return std::nullopt;
  Pool pool;
  for (ptrdiff_t at = 0; at < python.length(objects.get()); ++at) {
    Object array = python.item(objects.get(), at);
    if (python.own(python.typeOf(array)) != arrayType)
      continue;
    const Python::Owned pointer = python.member(array, "data");
    const Python::Owned chunk = python.member(pointer.get(), "mem");
    const Python::Owned length = python.member(array, "nbytes");
    if (!chunk || !length || python.own(python.typeOf(chunk.get())) != chunkType)
      continue;
    const uint64_t start = python.numberOf(chunk, "ptr");
    const uint64_t room = python.numberOf(chunk, "size");
    const uint64_t bytes = python.integer(length.get());
    // The longest array that fills a chunk from its start is the one that it was taken for.
    if (python.numberOf(pointer, "ptr") == start && room - bytes < Pool::granuleOf(Framework::CuPy))
      pool.tensors[start] = std::max(pool.tensors[start], bytes);
    pool.segments[start] = room;
  }
  pool.tensors.insert(pool.segments.begin(), pool.segments.end());
  return pool;
}

// No Python code may run here, lest a signal's handler or a finaliser does.
std::optional<Pool> takeSnapshot(const Python &python, Framework owner) {
  const int state = python.lock();
  const bool wasCollecting = python.stopCollector() != 0;
  std::array<Object, 3> error{};
  python.takeError(error.data(), &error[1], &error[2]);
  const llvm::scope_exit restore([&] {
    python.restoreError(error[0], error[1], error[2]);
    if (wasCollecting)
      python.startCollector();
    python.unlock(state);
  });
  return owner == Framework::CuPy ? askCuPy(python) : askPyTorch(python);
}

} // namespace

Frameworks frameworksInProcess() {
  Frameworks found;
  if (dlopen("libc10_cuda.so", RTLD_LAZY | RTLD_NOLOAD) != nullptr)
    found.push_back(Framework::PyTorch);
  const auto isOfCuPy = [](dl_phdr_info *library, size_t /*size*/, void * /*own*/) {
    return static_cast<int>(llvm::StringRef(library->dlpi_name).contains("/cupy/cuda/memory."));
  };
  if (dl_iterate_phdr(isOfCuPy, nullptr) != 0)
    found.push_back(Framework::CuPy);
  return found;
}

std::optional<Pool> Pool::ask(Framework owner) {
  constexpr std::chrono::seconds kLongestWait{1};
  constexpr int kMostTimeOuts = 3;
  static std::atomic<int> timeOuts = 0;
  Python python{};
  if (!python.bind() || python.isInitialised() == 0)
    return std::nullopt;
  if (python.holdsLock() != 0)
    return takeSnapshot(python, owner);
  if (timeOuts >= kMostTimeOuts)
    return std::nullopt;
  // Whoever holds the interpreter's lock may be waiting for this thread, so another one asks.
  std::packaged_task task([python, owner] { return takeSnapshot(python, owner); });
  std::future answer = task.get_future();
  std::thread(std::move(task)).detach();
  if (answer.wait_for(kLongestWait) == std::future_status::ready)
    return answer.get();
  ++timeOuts;
  return std::nullopt;
}

} // namespace indexlint::record
