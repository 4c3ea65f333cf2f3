#pragma once

#include <__indexlint_declare.h>
#include <cuComplex.h>
#include <cuda_runtime.h>

#define _CUFFT_H_
#define CUFFT_FORWARD (-1)
#define CUFFT_INVERSE 1

typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;
typedef enum cufftResult_t {
  CUFFT_SUCCESS,
  CUFFT_INVALID_PLAN,
  CUFFT_ALLOC_FAILED,
  CUFFT_INVALID_TYPE,
  CUFFT_INVALID_VALUE,
  CUFFT_INTERNAL_ERROR,
  CUFFT_EXEC_FAILED,
  CUFFT_SETUP_FAILED,
  CUFFT_INVALID_SIZE,
  CUFFT_UNALIGNED_DATA,
  CUFFT_INCOMPLETE_PARAMETER_LIST,
  CUFFT_INVALID_DEVICE,
  CUFFT_PARSE_ERROR,
  CUFFT_NO_WORKSPACE,
  CUFFT_NOT_IMPLEMENTED,
  CUFFT_LICENSE_ERROR,
  CUFFT_NOT_SUPPORTED,
  CUFFT_MISSING_DEPENDENCY,
  CUFFT_NVRTC_FAILURE,
  CUFFT_NVJITLINK_FAILURE,
  CUFFT_NVSHMEM_FAILURE
} cufftResult,
    cufftResult_t;
__INDEXLINT_ENUM(cufftType, CUFFT_R2C, CUFFT_C2R, CUFFT_C2C, CUFFT_D2Z, CUFFT_Z2D, CUFFT_Z2Z);

__INDEXLINT_CALLS(cufftResult, cufftCreate, cufftDestroy, cufftExecC2C, cufftExecC2R, cufftExecD2Z,
                  cufftExecR2C, cufftExecZ2D, cufftExecZ2Z, cufftMakePlan1d, cufftMakePlan2d,
                  cufftMakePlan3d, cufftMakePlanMany, cufftPlan1d, cufftPlan2d, cufftPlan3d,
                  cufftPlanMany, cufftSetStream, cufftSetWorkArea);
