#include <cuda_runtime.h>
#include <cstdint>

struct Array { int64_t extent[4]; size_t step[4]; void* data; };
struct Context {
  void* scratch(size_t bytes);
  cudaStream_t stream;
};
void multiplyBatched(const void** left, const void** right, void** result, int64_t count, cudaStream_t stream);

static __global__ void listMatrices(const char* a, const char* b, char* c, const void** inputs, void** outputs, int64_t heads,
                                    int64_t groups, int64_t share, size_t aStep, size_t bStep, size_t cStep) {
  const int64_t group = blockIdx.x * blockDim.x + threadIdx.x;
  const int64_t head = blockIdx.y * blockDim.y + threadIdx.y;
  if (group >= groups || head >= heads) return;
  const int64_t slot = group * heads + head;
  inputs[slot] = a + slot / share * aStep;
  inputs[heads * groups + slot] = b + slot * bStep;
  outputs[slot] = c + slot * cStep;
}

void batchedProduct(Context& context, const Array* a, const Array* b, Array* c) {
  const int64_t heads = b->extent[2], groups = b->extent[3], count = heads * groups;
  const void** inputs = static_cast<const void**>(context.scratch(2 * count * sizeof(void*)));
  void** outputs = static_cast<void**>(context.scratch(count * sizeof(void*)));
  const dim3 block(16, 16);
  const dim3 grid((groups + 15) / 16, (heads + 15) / 16);
  listMatrices<<<grid, block, 0, context.stream>>>(
      (const char*)a->data, (const char*)b->data, (char*)c->data, inputs, outputs, heads, groups, heads / a->extent[2],
      a->step[2], b->step[2], c->step[2]);
  multiplyBatched(inputs, inputs + count, outputs, count, context.stream);
}
// accesses proved: 0
