#include "runtime-verify/record/injected/Cuda.h"

#include "runtime-verify/record/SymbolBinder.h"

namespace indexlint::record {

const char *DriverApi::bind() {
  SymbolBinder bind{dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL)};
  bind(kernelGetFunction, "cuKernelGetFunction");
  bind(funcGetParamInfo, "cuFuncGetParamInfo");
  bind(funcGetAttribute, "cuFuncGetAttribute");
  bind(funcGetModule, "cuFuncGetModule");
  bind(moduleGetGlobal, "cuModuleGetGlobal_v2");
  bind(pointerGetAttribute, "cuPointerGetAttribute");
  bind(exchangeCaptureMode, "cuThreadExchangeStreamCaptureMode");
  bind(streamIsCapturing, "cuStreamIsCapturing");
  bind(streamCreate, "cuStreamCreate");
  bind(streamSynchronize, "cuStreamSynchronize");
  bind(streamDestroy, "cuStreamDestroy_v2");
  bind(eventCreate, "cuEventCreate");
  bind(eventRecord, "cuEventRecord");
  bind(eventQuery, "cuEventQuery");
  bind(eventDestroy, "cuEventDestroy_v2");
  bind(memcpyAsync, "cuMemcpyAsync");
  return bind.missing;
}

} // namespace indexlint::record
