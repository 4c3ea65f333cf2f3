#include "runtime-verify/execute/Driver.h"

#include "runtime-verify/record/SymbolBinder.h"

#include "llvm/Support/FormatVariadic.h"

namespace indexlint::runtime {

llvm::Expected<Driver> Driver::load() {
  void *library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL);
  if (library == nullptr)
    return llvm::createStringError(llvm::Twine("there is no NVIDIA driver (") + dlerror() + ")");
  record::SymbolBinder bind{library};
  Driver driver{};
  bind(driver.init, "cuInit");
  bind(driver.getErrorName, "cuGetErrorName");
  bind(driver.getErrorString, "cuGetErrorString");
  bind(driver.deviceGet, "cuDeviceGet");
  bind(driver.deviceGetName, "cuDeviceGetName");
  bind(driver.deviceGetAttribute, "cuDeviceGetAttribute");
  bind(driver.primaryCtxRetain, "cuDevicePrimaryCtxRetain");
  bind(driver.ctxSetCurrent, "cuCtxSetCurrent");
  bind(driver.ctxSynchronize, "cuCtxSynchronize");
  bind(driver.linkCreate, "cuLinkCreate_v2");
  bind(driver.linkAddData, "cuLinkAddData_v2");
  bind(driver.linkComplete, "cuLinkComplete");
  bind(driver.linkDestroy, "cuLinkDestroy");
  bind(driver.moduleLoadData, "cuModuleLoadData");
  bind(driver.moduleGetGlobal, "cuModuleGetGlobal_v2");
  bind(driver.moduleUnload, "cuModuleUnload");
  bind(driver.moduleGetFunction, "cuModuleGetFunction");
  bind(driver.funcGetAttribute, "cuFuncGetAttribute");
  bind(driver.funcSetAttribute, "cuFuncSetAttribute");
  bind(driver.maxActiveBlocks, "cuOccupancyMaxActiveBlocksPerMultiprocessor");
  bind(driver.launchKernel, "cuLaunchKernel");
  bind(driver.memGetInfo, "cuMemGetInfo_v2");
  bind(driver.memAlloc, "cuMemAlloc_v2");
  bind(driver.memFree, "cuMemFree_v2");
  bind(driver.memsetD8, "cuMemsetD8_v2");
  bind(driver.memcpyHtoD, "cuMemcpyHtoD_v2");
  bind(driver.memcpyDtoH, "cuMemcpyDtoH_v2");
  bind(driver.memcpyDtoD, "cuMemcpyDtoD_v2");
  if (bind.missing != nullptr)
    return llvm::createStringError(llvm::Twine("the NVIDIA driver has no ") + bind.missing);
  return driver;
}

std::string Driver::describe(int result) const {
  const char *name = nullptr;
  const char *text = nullptr;
  if (getErrorName(result, &name) != 0 || getErrorString(result, &text) != 0)
    return llvm::formatv("error {0}", result);
  return llvm::formatv("{0} ({1})", name, text);
}

llvm::Error Driver::check(int result, const llvm::Twine &action) const {
  if (result == 0)
    return llvm::Error::success();
  return llvm::createStringError("the driver cannot " + action + ": " + describe(result));
}

} // namespace indexlint::runtime
