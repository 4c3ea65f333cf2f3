// Models of algorithms, iterators and C's strings.
#pragma once
#pragma GCC system_header

#include "__indexlint_model.h"

namespace __indexlint_model {

namespace __normal_iterator {

template <class _T> __INDEXLINT_EVALUATED _T *&increment(_T *&__at) { return ++__at; }
template <class _T> __INDEXLINT_EVALUATED _T *increment(_T *&__at, int) { return __at++; }
template <class _T> __INDEXLINT_EVALUATED _T *&decrement(_T *&__at) { return --__at; }
template <class _T> __INDEXLINT_EVALUATED _T *decrement(_T *&__at, int) { return __at--; }
template <class _T> __INDEXLINT_EVALUATED _T *&add(_T *&__at, __distance __n) { return __at += __n; }
template <class _T> __INDEXLINT_EVALUATED _T *&subtract(_T *&__at, __distance __n) { return __at -= __n; }
template <class _T> __INDEXLINT_EVALUATED _T *plus(_T *__at, __distance __n) { return __at + __n; }
template <class _T> __INDEXLINT_EVALUATED _T *minus(_T *__at, __distance __n) { return __at - __n; }
template <class _T, class _U> __INDEXLINT_EVALUATED __distance minus(_T *__a, _U *__b) { return __a - __b; }
template <class _T> __INDEXLINT_EVALUATED _T &subscript(_T *__at, __distance __n) { return __at[__n]; }
template <class _T, class _U> __INDEXLINT_EVALUATED bool equal(_T *__a, _U *__b) { return __a == __b; }
template <class _T, class _U> __INDEXLINT_EVALUATED bool unequal(_T *__a, _U *__b) { return __a != __b; }
template <class _T, class _U> __INDEXLINT_EVALUATED bool less(_T *__a, _U *__b) { return __a < __b; }
template <class _T, class _U> __INDEXLINT_MODEL void construct(_T *&__at, _U *__other) { __at = __other; }

} // namespace __normal_iterator

template <class _T, class _V, class _Add = __plus>
__INDEXLINT_EVALUATED _V accumulate(_T *__first, _T *__last, _V __total, _Add __add = _Add()) {
  for (; __first != __last; ++__first) __total = __add(__total, *__first);
  return __total;
}
template <class _T, class _V, class _Add = __plus>
__INDEXLINT_EVALUATED _V reduce(_T *__first, _T *__last, _V __total, _Add __add = _Add()) {
  return __indexlint_model::accumulate(__first, __last, __total, __add);
}
template <class _T> __INDEXLINT_EVALUATED __distance distance(_T *__first, _T *__last) { return __last - __first; }

template <class _T, class _V> __INDEXLINT_MODEL void fill(_T *__first, _T *__last, const _V &__value) {
  for (; __first != __last; ++__first) *__first = __value;
}
template <class _T, class _V> __INDEXLINT_MODEL _T *fill_n(_T *__first, __size __n, const _V &__value) {
  __indexlint_model::fill(__first, __first + __n, __value);
  return __first + __n;
}
template <class _T, class _V> __INDEXLINT_MODEL void iota(_T *__first, _T *__last, _V __value) {
  for (; __first != __last; ++__first, ++__value) *__first = __value;
}
template <class _T, class _Make> __INDEXLINT_MODEL void generate(_T *__first, _T *__last, _Make &__make) {
  for (; __first != __last; ++__first) *__first = __make();
}
template <class _T, class _U, class _Map>
__INDEXLINT_MODEL _U *transform(_T *__first, _T *__last, _U *__to, _Map &__map) {
  for (; __first != __last; ++__first) *__to++ = __map(*__first);
  return __to;
}
template <class _T, class _U> __INDEXLINT_MODEL _U *copy(_T *__first, _T *__last, _U *__to) {
  if (__is_same(const _T, const _U) && __is_trivially_copyable(_T)) {
    __builtin_memcpy((void *)__to, __first, (__last - __first) * sizeof(_T));
    return __to + (__last - __first);
  }
  for (; __first != __last; ++__first) *__to++ = *__first;
  return __to;
}
template <class _T, class _U> __INDEXLINT_MODEL _U *copy_n(_T *__first, __size __n, _U *__to) {
  return __indexlint_model::copy(__first, __first + __n, __to);
}

template <class _T, class _U> __INDEXLINT_MODEL _U *partial_sum(_T *__first, _T *__last, _U *__to) {
  for (__distance __at = 0; __at < __last - __first; ++__at)
    __to[__at] = __at == 0 ? __first[0] : __to[__at - 1] + __first[__at];
  return __to + (__last - __first);
}
template <class _T, class _U> __INDEXLINT_MODEL _U *inclusive_scan(_T *__first, _T *__last, _U *__to) {
  return __indexlint_model::partial_sum(__first, __last, __to);
}
template <class _T, class _U, class _V = _U>
__INDEXLINT_MODEL _U *exclusive_scan(_T *__first, _T *__last, _U *__to, _V __total = _V()) {
  for (; __first != __last; ++__first) {
    const _V __before = __total;
    __total = __total + *__first;
    *__to++ = __before;
  }
  return __to;
}

template <class _T> __INDEXLINT_MODEL void __exchange(_T &__a, _T &__b) {
  _T __held = static_cast<_T &&>(__a);
  __a = static_cast<_T &&>(__b);
  __b = static_cast<_T &&>(__held);
}
template <class _T> __INDEXLINT_MODEL void reverse(_T *__first, _T *__last) {
  for (; __last - __first > 1; ++__first) __indexlint_model::__exchange(*__first, *--__last);
}
template <class _T, class _Random> __INDEXLINT_MODEL void shuffle(_T *__first, _T *__last, _Random &) {
  for (__distance __left = __last - __first; __left > 1; --__left)
    __indexlint_model::__exchange(__first[__left - 1], __first[rand() % __left]);
}
// A long sort would take all of a run's steps.
template <class _T, class _Less = __less>
__INDEXLINT_MODEL void stable_sort(_T *__first, _T *__last, _Less __is_less = _Less()) {
  if (__last - __first > 512) return __forget(__first);
  for (_T *__next = __first; __next != __last; ++__next)
    for (_T *__at = __next; __at != __first && __is_less(*__at, __at[-1]); --__at)
      __indexlint_model::__exchange(*__at, __at[-1]);
}
template <class _T, class _Less = __less>
__INDEXLINT_MODEL void sort(_T *__first, _T *__last, _Less __is_less = _Less()) {
  __indexlint_model::stable_sort(__first, __last, __is_less);
}

template <class _T, class _V> __INDEXLINT_MODEL _T *find(_T *__first, _T *__last, const _V &__value) {
  while (__first != __last && !(*__first == __value)) ++__first;
  return __first;
}
template <class _T, class _V> __INDEXLINT_MODEL __distance count(_T *__first, _T *__last, const _V &__value) {
  __distance __found = 0;
  for (; __first != __last; ++__first) __found += *__first == __value;
  return __found;
}
template <class _T, class _Less = __less>
__INDEXLINT_MODEL _T *min_element(_T *__first, _T *__last, _Less __is_less = _Less()) {
  _T *__best = __first;
  for (; __first != __last; ++__first)
    if (__is_less(*__first, *__best)) __best = __first;
  return __best;
}
template <class _T, class _Less = __less>
__INDEXLINT_MODEL _T *max_element(_T *__first, _T *__last, _Less __is_less = _Less()) {
  _T *__best = __first;
  for (; __first != __last; ++__first)
    if (__is_less(*__best, *__first)) __best = __first;
  return __best;
}
template <class _T, class _V, class _Less = __less>
__INDEXLINT_MODEL _T *lower_bound(_T *__first, _T *__last, const _V &__value, _Less __is_less = _Less()) {
  while (__first != __last) {
    _T *const __middle = __first + (__last - __first) / 2;
    if (__is_less(*__middle, __value)) __first = __middle + 1;
    else __last = __middle;
  }
  return __first;
}
template <class _T, class _V, class _Less = __less>
__INDEXLINT_MODEL _T *upper_bound(_T *__first, _T *__last, const _V &__value, _Less __is_less = _Less()) {
  while (__first != __last) {
    _T *const __middle = __first + (__last - __first) / 2;
    if (__is_less(__value, *__middle)) __last = __middle;
    else __first = __middle + 1;
  }
  return __first;
}

template <class _Char> __INDEXLINT_MODEL __size strlen(const _Char *__text) {
  __size __length = 0;
  while (__text[__length] != 0) ++__length;
  return __length;
}
template <class _Char> __INDEXLINT_MODEL int strncmp(const _Char *__a, const _Char *__b, __size __n) {
  for (; __n != 0; --__n, ++__a, ++__b)
    if (*__a != *__b || *__a == 0) return (unsigned char)*__a - (unsigned char)*__b;
  return 0;
}
template <class _Char> __INDEXLINT_MODEL int strcmp(const _Char *__a, const _Char *__b) {
  return __indexlint_model::strncmp(__a, __b, ~__size());
}

} // namespace __indexlint_model
