#include <cuda_runtime.h>
#include <tvm/ffi/container/tensor.h>
#include <tvm/ffi/error.h>

__global__ void negate(float *values, int64_t width) {
  for (int64_t at = threadIdx.x; at <= width; at += blockDim.x)
    values[blockIdx.x * width + at] *= -1.f; // expect: wrong-guard|missing-guard
}

void run(tvm::ffi::TensorView values) {
  TVM_FFI_ICHECK(values.ndim() == 2 && values.IsContiguous());
  negate<<<values.size(0), 256>>>(static_cast<float *>(values.data_ptr()), values.size(1));
}
