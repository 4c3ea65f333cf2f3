// The commonest parts of the driver API.
#pragma once

#include "__indexlint_attributes.h"

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 13000
#define CUDAAPI

typedef uint32_t cuuint32_t;
typedef uint64_t cuuint64_t;
typedef int CUdevice;
typedef unsigned long long CUdeviceptr, CUmemGenericAllocationHandle, CUtexObject, CUsurfObject;
typedef struct CUstream_st *CUstream;
typedef struct CUevent_st *CUevent;
__INDEXLINT_HANDLE(CUcontext);
__INDEXLINT_HANDLE(CUmodule);
typedef struct __indexlint_cudaFunction_t *CUfunction;
__INDEXLINT_HANDLE(CUarray);
typedef struct __align__(64) CUtensorMap_st {
  cuuint64_t opaque[16];
} CUtensorMap;

__INDEXLINT_ENUM(CUresult, CUDA_SUCCESS, CUDA_ERROR_INVALID_VALUE, CUDA_ERROR_OUT_OF_MEMORY,
                 CUDA_ERROR_NOT_INITIALIZED, CUDA_ERROR_DEINITIALIZED, CUDA_ERROR_NO_DEVICE = 100,
                 CUDA_ERROR_NOT_READY = 600, CUDA_ERROR_NOT_SUPPORTED = 801,
                 CUDA_ERROR_UNKNOWN = 999);
__INDEXLINT_ENUM(CUdevice_attribute, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 1,
                 CU_DEVICE_ATTRIBUTE_WARP_SIZE, CU_DEVICE_ATTRIBUTE_CLOCK_RATE,
                 CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, CU_DEVICE_ATTRIBUTE_INTEGRATED,
                 CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
                 CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
                 CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED,
                 CU_DEVICE_ATTRIBUTE_VIRTUAL_ADDRESS_MANAGEMENT_SUPPORTED,
                 CU_DEVICE_ATTRIBUTE_GENERIC_COMPRESSION_SUPPORTED);
enum {
  CU_MEM_LOCATION_TYPE_DEVICE = 1,
  CU_MEM_ALLOCATION_TYPE_PINNED = 1,
  CU_MEM_ACCESS_FLAGS_PROT_READWRITE = 3
};
enum { CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED = 14 };
enum { CU_MEM_ALLOC_GRANULARITY_MINIMUM, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED };
__INDEXLINT_ENUM(CUmemAllocationHandleType, CU_MEM_HANDLE_TYPE_NONE,
                 CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, CU_MEM_HANDLE_TYPE_WIN32);
__INDEXLINT_STRUCT(CUmemLocation, int type, id;);
__INDEXLINT_STRUCT(CUmemAllocationProp, int type, requestedHandleTypes; CUmemLocation location;
                   void *win32HandleMetaData;);
__INDEXLINT_STRUCT(CUmemAccessDesc, CUmemLocation location; int flags;);

__INDEXLINT_CALLS(CUresult, cuInit, cuDriverGetVersion, cuGetErrorName, cuGetErrorString,
                  cuDeviceGet, cuDeviceGetAttribute, cuDeviceGetCount, cuDeviceGetName,
                  cuDevicePrimaryCtxRelease, cuDevicePrimaryCtxRetain, cuDeviceTotalMem,
                  cuCtxCreate, cuCtxDestroy, cuCtxGetCurrent, cuCtxGetDevice, cuCtxPopCurrent,
                  cuCtxPushCurrent, cuCtxSetCurrent, cuCtxSynchronize, cuModuleGetFunction,
                  cuModuleGetGlobal, cuModuleLoad, cuModuleLoadData, cuModuleLoadDataEx,
                  cuModuleUnload, cuLaunchKernel, cuFuncSetAttribute, cuMemAllocManaged, cuStreamCreate, cuStreamDestroy,
                  cuStreamSynchronize, cuMemAlloc, cuMemFree, cuMemGetInfo, cuMemcpyDtoD,
                  cuMemcpyDtoH, cuMemcpyHtoD, cuMemsetD8, cuMemsetD32, cuMemAddressFree,
                  cuMemAddressReserve, cuMemCreate, cuMemExportToShareableHandle,
                  cuMemImportFromShareableHandle, cuMemGetAllocationGranularity, cuMemMap,
                  cuMemRelease, cuMemSetAccess, cuMemUnmap);
