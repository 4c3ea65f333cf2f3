// Comes before every file. For CUDA it is what cuda_runtime.h is under nvcc.
#pragma once
// It is included by its path, so Clang would take it and its neighbours for the project's own.
#pragma GCC system_header

#include "__indexlint_shield.h"

#ifdef __cplusplus
#include "__indexlint_model_algorithms.h"
#include "__indexlint_model_containers.h"
#endif

#ifdef __CUDA__
#ifdef __INDEXLINT_TOOLKIT_VERSION
#if __INDEXLINT_TOOLKIT_VERSION >= 13000
// Gives cudaDeviceProp back the fields that CUDA 13 dropped. Being static, they keep its layout.
#define maxTexture1DMipmap                                                        \
  maxTexture1DMipmap;                                                             \
  static int clockRate, computeMode, cooperativeMultiDeviceLaunch, deviceOverlap, \
      kernelExecTimeoutEnabled, maxTexture1DLinear, memoryClockRate,              \
      singleToDoublePrecisionPerfRatio
#endif
// Clang's own wrapper, which appears under this name in the toolkit's folder, so that the headers
// it names are the toolkit's even where a project has a cuda.h of its own.
#include <__indexlint_toolkit_wrapper.h>
#undef maxTexture1DMipmap
#else
#include <__indexlint_device.h>
#endif

#include "__indexlint_nvcc.h"
#include "__indexlint_absent.h"
#include "__indexlint_removed.h"

// For the function pointers among made-up template arguments.
template <class __Result, class... __Parameters>
__attribute__((host)) __attribute__((device)) __Result __indexlint_any_function(__Parameters...);
#endif

#include "__indexlint_shield.h"
