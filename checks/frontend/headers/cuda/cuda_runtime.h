// The runtime API, for C and C++.
#pragma once

#include "driver_types.h"

#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define CUDART_VERSION 13000

#ifdef __cplusplus
extern "C" {
#endif

// Kernels may call much of the API too; there is no harm in letting them call the rest.
#define __API __host__ __device__ cudaError_t
#define __STREAM cudaStream_t stream __INDEXLINT_DEFAULT(0)

__API cudaMalloc(void **devPtr, size_t size);
__API cudaMallocManaged(void **devPtr, size_t size,
                        unsigned flags __INDEXLINT_DEFAULT(cudaMemAttachGlobal));
__API cudaMallocAsync(void **devPtr, size_t size, cudaStream_t stream);
__API cudaMallocFromPoolAsync(void **devPtr, size_t size, cudaMemPool_t pool, cudaStream_t stream);
__API cudaMallocHost(void **ptr, size_t size);
__API cudaHostAlloc(void **ptr, size_t size, unsigned flags);
__API cudaMallocPitch(void **devPtr, size_t *pitch, size_t width, size_t height);
__API cudaMalloc3D(cudaPitchedPtr *devPtr, cudaExtent extent);
__API cudaHostGetDevicePointer(void **device, void *host, unsigned flags);
__API cudaGetSymbolAddress(void **devPtr, const void *symbol);
__API cudaGetSymbolSize(size_t *size, const void *symbol);
__API cudaFree(void *devPtr);
__API cudaFreeAsync(void *devPtr, cudaStream_t stream);
__API cudaFreeHost(void *ptr);
__API cudaMemGetInfo(size_t *free, size_t *total);
__API cudaMemPrefetchAsync(const void *devPtr, size_t count, cudaMemLocation location,
                           unsigned flags, __STREAM);
__API cudaMemAdvise(const void *devPtr, size_t count, cudaMemoryAdvise advice,
                    cudaMemLocation location);

__API cudaMemcpy(void *dst, const void *src, size_t count, cudaMemcpyKind kind);
__API cudaMemcpyAsync(void *dst, const void *src, size_t count, cudaMemcpyKind kind, __STREAM);
__API cudaMemcpy2D(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width,
                   size_t height, cudaMemcpyKind kind);
__API cudaMemcpy2DAsync(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width,
                        size_t height, cudaMemcpyKind kind, __STREAM);
__API cudaMemcpy3D(const cudaMemcpy3DParms *parameters);
__API cudaMemcpy3DAsync(const cudaMemcpy3DParms *parameters, __STREAM);
__API cudaMemcpyToSymbol(const void *symbol, const void *src, size_t count,
                         size_t offset __INDEXLINT_DEFAULT(0),
                         cudaMemcpyKind kind __INDEXLINT_DEFAULT(cudaMemcpyHostToDevice));
__API cudaMemcpyFromSymbol(void *dst, const void *symbol, size_t count,
                           size_t offset __INDEXLINT_DEFAULT(0),
                           cudaMemcpyKind kind __INDEXLINT_DEFAULT(cudaMemcpyDeviceToHost));
__API cudaMemset(void *devPtr, int value, size_t count);
__API cudaMemsetAsync(void *devPtr, int value, size_t count, __STREAM);
__API cudaMemset2D(void *devPtr, size_t pitch, int value, size_t width, size_t height);
__API cudaMemset2DAsync(void *devPtr, size_t pitch, int value, size_t width, size_t height,
                        __STREAM);
__API cudaMemset3D(cudaPitchedPtr devPtr, int value, cudaExtent extent);

__API cudaGetDevice(int *device);
__API cudaSetDevice(int device);
__API cudaGetDeviceCount(int *count);
__API cudaGetDeviceProperties(cudaDeviceProp *prop, int device);
__API cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device);
__API cudaDeviceSetLimit(cudaLimit limit, size_t value);
__API cudaDeviceGetLimit(size_t *value, cudaLimit limit);
__API cudaDeviceReset(void);
__API cudaGetLastError(void);
__API cudaPeekAtLastError(void);
__host__ cudaError_t cudaDeviceSynchronize(void);
__host__ __device__ const char *cudaGetErrorString(cudaError_t error);
__host__ __device__ const char *cudaGetErrorName(cudaError_t error);

__API cudaStreamCreate(cudaStream_t *stream);
__API cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags);
__API cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority);
__API cudaStreamDestroy(cudaStream_t stream);
__API cudaStreamSynchronize(cudaStream_t stream);
__API cudaStreamQuery(cudaStream_t stream);
__API cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event,
                          unsigned flags __INDEXLINT_DEFAULT(0));
__API cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *data,
                            unsigned flags);
__API cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data);
__API cudaEventCreate(cudaEvent_t *event);
__API cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags);
__API cudaEventRecord(cudaEvent_t event, __STREAM);
__API cudaEventQuery(cudaEvent_t event);
__API cudaEventSynchronize(cudaEvent_t event);
__API cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end);
__API cudaEventDestroy(cudaEvent_t event);

