// The types of the runtime API. Enumerators keep CUDA's names; only those given a value here keep
// its numbers.
#pragma once

#include "vector_types.h"

#include <limits.h>

#define __DRIVER_TYPES_H__

typedef enum cudaError {
  cudaSuccess = 0,
  cudaErrorInvalidValue = 1,
  cudaErrorMemoryAllocation = 2,
  cudaErrorInitializationError = 3,
  cudaErrorCudartUnloading = 4,
  cudaErrorInvalidConfiguration = 9,
  cudaErrorInvalidPitchValue,
  cudaErrorInvalidSymbol,
  cudaErrorInvalidHostPointer,
  cudaErrorInvalidDevicePointer,
  cudaErrorInvalidTexture,
  cudaErrorInvalidMemcpyDirection,
  cudaErrorInsufficientDriver = 35,
  cudaErrorDevicesUnavailable,
  cudaErrorMissingConfiguration,
  cudaErrorInvalidDeviceFunction = 98,
  cudaErrorNoDevice = 100,
  cudaErrorInvalidDevice = 101,
  cudaErrorNoKernelImageForDevice = 209,
  cudaErrorInvalidResourceHandle = 400,
  cudaErrorNotReady = 600,
  cudaErrorIllegalAddress = 700,
  cudaErrorLaunchOutOfResources,
  cudaErrorLaunchTimeout,
  cudaErrorPeerAccessAlreadyEnabled = 704,
  cudaErrorPeerAccessNotEnabled,
  cudaErrorSetOnActiveProcess = 708,
  cudaErrorAssert = 710,
  cudaErrorHostMemoryAlreadyRegistered = 712,
  cudaErrorMisalignedAddress = 716,
  cudaErrorLaunchFailure = 719,
  cudaErrorCooperativeLaunchTooLarge,
  cudaErrorNotPermitted = 800,
  cudaErrorNotSupported,
  cudaErrorStreamCaptureUnsupported = 900,
  cudaErrorGraphExecUpdateFailure = 910,
  cudaErrorUnknown = 999
} cudaError,
    cudaError_t;

// The tags of these two are part of the link names of functions that take them.
typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;
typedef struct cudaArray cudaArray, *cudaArray_t;
typedef const struct cudaArray *cudaArray_const_t;
typedef struct cudaMipmappedArray cudaMipmappedArray, *cudaMipmappedArray_t;
typedef struct cudaGraphicsResource cudaGraphicsResource, *cudaGraphicsResource_t;
typedef struct CUgraph_st *cudaGraph_t;
typedef struct CUgraphNode_st *cudaGraphNode_t;
typedef struct CUgraphExec_st *cudaGraphExec_t;
__INDEXLINT_HANDLE(cudaMemPool_t);
__INDEXLINT_HANDLE(cudaFunction_t);
__INDEXLINT_HANDLE(cudaKernel_t);
__INDEXLINT_HANDLE(cudaExternalMemory_t);
__INDEXLINT_HANDLE(cudaExternalSemaphore_t);
typedef unsigned long long cudaTextureObject_t, cudaSurfaceObject_t, cudaGraphConditionalHandle;
typedef void (*cudaHostFn_t)(void *);
typedef void (*cudaStreamCallback_t)(cudaStream_t, cudaError_t, void *);
typedef struct CUuuid_st {
  char bytes[16];
} cudaUUID_t;
__INDEXLINT_STRUCT(cudaIpcMemHandle_t, char reserved[64];);
__INDEXLINT_STRUCT(cudaIpcEventHandle_t, char reserved[64];);

#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)
#define cudaStreamTailLaunch ((cudaStream_t)3)
#define cudaStreamFireAndForget ((cudaStream_t)4)

