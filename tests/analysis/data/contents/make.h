#pragma once

/// Filled by code out of sight.
void load(void *);
template <typename T = int> T *input(size_t count) {
  T *made;
  cudaMalloc(&made, count * sizeof(T));
  load(made);
  return made;
}
template <typename T = int> T *zeros(size_t count) {
  T *made;
  cudaMalloc(&made, count * sizeof(T));
  cudaMemset(made, 0, count * sizeof(T));
  return made;
}