__API cudaLaunchKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args, size_t sharedMem,
                       cudaStream_t stream);
__API cudaLaunchCooperativeKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                                  size_t sharedMem, cudaStream_t stream);
__API cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *func, void **args);
__API cudaFuncSetAttribute(const void *func, cudaFuncAttribute attribute, int value);
__API cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *func);
__API cudaFuncSetCacheConfig(const void *func, cudaFuncCache config);
__API cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, const void *func, int blockSize,
                                                    size_t dynamicSMemSize);

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind);

#undef __API
#undef __STREAM

#ifdef __cplusplus
}
#endif

__INDEXLINT_CALLS(cudaError_t, cudaChooseDevice, cudaGetFuncBySymbol, cudaGetKernel, cudaKernelSetAttributeForDevice, cudaCtxResetPersistingL2Cache,
                  cudaDeviceCanAccessPeer, cudaDeviceDisablePeerAccess, cudaDeviceEnablePeerAccess,
                  cudaDeviceGetCacheConfig, cudaDeviceGetP2PAttribute, cudaDeviceGetPCIBusId,
                  cudaDeviceGetStreamPriorityRange, cudaDeviceSetCacheConfig,
                  cudaDeviceSetSharedMemConfig, cudaDriverGetVersion, cudaFuncSetSharedMemConfig,
                  cudaGetDeviceFlags, cudaProfilerStart, cudaProfilerStop, cudaRuntimeGetVersion,
                  cudaSetDeviceFlags);
__INDEXLINT_CALLS(cudaError_t, cudaHostRegister, cudaHostUnregister, cudaPointerGetAttributes,
                  cudaMemcpyPeer, cudaMemcpyPeerAsync, cudaDeviceGetDefaultMemPool,
                  cudaMemPoolCreate, cudaMemPoolDestroy, cudaMemPoolExportPointer,
                  cudaMemPoolExportToShareableHandle, cudaMemPoolGetAccess, cudaMemPoolGetAttribute,
                  cudaMemPoolImportFromShareableHandle, cudaMemPoolImportPointer,
                  cudaMemPoolSetAccess, cudaMemPoolSetAttribute, cudaMemPoolTrimTo,
                  cudaIpcCloseMemHandle, cudaIpcGetEventHandle, cudaIpcGetMemHandle,
                  cudaIpcOpenEventHandle, cudaIpcOpenMemHandle);
__INDEXLINT_CALLS(cudaError_t, cudaArrayGetInfo, cudaCreateSurfaceObject, cudaCreateTextureObject,
                  cudaDestroySurfaceObject, cudaDestroyTextureObject, cudaFreeArray,
                  cudaFreeMipmappedArray, cudaGetChannelDesc, cudaGetMipmappedArrayLevel,
                  cudaMalloc3DArray, cudaMallocArray, cudaMallocMipmappedArray,
                  cudaMemcpy2DArrayToArray, cudaMemcpy2DFromArray, cudaMemcpy2DToArray,
                  cudaMemcpy2DToArrayAsync, cudaMemcpyFromArray, cudaMemcpyToArray);
__INDEXLINT_CALLS(cudaError_t, cudaStreamAttachMemAsync, cudaStreamBeginCapture,
                  cudaStreamBeginCaptureToGraph, cudaStreamEndCapture, cudaStreamGetCaptureInfo,
                  cudaStreamGetPriority, cudaStreamIsCapturing, cudaStreamSetAttribute,
                  cudaStreamUpdateCaptureDependencies);
__INDEXLINT_CALLS(cudaError_t, cudaGraphAddChildGraphNode, cudaGraphAddDependencies,
                  cudaGraphAddEmptyNode, cudaGraphAddHostNode, cudaGraphAddKernelNode,
                  cudaGraphAddMemAllocNode, cudaGraphAddMemFreeNode, cudaGraphAddMemcpyNode,
                  cudaGraphAddMemcpyNode1D, cudaGraphAddMemsetNode, cudaGraphAddNode,
                  cudaGraphClone, cudaGraphConditionalHandleCreate, cudaGraphCreate,
                  cudaGraphDestroy, cudaGraphExecDestroy, cudaGraphExecKernelNodeSetParams,
                  cudaGraphExecUpdate, cudaGraphGetNodes, cudaGraphInstantiate,
                  cudaGraphInstantiateWithFlags, cudaGraphKernelNodeGetParams,
                  cudaGraphKernelNodeSetParams, cudaGraphLaunch, cudaGraphNodeGetType,
                  cudaGraphUpload, cudaDeviceGetGraphMemAttribute, cudaDeviceGraphMemTrim);
__INDEXLINT_CALLS(cudaError_t, cudaGraphicsGLRegisterBuffer, cudaGraphicsGLRegisterImage,
                  cudaGraphicsMapResources, cudaGraphicsResourceGetMappedPointer,
                  cudaGraphicsResourceSetMapFlags, cudaGraphicsSubResourceGetMappedArray,
                  cudaGraphicsUnmapResources, cudaGraphicsUnregisterResource);