enum { cudaCpuDeviceId = -1, cudaInvalidDeviceId = -2 };
enum { cudaStreamDefault, cudaStreamNonBlocking };
enum { cudaEventDefault, cudaEventBlockingSync, cudaEventDisableTiming, cudaEventInterprocess = 4 };
enum {
  cudaHostAllocDefault,
  cudaHostAllocPortable,
  cudaHostAllocMapped,
  cudaHostAllocWriteCombined = 4
};
enum {
  cudaHostRegisterDefault,
  cudaHostRegisterPortable,
  cudaHostRegisterMapped,
  cudaHostRegisterIoMemory = 4,
  cudaHostRegisterReadOnly = 8
};
enum { cudaMemAttachGlobal = 1, cudaMemAttachHost = 2, cudaMemAttachSingle = 4 };
enum {
  cudaDeviceScheduleAuto,
  cudaDeviceScheduleSpin,
  cudaDeviceScheduleYield,
  cudaDeviceScheduleBlockingSync = 4,
  cudaDeviceBlockingSync = 4,
  cudaDeviceMapHost = 8,
  cudaDeviceLmemResizeToMax = 16
};
enum {
  cudaArrayDefault,
  cudaArrayLayered,
  cudaArraySurfaceLoadStore,
  cudaArrayCubemap = 4,
  cudaArrayTextureGather = 8
};
enum {
  cudaTextureType1D = 1,
  cudaTextureType2D,
  cudaTextureType3D,
  cudaTextureTypeCubemap = 12,
  cudaTextureType1DLayered = 241,
  cudaTextureType2DLayered
};
enum { cudaOccupancyDefault, cudaOccupancyDisableCachingOverride };
enum {
  cudaSharedmemCarveoutDefault = -1,
  cudaSharedmemCarveoutMaxL1,
  cudaSharedmemCarveoutMaxShared = 100
};
enum { cudaIpcMemLazyEnablePeerAccess = 1 };
enum { cudaGraphCondAssignDefault = 1 };
enum { cudaGraphicsMapFlagsNone, cudaGraphicsMapFlagsReadOnly, cudaGraphicsMapFlagsWriteDiscard };
enum {
  cudaGraphicsRegisterFlagsNone,
  cudaGraphicsRegisterFlagsReadOnly,
  cudaGraphicsRegisterFlagsWriteDiscard,
  cudaGraphicsRegisterFlagsSurfaceLoadStore = 4
};

__INDEXLINT_ENUM(cudaMemcpyKind, cudaMemcpyHostToHost = 0, cudaMemcpyHostToDevice = 1,
                 cudaMemcpyDeviceToHost = 2, cudaMemcpyDeviceToDevice = 3, cudaMemcpyDefault = 4);
__INDEXLINT_ENUM(cudaMemoryType, cudaMemoryTypeUnregistered, cudaMemoryTypeHost,
                 cudaMemoryTypeDevice, cudaMemoryTypeManaged);
__INDEXLINT_ENUM(cudaMemoryAdvise, cudaMemAdviseSetReadMostly = 1, cudaMemAdviseUnsetReadMostly,
                 cudaMemAdviseSetPreferredLocation, cudaMemAdviseUnsetPreferredLocation,
                 cudaMemAdviseSetAccessedBy, cudaMemAdviseUnsetAccessedBy);
__INDEXLINT_ENUM(cudaComputeMode, cudaComputeModeDefault, cudaComputeModeExclusive,
                 cudaComputeModeProhibited, cudaComputeModeExclusiveProcess);
__INDEXLINT_ENUM(cudaLimit, cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize,
                 cudaLimitDevRuntimeSyncDepth, cudaLimitDevRuntimePendingLaunchCount,
                 cudaLimitMaxL2FetchGranularity, cudaLimitPersistingL2CacheSize);
__INDEXLINT_ENUM(cudaFuncCache, cudaFuncCachePreferNone, cudaFuncCachePreferShared,
                 cudaFuncCachePreferL1, cudaFuncCachePreferEqual);
__INDEXLINT_ENUM(cudaSharedMemConfig, cudaSharedMemBankSizeDefault, cudaSharedMemBankSizeFourByte,
                 cudaSharedMemBankSizeEightByte);
__INDEXLINT_ENUM(cudaFuncAttribute, cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
                 cudaFuncAttributePreferredSharedMemoryCarveout,
                 cudaFuncAttributeClusterDimMustBeSet, cudaFuncAttributeRequiredClusterWidth,
                 cudaFuncAttributeRequiredClusterHeight, cudaFuncAttributeRequiredClusterDepth,
                 cudaFuncAttributeNonPortableClusterSizeAllowed);
__INDEXLINT_ENUM(cudaDeviceP2PAttr, cudaDevP2PAttrPerformanceRank, cudaDevP2PAttrAccessSupported,
                 cudaDevP2PAttrNativeAtomicSupported);
__INDEXLINT_ENUM(cudaStreamCaptureMode, cudaStreamCaptureModeGlobal,
                 cudaStreamCaptureModeThreadLocal, cudaStreamCaptureModeRelaxed);
__INDEXLINT_ENUM(cudaStreamCaptureStatus, cudaStreamCaptureStatusNone,
                 cudaStreamCaptureStatusActive, cudaStreamCaptureStatusInvalidated);
