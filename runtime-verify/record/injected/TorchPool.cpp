#include "runtime-verify/record/injected/TorchPool.h"

#include "runtime-verify/record/SymbolBinder.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringRef.h"

#include <array>
#include <future>
#include <thread>
#include <vector>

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
  Object (*entry)(Object, const char *key);
  ptrdiff_t (*length)(Object);
  Object (*item)(Object, ptrdiff_t);
  unsigned long long (*integer)(Object);
  const char *(*text)(Object);
};

std::optional<TorchPool> poolIn(const Python &python, Object snapshot) {
  TorchPool pool;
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

// No Python code may run here, lest a signal's handler or a finaliser does. That rules out
// `torch.cuda.memory_snapshot`, which in some releases also drops references that it does not own.
std::optional<TorchPool> takeSnapshot(const Python &python) {
  const int state = python.lock();
  const bool wasCollecting = python.stopCollector() != 0;
  std::array<Object, 3> error{};
  python.takeError(error.data(), &error[1], &error[2]);
  Object snapshot = nullptr;
  const llvm::scope_exit restore([&] {
    python.release(snapshot);
    python.restoreError(error[0], error[1], error[2]);
    if (wasCollecting)
      python.startCollector();
    python.unlock(state);
  });
  Object module = python.entry(python.modules(), "torch._C");
  // Later releases take a pool to look at, for which None means all.
  for (const char *format : {"(s)", "()"})
    if (module != nullptr && snapshot == nullptr) {
      python.clearError();
      snapshot = python.callMethod(module, "_cuda_memorySnapshot", format, nullptr);
    }
  return snapshot != nullptr ? poolIn(python, snapshot) : std::nullopt;
}

} // namespace

bool TorchPool::isInProcess() {
  return dlopen("libc10_cuda.so", RTLD_LAZY | RTLD_NOLOAD) != nullptr;
}

std::optional<TorchPool> TorchPool::ask() {
  constexpr std::chrono::seconds kLongestWait{1};
  constexpr int kMostTimeOuts = 3;
  static std::atomic<int> timeOuts = 0;
  Python python{};
  if (!python.bind() || python.isInitialised() == 0)
    return std::nullopt;
  if (python.holdsLock() != 0)
    return takeSnapshot(python);
  if (timeOuts >= kMostTimeOuts)
    return std::nullopt;
  // Whoever holds the interpreter's lock may be waiting for this thread, so another one asks.
  std::packaged_task task([python] { return takeSnapshot(python); });
  std::future answer = task.get_future();
  std::thread(std::move(task)).detach();
  if (answer.wait_for(kLongestWait) == std::future_status::ready)
    return answer.get();
  ++timeOuts;
  return std::nullopt;
}

} // namespace indexlint::record
