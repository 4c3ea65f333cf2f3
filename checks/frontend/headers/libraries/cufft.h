#pragma once

#include <__indexlint_declare.h>
#include <cuComplex.h>
#include <cuda_runtime.h>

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
  CUFFT_INVALID_SIZE
} cufftResult,
    cufftResult_t;
__INDEXLINT_ENUM(cufftType, CUFFT_R2C, CUFFT_C2R, CUFFT_C2C, CUFFT_D2Z, CUFFT_Z2D, CUFFT_Z2Z);

__INDEXLINT_CALLS(cufftResult, cufftCreate, cufftDestroy, cufftExecC2C, cufftExecC2R, cufftExecD2Z,
                  cufftExecR2C, cufftExecZ2D, cufftExecZ2Z, cufftMakePlan1d, cufftMakePlan2d,
                  cufftMakePlan3d, cufftMakePlanMany, cufftPlan1d, cufftPlan2d, cufftPlan3d,
                  cufftPlanMany, cufftSetStream, cufftSetWorkArea);