typedef enum cudaDataType_t {
  CUDA_R_32F,
  CUDA_R_64F,
  CUDA_R_16F,
  CUDA_R_8I,
  CUDA_C_32F,
  CUDA_C_64F,
  CUDA_C_16F,
  CUDA_R_8U,
  CUDA_R_32I,
  CUDA_R_16BF,
  CUDA_R_8F_E4M3,
  CUDA_R_8F_E5M2
} cudaDataType,
    cudaDataType_t;

__INDEXLINT_ENUM(cudaDeviceAttr, cudaDevAttrMaxThreadsPerBlock = 1, cudaDevAttrMaxBlockDimX,
                 cudaDevAttrMaxBlockDimY, cudaDevAttrMaxBlockDimZ, cudaDevAttrMaxGridDimX,
                 cudaDevAttrMaxGridDimY, cudaDevAttrMaxGridDimZ, cudaDevAttrMaxSharedMemoryPerBlock,
                 cudaDevAttrTotalConstantMemory, cudaDevAttrWarpSize, cudaDevAttrMaxPitch,
                 cudaDevAttrMaxRegistersPerBlock, cudaDevAttrClockRate, cudaDevAttrTextureAlignment,
                 cudaDevAttrGpuOverlap, cudaDevAttrMultiProcessorCount,
                 cudaDevAttrKernelExecTimeout, cudaDevAttrIntegrated, cudaDevAttrCanMapHostMemory,
                 cudaDevAttrComputeMode, cudaDevAttrConcurrentKernels, cudaDevAttrEccEnabled,
                 cudaDevAttrPciBusId, cudaDevAttrPciDeviceId, cudaDevAttrMemoryClockRate,
                 cudaDevAttrGlobalMemoryBusWidth, cudaDevAttrL2CacheSize,
                 cudaDevAttrMaxThreadsPerMultiProcessor, cudaDevAttrAsyncEngineCount,
                 cudaDevAttrUnifiedAddressing, cudaDevAttrComputeCapabilityMajor,
                 cudaDevAttrComputeCapabilityMinor, cudaDevAttrMaxSharedMemoryPerMultiprocessor,
                 cudaDevAttrMaxRegistersPerMultiprocessor, cudaDevAttrManagedMemory,
                 cudaDevAttrHostNativeAtomicSupported, cudaDevAttrPageableMemoryAccess,
                 cudaDevAttrConcurrentManagedAccess, cudaDevAttrCooperativeLaunch,
                 cudaDevAttrMaxSharedMemoryPerBlockOptin, cudaDevAttrMaxBlocksPerMultiprocessor,
                 cudaDevAttrReservedSharedMemoryPerBlock, cudaDevAttrMemoryPoolsSupported,
                 cudaDevAttrMemoryPoolSupportedHandleTypes, cudaDevAttrClusterLaunch);

__INDEXLINT_STRUCT(cudaDeviceProp, char name[256]; cudaUUID_t uuid;
                   size_t totalGlobalMem, sharedMemPerBlock, memPitch, totalConstMem,
                   textureAlignment, texturePitchAlignment, surfaceAlignment,
                   sharedMemPerMultiprocessor, sharedMemPerBlockOptin, reservedSharedMemPerBlock;
                   int regsPerBlock, warpSize, maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3],
                   major, minor, multiProcessorCount, maxThreadsPerMultiProcessor,
                   maxBlocksPerMultiProcessor, regsPerMultiprocessor;
                   int clockRate, memoryClockRate, memoryBusWidth, l2CacheSize,
                   persistingL2CacheMaxSize, accessPolicyMaxWindowSize, asyncEngineCount,
                   singleToDoublePrecisionPerfRatio;
                   int maxTexture1D, maxTexture1DLinear, maxTexture2D[2], maxTexture2DLinear[3],
                   maxTexture3D[3], maxTexture1DLayered[2], maxTexture2DLayered[3];
                   int pciBusID, pciDeviceID, pciDomainID, computeMode, deviceOverlap,
                   kernelExecTimeoutEnabled, integrated, canMapHostMemory, concurrentKernels,
                   ECCEnabled, tccDriver, unifiedAddressing, streamPrioritiesSupported,
                   globalL1CacheSupported, localL1CacheSupported, managedMemory, isMultiGpuBoard,
                   multiGpuBoardGroupID, hostNativeAtomicSupported, pageableMemoryAccess,
                   concurrentManagedAccess, computePreemptionSupported,
                   canUseHostPointerForRegisteredMem, cooperativeLaunch,
                   cooperativeMultiDeviceLaunch, memoryPoolsSupported, clusterLaunch;);

