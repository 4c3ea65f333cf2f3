// Clang's intrinsics header includes this file for the typed forms of the match functions.
#pragma once

template <class T> __device__ inline unsigned long long __indexlint_bits(T value) {
  unsigned long long bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  return bits;
}

template <class T> __device__ inline unsigned __match_any_sync(unsigned mask, T value) {
  return __match64_any_sync(mask, __indexlint_bits(value));
}

template <class T> __device__ inline unsigned __match_all_sync(unsigned mask, T value,
                                                               int *allMatch) {
  return __match64_all_sync(mask, __indexlint_bits(value), allMatch);
}
