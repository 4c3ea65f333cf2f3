#include "runtime-verify/execute/GpuContext.h"

#include "llvm/ADT/ScopeExit.h"

#include <climits>

namespace indexlint::runtime {

llvm::Error GpuContext::enter() {
  std::call_once(creation, [&] { creationResult = driver.primaryCtxRetain(&context, device); });
  return creationResult != 0 ? driver.check(creationResult, "open a GPU")
                             : driver.check(driver.ctxSetCurrent(context), "use the GPU");
}

// Loading PTX directly would hold a lock while it is compiled.
llvm::Expected<LoadedKernel> GpuContext::load(llvm::Expected<Ptx> ptx) {
  if (llvm::Error error = ptx ? enter() : ptx.takeError())
    return error;
  std::array<char, 512> log{};
  // The largest block has so many for each thread. A part with no kernel must be told.
  constexpr uintptr_t kRegisters = 64;
  // The monitor runs no faster at a higher one, and takes longer to compile.
  constexpr uintptr_t kLevel = 1;
  std::array<int, 4> options{Driver::ErrorLog, Driver::ErrorLogBytes, Driver::MaxRegisters,
                             Driver::OptimisationLevel};
  std::array<void *, 4> values{log.data(), reinterpret_cast<void *>(log.size() - 1),
                               reinterpret_cast<void *>(kRegisters),
                               reinterpret_cast<void *>(kLevel)};
  Driver::Handle link = nullptr;
  if (const int result = driver.linkCreate(options.size() - (ptx->parts.size() == 1 ? 2 : 0),
                                           options.data(), values.data(), &link))
    return driver.check(result, "start its compiler");
  const llvm::scope_exit destroyLink([&] { driver.linkDestroy(link); });
  void *image = nullptr;
  size_t bytes = 0;
  Driver::Handle module = nullptr;
  int result = 0;
  const auto fails = [&](int latest) { return (result = latest) != 0; };
  const auto isRefused = [&](const std::string &part) {
    return fails(driver.linkAddData(link, Driver::PtxInput, part.c_str(), part.size() + 1, "kernel",
                                    0, nullptr, nullptr));
  };
  if (llvm::any_of(ptx->parts, isRefused) || fails(driver.linkComplete(link, &image, &bytes)) ||
      fails(driver.moduleLoadData(&module, image)))
    return driver.check(result,
                        "compile PTX (" + llvm::StringRef(log.data()).split('\n').first + ")");
  LoadedKernel kernel{{module, driver.moduleUnload}};
  if (fails(driver.moduleGetFunction(&kernel.function, module, ptx->kernelName.c_str())))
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
