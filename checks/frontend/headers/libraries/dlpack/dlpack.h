// DLPack's description of a tensor.
#pragma once

#include <stdint.h>

#include <__indexlint_declare.h>

#define DLPACK_MAJOR_VERSION 1
#define DLPACK_MINOR_VERSION 1

__INDEXLINT_ENUM(DLDeviceType, kDLCPU = 1, kDLCUDA, kDLCUDAHost, kDLOpenCL, kDLVulkan = 7, kDLMetal, kDLVPI,
                 kDLROCM, kDLROCMHost, kDLExtDev, kDLCUDAManaged, kDLOneAPI, kDLWebGPU, kDLHexagon, kDLMAIA, kDLTrn);
__INDEXLINT_ENUM(DLDataTypeCode, kDLInt, kDLUInt, kDLFloat, kDLOpaqueHandle, kDLBfloat, kDLComplex, kDLBool,
                 kDLFloat8_e3m4, kDLFloat8_e4m3, kDLFloat8_e4m3b11fnuz, kDLFloat8_e4m3fn, kDLFloat8_e4m3fnuz,
                 kDLFloat8_e5m2, kDLFloat8_e5m2fnuz, kDLFloat8_e8m0fnu, kDLFloat6_e2m3fn, kDLFloat6_e3m2fn,
                 kDLFloat4_e2m1fn);
__INDEXLINT_STRUCT(DLDevice, DLDeviceType device_type; int32_t device_id;);
__INDEXLINT_STRUCT(DLDataType, uint8_t code, bits; uint16_t lanes;);
__INDEXLINT_STRUCT(DLTensor, void *data; DLDevice device; int32_t ndim; DLDataType dtype; int64_t *shape, *strides;
                   uint64_t byte_offset;);
__INDEXLINT_STRUCT(DLManagedTensor, DLTensor dl_tensor; void *manager_ctx; void (*deleter)(struct DLManagedTensor *););