__INDEXLINT_STRUCT(cudaFuncAttributes, size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
                   int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA,
                   maxDynamicSharedSizeBytes, preferredShmemCarveout;);
__INDEXLINT_STRUCT(cudaPointerAttributes, cudaMemoryType type; int device;
                   void *devicePointer, *hostPointer;);

// Pitched memory.
__INDEXLINT_STRUCT(cudaPitchedPtr, void *ptr; size_t pitch, xsize, ysize;);
__INDEXLINT_STRUCT(cudaExtent, size_t width, height, depth;);
__INDEXLINT_STRUCT(cudaPos, size_t x, y, z;);
__INDEXLINT_STRUCT(cudaMemcpy3DParms, cudaArray_t srcArray; cudaPos srcPos; cudaPitchedPtr srcPtr;
                   cudaArray_t dstArray; cudaPos dstPos; cudaPitchedPtr dstPtr; cudaExtent extent;
                   cudaMemcpyKind kind;);

// Memory pools.
__INDEXLINT_ENUM(cudaMemLocationType, cudaMemLocationTypeInvalid, cudaMemLocationTypeDevice,
                 cudaMemLocationTypeHost);
__INDEXLINT_ENUM(cudaMemAllocationType, cudaMemAllocationTypeInvalid, cudaMemAllocationTypePinned);
__INDEXLINT_ENUM(cudaMemAllocationHandleType, cudaMemHandleTypeNone,
                 cudaMemHandleTypePosixFileDescriptor, cudaMemHandleTypeWin32);
__INDEXLINT_ENUM(cudaMemAccessFlags, cudaMemAccessFlagsProtNone, cudaMemAccessFlagsProtRead,
                 cudaMemAccessFlagsProtReadWrite = 3);
__INDEXLINT_ENUM(cudaMemPoolAttr, cudaMemPoolAttrReleaseThreshold = 4,
                 cudaMemPoolAttrReservedMemCurrent, cudaMemPoolAttrReservedMemHigh,
                 cudaMemPoolAttrUsedMemCurrent, cudaMemPoolAttrUsedMemHigh);
__INDEXLINT_STRUCT(cudaMemLocation, cudaMemLocationType type; int id;);
__INDEXLINT_STRUCT(cudaMemAccessDesc, cudaMemLocation location; cudaMemAccessFlags flags;);
__INDEXLINT_STRUCT(cudaMemPoolProps, cudaMemAllocationType allocType;
                   cudaMemAllocationHandleType handleTypes; cudaMemLocation location;
                   size_t maxSize;);
__INDEXLINT_STRUCT(cudaMemPoolPtrExportData, unsigned char reserved[64];);

// Textures and surfaces.
__INDEXLINT_ENUM(cudaChannelFormatKind, cudaChannelFormatKindSigned, cudaChannelFormatKindUnsigned,
                 cudaChannelFormatKindFloat, cudaChannelFormatKindNone);
__INDEXLINT_ENUM(cudaResourceType, cudaResourceTypeArray, cudaResourceTypeMipmappedArray,
                 cudaResourceTypeLinear, cudaResourceTypePitch2D);
__INDEXLINT_ENUM(cudaTextureAddressMode, cudaAddressModeWrap, cudaAddressModeClamp,
                 cudaAddressModeMirror, cudaAddressModeBorder);
__INDEXLINT_ENUM(cudaTextureFilterMode, cudaFilterModePoint, cudaFilterModeLinear);
__INDEXLINT_ENUM(cudaTextureReadMode, cudaReadModeElementType, cudaReadModeNormalizedFloat);
__INDEXLINT_ENUM(cudaSurfaceBoundaryMode, cudaBoundaryModeZero, cudaBoundaryModeClamp,
                 cudaBoundaryModeTrap);
__INDEXLINT_STRUCT(cudaChannelFormatDesc, int x, y, z, w; cudaChannelFormatKind f;);
__INDEXLINT_STRUCT(cudaTextureDesc, cudaTextureAddressMode addressMode[3];
                   cudaTextureFilterMode filterMode; cudaTextureReadMode readMode; int sRGB;
                   float borderColor[4]; int normalizedCoords; unsigned maxAnisotropy;
                   cudaTextureFilterMode mipmapFilterMode;
                   float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;);
typedef struct cudaResourceDesc {
  cudaResourceType resType;
  union {
    struct {
      cudaArray_t array;
    } array;
    struct {
      cudaMipmappedArray_t mipmap;
    } mipmap;
    struct {
      void *devPtr;
      cudaChannelFormatDesc desc;
      size_t sizeInBytes;
    } linear;
    struct {
      void *devPtr;
      cudaChannelFormatDesc desc;
      size_t width, height, pitchInBytes;
    } pitch2D;
  } res;
} cudaResourceDesc;

