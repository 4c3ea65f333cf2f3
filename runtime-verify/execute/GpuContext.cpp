#include "runtime-verify/execute/GpuContext.h"

#include <climits>
#include <thread>

namespace indexlint::runtime {
namespace {

/// A run of the driver's compiler. After a failure it does nothing more.
class Link {
public:
  Link(const Driver &driver, bool isInParts) : driver(driver) {
    result = driver.linkCreate(options.size() - (isInParts ? 0 : 2), options.data(), values.data(),
                               &state);
  }
  Link(const Link &) = delete;
  ~Link() {
    if (state != nullptr)
      driver.linkDestroy(state);
  }

  void add(const std::string &ptx) {
    if (result == 0)
      result = driver.linkAddData(state, Driver::PtxInput, ptx.c_str(), ptx.size() + 1, "kernel", 0,
                                  nullptr, nullptr);
  }

  llvm::Expected<std::shared_ptr<void>> load() {
    void *image = nullptr;
    size_t bytes = 0;
    Driver::Handle module = nullptr;
    if (result == 0)
      result = driver.linkComplete(state, &image, &bytes);
    if (result == 0)
      result = driver.moduleLoadData(&module, image);
    if (result != 0)
      return driver.check(result,
                          "compile PTX (" + llvm::StringRef(log.data()).split('\n').first + ")");
    return std::shared_ptr<void>(module, driver.moduleUnload);
  }

private:
  /// The largest block has so many for each thread. A part with no kernel must be told.
  static constexpr uintptr_t kRegisters = 64;
  /// The monitor runs no faster at a higher one, and takes longer to compile.
  static constexpr uintptr_t kLevel = 1;

  const Driver &driver;
  std::array<char, 512> log{};
  std::array<int, 4> options{Driver::ErrorLog, Driver::ErrorLogBytes, Driver::MaxRegisters,
                             Driver::OptimisationLevel};
  std::array<void *, 4> values{log.data(), reinterpret_cast<void *>(log.size() - 1),
                               reinterpret_cast<void *>(kRegisters),
                               reinterpret_cast<void *>(kLevel)};
  Driver::Handle state = nullptr;
  int result = 0;
};

} // namespace

llvm::Error GpuContext::enter() {
  std::call_once(creation, [&] { creationResult = driver.primaryCtxRetain(&context, device); });
  return creationResult != 0 ? driver.check(creationResult, "open a GPU")
                             : driver.check(driver.ctxSetCurrent(context), "use the GPU");
}

// Loading PTX directly would hold a lock while it is compiled.
llvm::Expected<LoadedKernel> GpuContext::load(llvm::Expected<Ptx> ptx) {
  if (llvm::Error error = ptx ? enter() : ptx.takeError())
    return error;
  const bool isInParts = ptx->parts.size() > 1;
  // A link compiles its parts in turn, but finds them in the driver's cache once others have.
  if (isInParts && llvm::StringRef(std::getenv("CUDA_CACHE_DISABLE")) != "1") {
    std::vector<std::jthread> threads;
    for (const std::string &part : ptx->parts)
      threads.emplace_back([&] {
        if (!llvm::errorToBool(enter()))
          Link(driver, isInParts).add(part);
      });
  }
  Link link(driver, isInParts);
  for (const std::string &part : ptx->parts)
    link.add(part);
  LoadedKernel kernel;
  if (llvm::Error error = link.load().moveInto(kernel.module))
    return error;
  if (const int result =
          driver.moduleGetFunction(&kernel.function, kernel.module.get(), ptx->kernelName.c_str()))
    return driver.check(result, "find the kernel");
  return kernel;
}

int GpuContext::launch(const LoadedKernel &kernel, const Triple &grid, const Triple &block,
                       int64_t sharedBytes, void **arguments) const {
  const auto narrow = [](int64_t value) {
    return static_cast<unsigned>(std::min<uint64_t>(value, UINT_MAX));
  };
  return driver.launchKernel(kernel.function, narrow(grid[0]), narrow(grid[1]), narrow(grid[2]),
                             narrow(block[0]), narrow(block[1]), narrow(block[2]),
                             narrow(sharedBytes), nullptr, arguments, nullptr);
}

llvm::Error GpuContext::run(const LoadedKernel &kernel, const Triple &grid, const Triple &block,
                            uint32_t sharedBytes, void **arguments) {
  if (const int result = launch(kernel, grid, block, sharedBytes, arguments))
    return driver.check(result, "launch the instrumented kernel");
  return finish();
}

llvm::Error GpuContext::finish() {
  const int result = driver.ctxSynchronize();
  isBroken |= result != 0;
  return driver.check(result, "finish the run");
}

} // namespace indexlint::runtime
