// Models of containers. Each keeps a pointer and a count in the first words of the real object. A
// method with no model makes those unknown, unless it is const.
#pragma once
#pragma GCC system_header

#include "__indexlint_model_algorithms.h"

namespace __indexlint_model {

template <class _T> struct __held {
  _T *__first;
  __size __count;
};
template <class _T, class _Object> __INDEXLINT_MODEL __held<_T> &__in(const _Object &__object) {
  return *(__held<_T> *)&__object;
}

namespace pair {

template <class _Pair, class _A, class _B> __INDEXLINT_MODEL void construct(_Pair &__self, _A &__a, _B &__b) {
  ::new ((void *)&__self.first) typename _Pair::first_type(__a);
  ::new ((void *)&__self.second) typename _Pair::second_type(__b);
}

} // namespace pair

// The table of library functions allocates a vector's storage, and has these fill it.
namespace vector {

template <class _T> __INDEXLINT_MODEL void __make(_T *__first, __size __from, __size __to) {
  if (__is_arithmetic(_T) && __from < __to)
    __builtin_memset((void *)(__first + __from), 0, (__to - __from) * sizeof(_T));
  else
    for (; __from < __to; ++__from) ::new ((void *)(__first + __from)) _T();
}
template <class _T> __INDEXLINT_MODEL void __make(_T *__first, __size __from, __size __to, const _T &__value) {
  for (; __from < __to; ++__from) ::new ((void *)(__first + __from)) _T(__value);
}
template <class _T, class... _Value>
__INDEXLINT_MODEL void refill(_T *__first, __size __count, const _T *__old, __size __kept, const _Value &...__value) {
  __kept = __kept < __count ? __kept : __count;
  __builtin_memcpy((void *)__first, __old, __kept * sizeof(_T));
  vector::__make<_T>(__first, __kept, __count, __value...);
}

} // namespace vector

namespace basic_string {

__INDEXLINT_MODEL const char *__letters(const char *__text) { return __text; }
template <class _String, class = char[sizeof(typename _String::traits_type::char_type) == 1 ? 1 : -1],
          class = typename _String::allocator_type>
__INDEXLINT_MODEL char *__letters(const _String &__text) {
  return __in<char>(__text).__first;
}

template <class _String, class _Text = const char *, class = decltype(basic_string::__letters(*(_Text *)0))>
__INDEXLINT_MODEL void construct(_String &__self, const _Text &__text = "") {
  const char *const __source = basic_string::__letters(__text);
  const __size __length = __indexlint_model::strlen(__source);
  __in<char>(__self).__first = (char *)__builtin_memcpy(new char[__length + 1], __source, __length + 1);
  __in<char>(__self).__count = __length;
}
template <class _String, class _Text, class = decltype(basic_string::__letters(*(_Text *)0))>
__INDEXLINT_MODEL _String &assignment(_String &__self, const _Text &__text) {
  basic_string::construct(__self, __text);
  return __self;
}
template <class _String> __INDEXLINT_MODEL char *c_str(const _String &__self) { return basic_string::__letters(__self); }
template <class _String> __INDEXLINT_MODEL char *data(const _String &__self) { return basic_string::__letters(__self); }
template <class _String> __INDEXLINT_MODEL char &subscript(const _String &__self, __size __at) { return basic_string::__letters(__self)[__at]; }
template <class _String> __INDEXLINT_MODEL __size size(const _String &__self) { return __in<char>(__self).__count; }
template <class _String> __INDEXLINT_MODEL __size length(const _String &__self) { return __in<char>(__self).__count; }
template <class _String> __INDEXLINT_MODEL bool empty(const _String &__self) { return __in<char>(__self).__count == 0; }
template <class _A, class _B> __INDEXLINT_MODEL int compare(const _A &__a, const _B &__b) {
  return __indexlint_model::strcmp<char>(basic_string::__letters(__a), basic_string::__letters(__b));
}
template <class _A, class _B> __INDEXLINT_MODEL bool equal(const _A &__a, const _B &__b) { return basic_string::compare(__a, __b) == 0; }
template <class _A, class _B> __INDEXLINT_MODEL bool unequal(const _A &__a, const _B &__b) { return basic_string::compare(__a, __b) != 0; }
template <class _A, class _B> __INDEXLINT_MODEL bool less(const _A &__a, const _B &__b) { return basic_string::compare(__a, __b) < 0; }

} // namespace basic_string

// A map is a list in the order of its keys, and an iterator points to an entry's value.
template <class _Value> struct __entry {
  _Value __value;
  __entry *__next;
};

namespace map {

template <class _Map> using __entry_of = __entry<typename _Map::value_type>;

// The link to the first entry that is not before the key.
template <class _Map, class = char[__is_empty(typename _Map::key_compare) ? 1 : -1]>
__INDEXLINT_MODEL __entry_of<_Map> **__link(const _Map &__self, const typename _Map::key_type &__key, bool &__is_found) {
  const typename _Map::key_compare __is_less{};
  __entry_of<_Map> **__at = &__in<__entry_of<_Map>>(__self).__first;
  while (*__at != nullptr && __is_less((*__at)->__value.first, __key)) __at = &(*__at)->__next;
  __is_found = *__at != nullptr && !__is_less(__key, (*__at)->__value.first);
  return __at;
}
template <class _Map, class = typename _Map::hasher, class = void>
__INDEXLINT_MODEL __entry_of<_Map> **__link(const _Map &__self, const typename _Map::key_type &__key, bool &__is_found) {
  const typename _Map::key_equal __is_equal{};
  __entry_of<_Map> **__at = &__in<__entry_of<_Map>>(__self).__first;
  while (*__at != nullptr && !__is_equal((*__at)->__value.first, __key)) __at = &(*__at)->__next;
  __is_found = *__at != nullptr;
  return __at;
}
template <class _Map, class... _Value>
__INDEXLINT_MODEL typename _Map::mapped_type &__place(_Map &__self, const typename _Map::key_type &__key, const _Value &...__value) {
  bool __is_found;
  __entry_of<_Map> **const __at = map::__link(__self, __key, __is_found);
  if (!__is_found) {
    auto *const __made = (__entry_of<_Map> *)new char[sizeof(__entry_of<_Map>)];
    ::new ((void *)&__made->__value.first) typename _Map::key_type(__key);
    ::new ((void *)&__made->__value.second) typename _Map::mapped_type(__value...);
    __made->__next = *__at;
    *__at = __made;
    ++__in<void>(__self).__count;
  }
  return (*__at)->__value.second;
}

template <class _Map> __INDEXLINT_MODEL void construct(_Map &__self) {
  __in<void>(__self).__first = nullptr;
  __in<void>(__self).__count = 0;
}
// From a list or from another map. What follows is the default of each further parameter.
template <class _Map, class _Entries, class = decltype(((_Entries *)0)->size()), class... _Rest>
__INDEXLINT_MODEL void construct(_Map &__self, const _Entries &__entries, const _Rest &...) {
  map::construct(__self);
  for (const auto &__each : __entries) map::__place(__self, __each.first, __each.second);
}
template <class _Map>
__INDEXLINT_MODEL typename _Map::mapped_type &subscript(_Map &__self, const typename _Map::key_type &__key) {
  return map::__place(__self, __key);
}
template <class _Map>
__INDEXLINT_MODEL typename _Map::value_type *find(const _Map &__self, const typename _Map::key_type &__key) {
  bool __is_found;
  __entry_of<_Map> **const __at = map::__link(__self, __key, __is_found);
  return __is_found ? &(*__at)->__value : nullptr;
}
template <class _Map>
__INDEXLINT_MODEL typename _Map::mapped_type &at(const _Map &__self, const typename _Map::key_type &__key) {
  typename _Map::value_type *const __found = map::find(__self, __key);
  if (__found == nullptr) __builtin_trap();
  return __found->second;
}
template <class _Map> __INDEXLINT_MODEL bool contains(const _Map &__self, const typename _Map::key_type &__key) {
  return map::find(__self, __key) != nullptr;
}
template <class _Map> __INDEXLINT_MODEL __size count(const _Map &__self, const typename _Map::key_type &__key) {
  return map::contains(__self, __key);
}
template <class _Map> __INDEXLINT_MODEL __size size(const _Map &__self) { return __in<void>(__self).__count; }
template <class _Map> __INDEXLINT_MODEL bool empty(const _Map &__self) { return __in<void>(__self).__count == 0; }
// The order of an unordered map is not known.
template <class _Map, class = typename _Map::key_compare>
__INDEXLINT_MODEL typename _Map::value_type *begin(const _Map &__self) {
  return __in<typename _Map::value_type>(__self).__first;
}
template <class _Map> __INDEXLINT_MODEL typename _Map::value_type *end(const _Map &) { return nullptr; }

} // namespace map
namespace unordered_map = map;

namespace _Rb_tree_iterator {

template <class _T> __INDEXLINT_MODEL _T &dereference(_T *__at) { return *__at; }
template <class _T> __INDEXLINT_MODEL _T *arrow(_T *__at) { return __at; }
template <class _T> __INDEXLINT_MODEL _T *&increment(_T *&__at) { return __at = (_T *)((__entry<_T> *)__at)->__next; }
template <class _T> __INDEXLINT_MODEL bool equal(_T *__a, _T *__b) { return __a == __b; }
template <class _T> __INDEXLINT_MODEL bool unequal(_T *__a, _T *__b) { return __a != __b; }
template <class _T> __INDEXLINT_MODEL void construct(_T *&__at, _T *__other) { __at = __other; }

} // namespace _Rb_tree_iterator
namespace _Rb_tree_const_iterator = _Rb_tree_iterator;
namespace _Node_iterator = _Rb_tree_iterator;
namespace _Node_const_iterator = _Rb_tree_iterator;
namespace _Node_iterator_base = _Rb_tree_iterator;

} // namespace __indexlint_model