__INDEXLINT_INLINE cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) {
  cudaExtent extent = {width, height, depth};
  return extent;
}
__INDEXLINT_INLINE cudaPos make_cudaPos(size_t x, size_t y, size_t z) {
  cudaPos position = {x, y, z};
  return position;
}
__INDEXLINT_INLINE cudaPitchedPtr make_cudaPitchedPtr(void *ptr, size_t pitch, size_t xsize,
                                                      size_t ysize) {
  cudaPitchedPtr pitched = {ptr, pitch, xsize, ysize};
  return pitched;
}

#ifdef __cplusplus
// A header for C may include this one inside extern "C".
extern "C++" {
template <class T> __host__ __device__ cudaError_t cudaMalloc(T **devPtr, size_t size);
template <class T> cudaError_t cudaMallocManaged(T **devPtr, size_t size,
                                                 unsigned flags = cudaMemAttachGlobal);
template <class T> cudaError_t cudaMallocAsync(T **devPtr, size_t size, cudaStream_t stream);
template <class T> cudaError_t cudaMallocAsync(T **devPtr, size_t size, cudaMemPool_t pool,
                                               cudaStream_t stream);
template <class T> cudaError_t cudaMallocFromPoolAsync(T **devPtr, size_t size, cudaMemPool_t pool,
                                                       cudaStream_t stream);
template <class T> cudaError_t cudaMallocHost(T **ptr, size_t size, unsigned flags = 0);
template <class T> cudaError_t cudaHostAlloc(T **ptr, size_t size, unsigned flags);
template <class T> cudaError_t cudaMallocPitch(T **devPtr, size_t *pitch, size_t width,
                                               size_t height);
template <class T> cudaError_t cudaHostGetDevicePointer(T **device, void *host, unsigned flags);
template <class T> cudaError_t cudaGetSymbolAddress(void **devPtr, const T &symbol);
template <class T> cudaError_t cudaGetSymbolSize(size_t *size, const T &symbol);
template <class T> cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *src, size_t count,
                                                  size_t offset = 0,
                                                  cudaMemcpyKind kind = cudaMemcpyHostToDevice);
template <class T> cudaError_t cudaMemcpyToSymbolAsync(const T &symbol, const void *src,
                                                       size_t count, size_t offset = 0,
                                                       cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                                       cudaStream_t stream = 0);
template <class T> cudaError_t cudaMemcpyFromSymbol(void *dst, const T &symbol, size_t count,
                                                    size_t offset = 0,
                                                    cudaMemcpyKind kind = cudaMemcpyDeviceToHost);
template <class T> cudaError_t
cudaMemcpyFromSymbolAsync(void *dst, const T &symbol, size_t count, size_t offset = 0,
                          cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = 0);
template <class T> cudaChannelFormatDesc cudaCreateChannelDesc();
cudaChannelFormatDesc cudaCreateChannelDescHalf();
cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags);

template <class Kernel> cudaError_t cudaLaunchKernel(Kernel *func, dim3 gridDim, dim3 blockDim,
                                                     void **args, size_t sharedMem = 0,
                                                     cudaStream_t stream = 0);
template <class Kernel> cudaError_t cudaLaunchCooperativeKernel(Kernel *func, dim3 gridDim,
                                                                dim3 blockDim, void **args,
                                                                size_t sharedMem = 0,
                                                                cudaStream_t stream = 0);
template <class... Parameters, class... Arguments> cudaError_t
cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(Parameters...),
                   Arguments &&...args);
template <class Kernel> cudaError_t cudaFuncSetAttribute(Kernel *func, cudaFuncAttribute attribute,
                                                         int value);
template <class Kernel> cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes,
                                                          Kernel *func);
template <class Kernel> cudaError_t cudaFuncSetCacheConfig(Kernel *func, cudaFuncCache config);
template <class Kernel> cudaError_t
cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, Kernel func, int blockSize,
                                              size_t dynamicSMemSize);
template <class Kernel> cudaError_t
cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *numBlocks, Kernel func, int blockSize,
                                                       size_t dynamicSMemSize, unsigned flags);
template <class Kernel> cudaError_t cudaOccupancyMaxPotentialBlockSize(int *minGridSize,
                                                                       int *blockSize, Kernel func,
                                                                       size_t dynamicSMemSize = 0,
                                                                       int blockSizeLimit = 0);
template <class Kernel> cudaError_t
cudaOccupancyMaxPotentialBlockSizeWithFlags(int *minGridSize, int *blockSize, Kernel func,
                                            size_t dynamicSMemSize = 0, int blockSizeLimit = 0,
                                            unsigned flags = 0);
template <class Kernel, class SharedBytes> cudaError_t
cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *minGridSize, int *blockSize, Kernel func,
                                               SharedBytes sharedBytes, int blockSizeLimit = 0);
}
#endif
