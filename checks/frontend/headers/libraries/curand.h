#pragma once

#include <__indexlint_declare.h>
#include <cuda_runtime.h>

#define CURAND_H_

typedef struct curandGenerator_st *curandGenerator_t;
typedef unsigned curandDirectionVectors32_t[32];
typedef unsigned long long curandDirectionVectors64_t[64];
typedef enum curandStatus {
  CURAND_STATUS_SUCCESS,
  CURAND_STATUS_VERSION_MISMATCH = 100,
  CURAND_STATUS_NOT_INITIALIZED,
  CURAND_STATUS_ALLOCATION_FAILED,
  CURAND_STATUS_TYPE_ERROR,
  CURAND_STATUS_OUT_OF_RANGE,
  CURAND_STATUS_LENGTH_NOT_MULTIPLE,
  CURAND_STATUS_DOUBLE_PRECISION_REQUIRED,
  CURAND_STATUS_LAUNCH_FAILURE,
  CURAND_STATUS_PREEXISTING_FAILURE,
  CURAND_STATUS_INITIALIZATION_FAILED,
  CURAND_STATUS_ARCH_MISMATCH,
  CURAND_STATUS_INTERNAL_ERROR
} curandStatus,
    curandStatus_t;
__INDEXLINT_ENUM(curandRngType_t, CURAND_RNG_PSEUDO_DEFAULT = 100, CURAND_RNG_PSEUDO_XORWOW,
                 CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_PSEUDO_MTGP32, CURAND_RNG_PSEUDO_MT19937,
                 CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_RNG_QUASI_DEFAULT,
                 CURAND_RNG_QUASI_SOBOL32, CURAND_RNG_QUASI_SOBOL64);
enum {
  CURAND_ORDERING_PSEUDO_BEST = 100,
  CURAND_ORDERING_PSEUDO_DEFAULT,
  CURAND_ORDERING_QUASI_DEFAULT
};
enum { CURAND_DIRECTION_VECTORS_32_JOEKUO6 = 101, CURAND_DIRECTION_VECTORS_64_JOEKUO6 };

__INDEXLINT_CALLS(curandStatus_t, curandCreateGenerator, curandCreateGeneratorHost,
                  curandDestroyGenerator, curandGenerate, curandGenerateNormal,
                  curandGenerateNormalDouble, curandGenerateUniform, curandGenerateUniformDouble,
                  curandGetDirectionVectors32, curandGetDirectionVectors64,
                  curandSetGeneratorOffset, curandSetGeneratorOrdering,
                  curandSetPseudoRandomGeneratorSeed, curandSetQuasiRandomGeneratorDimensions,
                  curandSetStream);
