// Stands in for both the driver and CUPTI. Device memory is the host's, and no kernel runs.

#include "runtime-verify/record/injected/Cuda.h"

#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include <dlfcn.h>

namespace {

using indexlint::record::ApiCall;
using indexlint::record::Callback;
using indexlint::record::Domain;
using indexlint::record::DriverApi;
using indexlint::record::Handle;
using indexlint::record::LaunchParameters;
using indexlint::record::Shape;

using Subscriber = void (*)(void *, uint32_t, uint32_t, const void *);

constexpr int kInvalidValue = 1;
constexpr uint32_t kMostThreads = 1024;

struct Kernel {
  std::vector<size_t> parameterBytes;
};

Subscriber subscriber = nullptr;
std::mutex turn;

std::map<uint64_t, size_t> &allocations() {
  static std::map<uint64_t, size_t> sizes;
  return sizes;
}

/// The start and the size of the range that was reserved for mappings, if any.
std::pair<uint64_t, size_t> reserved;

/// A name keeps its handle, which a kernel with other parameters takes over after an unloading.
Kernel &load(const char *name, std::vector<size_t> parameterBytes) {
  static std::map<std::string, Kernel> kernels;
  std::unique_lock lock(turn);
  Kernel &kernel = kernels.try_emplace(name, parameterBytes).first->second;
  if (kernel.parameterBytes != parameterBytes) {
    kernel.parameterBytes = std::move(parameterBytes);
    lock.unlock();
    if (subscriber != nullptr)
      subscriber(nullptr, static_cast<uint32_t>(Domain::Resource),
                 static_cast<uint32_t>(Callback::ModuleUnloading), nullptr);
  }
  return kernel;
}

void tell(Callback id, const ApiCall &call) {
  if (subscriber != nullptr)
    subscriber(nullptr, static_cast<uint32_t>(Domain::DriverApi), static_cast<uint32_t>(id), &call);
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are the driver's.
extern "C" {

void mockStart() {
  if (const char *library = std::getenv("CUDA_INJECTION64_PATH"))
    reinterpret_cast<int (*)()>(dlsym(dlopen(library, RTLD_NOW), "InitializeInjection"))();
}

void mockAllocate(uint64_t address, size_t bytes) {
  const std::scoped_lock lock(turn);
  allocations()[address] = bytes;
}

void mockReserve(uint64_t address, size_t bytes) { reserved = {address, bytes}; }

/// Any stream but the null one is being captured.
int mockLaunch(const char *name, uint32_t blocks, uint32_t threads, Handle stream, size_t count,
               const size_t *bytes, void **arguments) {
  Kernel &kernel = load(name, {bytes, bytes + count});
  const LaunchParameters parameters{&kernel, Shape{{blocks, 1, 1}, {threads, 1, 1}, 0}, stream,
                                    arguments, nullptr};
  const char *refusal = std::getenv("MOCK_REFUSAL");
  int result = threads > kMostThreads ? kInvalidValue : 0;
  if (refusal != nullptr)
    result = std::stoi(refusal);
  for (const uint32_t isReturning : {0U, 1U})
    tell(Callback::Launch, {isReturning, "cuLaunchKernel", &parameters, &result, name});
  return result;
}

void mockLaunchGraph() { tell(Callback::GraphLaunch, {}); }

int cuptiSubscribe(Handle * /*handle*/, Subscriber callback, void * /*own*/) {
  constexpr int kTaken = 39;
  if (std::getenv("MOCK_PROFILER") != nullptr)
    return kTaken;
  subscriber = callback;
  return 0;
}

int cuFuncGetParamInfo(const Kernel *kernel, size_t index, size_t *offset, size_t *bytes) {
  if (index >= kernel->parameterBytes.size())
    return kInvalidValue;
  *offset = 0;
  *bytes = kernel->parameterBytes[index];
  return 0;
}

int cuPointerGetAttribute(uint64_t *value, int attribute, uint64_t address) {
  const std::scoped_lock lock(turn);
  auto entry = allocations().upper_bound(address);
  if (entry == allocations().begin())
    return kInvalidValue;
  const auto [begin, bytes] = *--entry;
  const bool isOfRange = attribute == DriverApi::RangeStart || attribute == DriverApi::RangeSize;
  const bool isStart = attribute == DriverApi::RangeStart || attribute == DriverApi::MappingStart;
  if (isOfRange && address - reserved.first < reserved.second) {
    *value = isStart ? reserved.first : reserved.second;
    return 0;
  }
  *value = isStart ? begin : bytes;
  return address < begin + bytes ? 0 : kInvalidValue;
}

int cuStreamIsCapturing(Handle stream, int *status) {
  *status = stream != nullptr ? 1 : 0;
  return 0;
}

int cuMemcpyAsync(void *to, const void *from, size_t bytes, Handle /*stream*/) {
  std::memcpy(to, from, bytes);
  return 0;
}

int cuKernelGetFunction() { return kInvalidValue; }
int cuFuncGetAttribute() { return kInvalidValue; }
int cuFuncGetModule() { return kInvalidValue; }
int cuModuleGetGlobal_v2() { return kInvalidValue; }
int cuptiEnableCallback() { return 0; }
int cuThreadExchangeStreamCaptureMode() { return 0; }
int cuStreamCreate() { return 0; }
int cuStreamSynchronize() { return 0; }
int cuStreamDestroy_v2() { return 0; }
int cuEventCreate() { return 0; }
int cuEventRecord() { return 0; }
int cuEventQuery() { return 0; }
int cuEventDestroy_v2() { return 0; }
}
// NOLINTEND(readability-identifier-naming)