// Launch attributes.
__INDEXLINT_ENUM(cudaAccessProperty, cudaAccessPropertyNormal, cudaAccessPropertyStreaming,
                 cudaAccessPropertyPersisting);
__INDEXLINT_STRUCT(cudaAccessPolicyWindow, void *base_ptr; size_t num_bytes; float hitRatio;
                   cudaAccessProperty hitProp, missProp;);
typedef enum cudaLaunchAttributeID {
  cudaLaunchAttributeIgnore,
  cudaLaunchAttributeAccessPolicyWindow,
  cudaLaunchAttributeCooperative,
  cudaLaunchAttributeSynchronizationPolicy,
  cudaLaunchAttributeClusterDimension,
  cudaLaunchAttributeClusterSchedulingPolicyPreference,
  cudaLaunchAttributeProgrammaticStreamSerialization,
  cudaLaunchAttributeProgrammaticEvent,
  cudaLaunchAttributePriority,
  cudaStreamAttributeAccessPolicyWindow = cudaLaunchAttributeAccessPolicyWindow
} cudaLaunchAttributeID,
    cudaStreamAttrID;
typedef union cudaLaunchAttributeValue {
  cudaAccessPolicyWindow accessPolicyWindow;
  struct {
    unsigned x, y, z;
  } clusterDim;
  int cooperative, programmaticStreamSerializationAllowed, priority;
} cudaLaunchAttributeValue, cudaStreamAttrValue;
typedef struct cudaLaunchAttribute_st {
  cudaLaunchAttributeID id;
  cudaLaunchAttributeValue val;
} cudaLaunchAttribute;
typedef struct cudaLaunchConfig_st {
  dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  cudaStream_t stream;
  cudaLaunchAttribute *attrs;
  unsigned numAttrs;
} cudaLaunchConfig_t;

// Graphs.
__INDEXLINT_ENUM(cudaGraphNodeType, cudaGraphNodeTypeKernel, cudaGraphNodeTypeMemcpy,
                 cudaGraphNodeTypeMemset, cudaGraphNodeTypeHost, cudaGraphNodeTypeGraph,
                 cudaGraphNodeTypeEmpty, cudaGraphNodeTypeConditional);
__INDEXLINT_ENUM(cudaGraphConditionalNodeType, cudaGraphCondTypeIf, cudaGraphCondTypeWhile,
                 cudaGraphCondTypeSwitch);
__INDEXLINT_ENUM(cudaGraphExecUpdateResult, cudaGraphExecUpdateSuccess, cudaGraphExecUpdateError);
__INDEXLINT_ENUM(cudaGraphMemAttributeType, cudaGraphMemAttrUsedMemCurrent,
                 cudaGraphMemAttrUsedMemHigh, cudaGraphMemAttrReservedMemCurrent,
                 cudaGraphMemAttrReservedMemHigh);
enum { cudaStreamAddCaptureDependencies, cudaStreamSetCaptureDependencies };
enum { cudaGraphInstantiateFlagAutoFreeOnLaunch = 1 };
__INDEXLINT_STRUCT(cudaGraphExecUpdateResultInfo, cudaGraphExecUpdateResult result;
                   cudaGraphNode_t errorNode, errorFromNode;);
__INDEXLINT_STRUCT(cudaKernelNodeParams, void *func; dim3 gridDim, blockDim;
                   unsigned sharedMemBytes; void **kernelParams, **extra;);
__INDEXLINT_STRUCT(cudaMemsetParams, void *dst; size_t pitch; unsigned value, elementSize;
                   size_t width, height;);
__INDEXLINT_STRUCT(cudaHostNodeParams, cudaHostFn_t fn; void *userData;);
__INDEXLINT_STRUCT(cudaMemAllocNodeParams, cudaMemPoolProps poolProps;
                   const cudaMemAccessDesc *accessDescs; size_t accessDescCount, bytesize;
                   void *dptr;);
__INDEXLINT_STRUCT(cudaConditionalNodeParams, cudaGraphConditionalHandle handle;
                   cudaGraphConditionalNodeType type; unsigned size; cudaGraph_t * phGraph_out;);
__INDEXLINT_STRUCT(cudaGraphNodeParams, cudaGraphNodeType type; cudaKernelNodeParams kernel;
                   cudaMemsetParams memset; cudaHostNodeParams host;
                   cudaConditionalNodeParams conditional;);
