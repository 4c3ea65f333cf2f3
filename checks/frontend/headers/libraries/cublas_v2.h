// The commonest parts of cuBLAS and cuBLASLt.
#pragma once

#include <__indexlint_declare.h>
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <stdint.h>

#define CUBLAS_API_H_
#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VER_MINOR 0
#define CUBLAS_VERSION 130000

typedef struct cublasContext *cublasHandle_t;
typedef cudaDataType cublasDataType_t;
__INDEXLINT_ENUM(cublasStatus_t, CUBLAS_STATUS_SUCCESS, CUBLAS_STATUS_NOT_INITIALIZED,
                 CUBLAS_STATUS_ALLOC_FAILED, CUBLAS_STATUS_INVALID_VALUE,
                 CUBLAS_STATUS_ARCH_MISMATCH, CUBLAS_STATUS_MAPPING_ERROR,
                 CUBLAS_STATUS_EXECUTION_FAILED, CUBLAS_STATUS_INTERNAL_ERROR,
                 CUBLAS_STATUS_NOT_SUPPORTED, CUBLAS_STATUS_LICENSE_ERROR);
__INDEXLINT_ENUM(cublasOperation_t, CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C);
__INDEXLINT_ENUM(cublasFillMode_t, CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER,
                 CUBLAS_FILL_MODE_FULL);
__INDEXLINT_ENUM(cublasDiagType_t, CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT);
__INDEXLINT_ENUM(cublasSideMode_t, CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT);
__INDEXLINT_ENUM(cublasPointerMode_t, CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE);
__INDEXLINT_ENUM(cublasGemmAlgo_t, CUBLAS_GEMM_DEFAULT = -1, CUBLAS_GEMM_DFALT = -1,
                 CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99);
__INDEXLINT_ENUM(cublasMath_t, CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH,
                 CUBLAS_TF32_TENSOR_OP_MATH);
__INDEXLINT_ENUM(cublasComputeType_t, CUBLAS_COMPUTE_16F, CUBLAS_COMPUTE_32F,
                 CUBLAS_COMPUTE_32F_FAST_16F, CUBLAS_COMPUTE_32F_FAST_16BF,
                 CUBLAS_COMPUTE_32F_FAST_TF32, CUBLAS_COMPUTE_64F, CUBLAS_COMPUTE_32I);

__INDEXLINT_CALLS(const char *, cublasGetStatusName, cublasGetStatusString);
__INDEXLINT_CALLS(cublasStatus_t, cublasCreate, cublasDestroy, cublasGetMathMode, cublasGetMatrix,
                  cublasGetStream, cublasGetVector, cublasGetVersion, cublasSetMathMode,
                  cublasSetMatrix, cublasSetPointerMode, cublasSetStream, cublasSetVector,
                  cublasSetWorkspace, cublasGemmEx, cublasGemmBatchedEx, cublasGemmStridedBatchedEx,
                  cublasSgemmEx, cublasIsamax, cublasIdamax);

#define __ROUTINE(name) cublasS##name, cublasD##name, cublasC##name, cublasZ##name, cublasH##name
__INDEXLINT_CALLS(cublasStatus_t, cublasIsamin, cublasIdamin, __ROUTINE(asum), __ROUTINE(axpy),
                  __ROUTINE(copy), __ROUTINE(dot), __ROUTINE(geam), __ROUTINE(gemm),
                  __ROUTINE(gemmBatched), __ROUTINE(gemmStridedBatched), __ROUTINE(gemv),
                  __ROUTINE(ger), __ROUTINE(getrfBatched), __ROUTINE(getriBatched), __ROUTINE(nrm2),
                  __ROUTINE(scal), __ROUTINE(swap), __ROUTINE(syrk), __ROUTINE(trsm),
                  __ROUTINE(trsmBatched));
#undef __ROUTINE

__INDEXLINT_HANDLE(cublasLtHandle_t);
__INDEXLINT_HANDLE(cublasLtMatmulDesc_t);
__INDEXLINT_HANDLE(cublasLtMatmulPreference_t);
__INDEXLINT_HANDLE(cublasLtMatrixLayout_t);
__INDEXLINT_STRUCT(cublasLtMatmulAlgo_t, uint64_t data[8];);
__INDEXLINT_STRUCT(cublasLtMatmulHeuristicResult_t, cublasLtMatmulAlgo_t algo; size_t workspaceSize;
                   cublasStatus_t state; float wavesCount;);
__INDEXLINT_ENUM(cublasLtEpilogue_t, CUBLASLT_EPILOGUE_DEFAULT = 1, CUBLASLT_EPILOGUE_RELU,
                 CUBLASLT_EPILOGUE_BIAS, CUBLASLT_EPILOGUE_RELU_BIAS, CUBLASLT_EPILOGUE_GELU,
                 CUBLASLT_EPILOGUE_GELU_AUX, CUBLASLT_EPILOGUE_GELU_BIAS,
                 CUBLASLT_EPILOGUE_GELU_AUX_BIAS, CUBLASLT_EPILOGUE_DGELU, CUBLASLT_EPILOGUE_BGRADA,
                 CUBLASLT_EPILOGUE_BGRADB);
enum {
  CUBLASLT_MATMUL_DESC_SCALE_TYPE,
  CUBLASLT_MATMUL_DESC_TRANSA,
  CUBLASLT_MATMUL_DESC_TRANSB,
  CUBLASLT_MATMUL_DESC_EPILOGUE,
  CUBLASLT_MATMUL_DESC_BIAS_POINTER,
  CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE,
  CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER,
  CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD,
  CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
  CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT,
  CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET
};
__INDEXLINT_CALLS(cublasStatus_t, cublasLtCreate, cublasLtDestroy, cublasLtMatmul,
                  cublasLtMatmulAlgoGetHeuristic, cublasLtMatmulDescCreate,
                  cublasLtMatmulDescDestroy, cublasLtMatmulDescSetAttribute,
                  cublasLtMatmulPreferenceCreate, cublasLtMatmulPreferenceDestroy,
                  cublasLtMatmulPreferenceSetAttribute, cublasLtMatrixLayoutCreate,
                  cublasLtMatrixLayoutDestroy, cublasLtMatrixLayoutSetAttribute);
