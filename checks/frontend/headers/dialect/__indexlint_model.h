// A function here is the body of the library's function of the same name: C's, std's or Thrust's.
// A method's is in a namespace named as its class, and takes the object first. Iterators over
// arrays arrive as pointers, and allocators and execution policies do not arrive at all.
#pragma once
#pragma GCC system_header

#ifdef __CUDA__
#define __INDEXLINT_MODEL __attribute__((host)) __attribute__((device)) inline
#else
#define __INDEXLINT_MODEL inline
#endif
// A run follows every model. The evaluator follows only these, and takes the others as unseen code.
#define __INDEXLINT_EVALUATED __attribute__((always_inline)) __INDEXLINT_MODEL

namespace __indexlint_model {

using __size = decltype(sizeof 0);
using __distance = decltype((char *)0 - (char *)0);

// These have no body, so the first gives a chosen number and the second makes memory unknown.
__INDEXLINT_MODEL int rand();
__INDEXLINT_MODEL void __forget(void *);

struct __less {
  template <class _A, class _B> __INDEXLINT_MODEL bool operator()(const _A &__a, const _B &__b) const {
    return __a < __b;
  }
};

struct __plus {
  template <class _A, class _B> __INDEXLINT_EVALUATED _A operator()(const _A &__a, const _B &__b) const {
    return __a + __b;
  }
};

} // namespace __indexlint_model
