// Thrust's containers and pointers, laid out as the analysis expects, and its algorithms, declared
// just well enough to give each call its type.
#pragma once

#include "__indexlint_libcudacxx.h"

#include <initializer_list>
#include <iostream>
#include <iterator>
#include <stdexcept>
#include <vector>

#define THRUST_VERSION 300000
#define __BOTH __host__ __device__

namespace thrust {

using std::advance;
using std::bit_and;
using std::bit_or;
using std::bit_xor;
using std::distance;
using std::divides;
using std::equal_to;
using std::get;
using std::greater;
using std::greater_equal;
using std::iterator_traits;
using std::less;
using std::less_equal;
using std::logical_and;
using std::logical_not;
using std::logical_or;
using std::make_pair;
using std::make_tuple;
using std::max;
using std::min;
using std::minus;
using std::modulus;
using std::multiplies;
using std::negate;
using std::not_equal_to;
using std::pair;
using std::plus;
using std::tie;
using std::tuple;

template <class T = void> struct minimum {
  template <class _U> __BOTH _U operator()(const _U &, const _U &) const;
};
template <class T = void> struct maximum {
  template <class _U> __BOTH _U operator()(const _U &, const _U &) const;
};
template <class T = void> struct identity {
  template <class _U> __BOTH _U operator()(const _U &) const;
};
template <class Argument, class Result> struct unary_function {};
template <class First, class Second, class Result> struct binary_function {};
template <class T> __BOTH void swap(T &a, T &b) {
  T kept = a;
  a = b;
  b = kept;
}
struct system_error : std::runtime_error {
  using runtime_error::runtime_error;
};

struct __policy {
  __BOTH __policy on(cudaStream_t) const;
  template <class Allocator> __BOTH __policy operator()(Allocator &&) const;
};
constexpr __policy device{}, host{}, seq{};
namespace cuda {
constexpr __policy par{}, par_nosync{};
} // namespace cuda
namespace cpp {
constexpr struct __host_policy : __policy {
} par{};
} // namespace cpp
namespace omp = cpp;
namespace tbb = cpp;

template <class Self, class T, class Reference> struct __iterator {
  typedef std::random_access_iterator_tag iterator_category;
  typedef typename std::remove_cv<T>::type value_type;
  typedef ptrdiff_t difference_type;
  typedef T *pointer;
  typedef Reference reference;

  __BOTH Reference operator*() const, operator[](ptrdiff_t) const;
  __BOTH Self operator+(ptrdiff_t) const, operator-(ptrdiff_t) const, operator++(int),
                                                                      operator--(int);
  __BOTH Self &operator+=(ptrdiff_t), &operator-=(ptrdiff_t), &operator++(), &operator--();
  __BOTH ptrdiff_t operator-(const Self &) const;
  __BOTH bool operator==(const Self &) const, operator!=(const Self &) const,
                                              operator<(const Self &) const;
};

template <class T> class device_ptr;

template <class T> class device_reference {
public:
  __BOTH operator typename std::remove_cv<T>::type() const;
  __BOTH device_ptr<T> operator&() const;
  __BOTH device_reference &operator=(const T &), &operator+=(const T &), &operator-=(const T &),
                          &operator*=(const T &), &operator++();

private:
  T *__address;
};

template <class T> class device_ptr : public __iterator<device_ptr<T>, T, device_reference<T>> {
public:
  __BOTH device_ptr(std::nullptr_t = nullptr) : __address() {}
  __BOTH explicit device_ptr(T *address) : __address(address) {}
  template <class _U> __BOTH device_ptr(const device_ptr<_U> &other) : __address(other.get()) {}
  __BOTH T *get() const { return __address; }
  __BOTH explicit operator bool() const { return __address != nullptr; }

private:
  T *__address;
};

template <class T> __BOTH T *raw_pointer_cast(device_ptr<T> pointer) { return pointer.get(); }
template <class T> __BOTH T *raw_pointer_cast(T *pointer) { return pointer; }
template <class T> __BOTH device_ptr<T> device_pointer_cast(T *pointer) {
  return device_ptr<T>(pointer);
}
template <class T = char> device_ptr<T> device_malloc(size_t count);
template <class T> void device_free(device_ptr<T>);

template <class T, class Pointer, class ConstPointer> class vector_base {
public:
  typedef T value_type;
  typedef size_t size_type;
  typedef Pointer pointer, iterator;
  typedef ConstPointer const_pointer, const_iterator;
  typedef typename std::iterator_traits<Pointer>::reference reference;
  typedef typename std::iterator_traits<ConstPointer>::reference const_reference;

  ~vector_base();
  size_t size() const, capacity() const;
  bool empty() const;
  Pointer data(), begin(), end();
  ConstPointer data() const, begin() const, end() const, cbegin() const, cend() const;
  std::reverse_iterator<Pointer> rbegin(), rend();
  reference operator[](size_t), front(), back();
  const_reference operator[](size_t) const, front() const, back() const;
  void resize(size_t), resize(size_t, const T &), reserve(size_t), clear(), shrink_to_fit(),
      push_back(const T &), pop_back(), swap(vector_base &);
  template <class... Arguments> void assign(Arguments...);
  template <class... Arguments> Pointer insert(Arguments...);
  template <class... Arguments> Pointer erase(Arguments...);
  template <class... Other> bool operator==(const vector_base<Other...> &) const;

private:
  T *__elements;
  size_t __size, __capacity;
};

#define __VECTOR(name, Pointer, ConstPointer)                                                    \
  template <class T, class Allocator = void> class name                                          \
      : public vector_base<T, Pointer, ConstPointer> {                                           \
  public:                                                                                        \
    name();                                                                                      \
    explicit name(size_t count);                                                                 \
    name(size_t count, const T &value);                                                          \
    name(std::initializer_list<T>);                                                              \
    name(const name &);                                                                          \
    template <class... Other> name(const vector_base<Other...> &);                               \
    template <class... Other> name(const std::vector<Other...> &);                               \
    template <class Iterator, class = typename std::iterator_traits<Iterator>::value_type> name( \
        Iterator first, Iterator last);                                                          \
    name &operator=(const name &);                                                               \
    template <class... Other> name &operator=(const vector_base<Other...> &);                    \
    template <class... Other> name &operator=(const std::vector<Other...> &);                    \
  };
__VECTOR(device_vector, device_ptr<T>, device_ptr<const T>)
__VECTOR(host_vector, T *, const T *)
#undef __VECTOR

template <class Iterator> using __value = typename std::iterator_traits<Iterator>::value_type;
template <class Tuple> struct __values;
template <class... Iterators> struct __values<tuple<Iterators...>> {
  typedef tuple<__value<Iterators>...> type;
};

#define __ITERATOR(name, Value, ...)                                  \
  struct name : __iterator<name<__VA_ARGS__>, Value, Value> {         \
    template <class... Arguments> __BOTH explicit name(Arguments...); \
    Value __position;                                                 \
  }
template <class T> __ITERATOR(counting_iterator, T, T);
template <class T> __ITERATOR(constant_iterator, T, T);
template <class T = int> __ITERATOR(discard_iterator, T, T);
template <class Tuple> __ITERATOR(zip_iterator, typename __values<Tuple>::type, Tuple);
template <class Elements, class Indices> __ITERATOR(permutation_iterator, __value<Elements>,
                                                    Elements, Indices);
template <class Function, class Base> __ITERATOR(transform_iterator, __value<Base>, Function, Base);
#undef __ITERATOR

template <class T> __BOTH counting_iterator<T> make_counting_iterator(T);
template <class T> __BOTH constant_iterator<T> make_constant_iterator(T);
__BOTH discard_iterator<> make_discard_iterator(size_t = 0);
template <class... Iterators> __BOTH zip_iterator<tuple<Iterators...>>
    make_zip_iterator(tuple<Iterators...>);
template <class... Iterators> __BOTH zip_iterator<tuple<Iterators...>>
make_zip_iterator(Iterators...);
template <class Elements, class Indices> __BOTH permutation_iterator<Elements, Indices>
    make_permutation_iterator(Elements, Indices);
template <class Base, class Function> __BOTH transform_iterator<Function, Base>
    make_transform_iterator(Base, Function);

// The type of an algorithm's argument, counted from after any policy.
template <size_t Index, class First, class... Rest>
struct __nth
    : std::tuple_element<Index + std::is_same<First, __policy>::value, tuple<First, Rest...>> {};

#define __ARGUMENT(index) typename __nth<index, Arguments...>::type
#define __ALGORITHM(name, ...) template <class... Arguments> __BOTH __VA_ARGS__ name(Arguments...);
__ALGORITHM(fill, void)
__ALGORITHM(fill_n, void)
__ALGORITHM(for_each, void)
__ALGORITHM(for_each_n, void)
__ALGORITHM(gather, void)
__ALGORITHM(generate, void)
__ALGORITHM(replace, void)
__ALGORITHM(replace_if, void)
__ALGORITHM(reverse, void)
__ALGORITHM(scatter, void)
__ALGORITHM(scatter_if, void)
__ALGORITHM(sequence, void)
__ALGORITHM(sort, void)
__ALGORITHM(sort_by_key, void)
__ALGORITHM(stable_sort, void)
__ALGORITHM(stable_sort_by_key, void)
__ALGORITHM(tabulate, void)
__ALGORITHM(transform, void)
__ALGORITHM(all_of, bool)
__ALGORITHM(any_of, bool)
__ALGORITHM(equal, bool)
__ALGORITHM(is_sorted, bool)
__ALGORITHM(count, ptrdiff_t)
__ALGORITHM(count_if, ptrdiff_t)
__ALGORITHM(find, __ARGUMENT(0))
__ALGORITHM(find_if, __ARGUMENT(0))
__ALGORITHM(lower_bound, __ARGUMENT(0))
__ALGORITHM(max_element, __ARGUMENT(0))
__ALGORITHM(min_element, __ARGUMENT(0))
__ALGORITHM(partition, __ARGUMENT(0))
__ALGORITHM(remove, __ARGUMENT(0))
__ALGORITHM(remove_if, __ARGUMENT(0))
__ALGORITHM(unique, __ARGUMENT(0))
__ALGORITHM(upper_bound, __ARGUMENT(0))
__ALGORITHM(adjacent_difference, __ARGUMENT(2))
__ALGORITHM(copy, __ARGUMENT(2))
__ALGORITHM(copy_if, __ARGUMENT(2))
__ALGORITHM(copy_n, __ARGUMENT(2))
__ALGORITHM(exclusive_scan, __ARGUMENT(2))
__ALGORITHM(inclusive_scan, __ARGUMENT(2))
__ALGORITHM(exclusive_scan_by_key, __ARGUMENT(3))
__ALGORITHM(inclusive_scan_by_key, __ARGUMENT(3))
__ALGORITHM(inner_product, __ARGUMENT(3))
__ALGORITHM(transform_reduce, __ARGUMENT(3))
__ALGORITHM(minmax_element, pair<__ARGUMENT(0), __ARGUMENT(0)>)
__ALGORITHM(unique_by_key, pair<__ARGUMENT(0), __ARGUMENT(2)>)
__ALGORITHM(unique_by_key_copy, pair<__ARGUMENT(3), __ARGUMENT(4)>)
__ALGORITHM(reduce_by_key, pair<__ARGUMENT(3), __ARGUMENT(4)>)
#undef __ALGORITHM
#undef __ARGUMENT

template <class Iterator> __BOTH __value<Iterator> reduce(Iterator, Iterator);
template <class Iterator> __BOTH __value<Iterator> reduce(__policy, Iterator, Iterator);
template <class Iterator, class T, class... Combine> __BOTH T reduce(Iterator, Iterator, T,
                                                                     Combine...);
template <class Iterator, class T, class... Combine> __BOTH T reduce(__policy, Iterator, Iterator,
                                                                     T, Combine...);

inline namespace random {
struct default_random_engine {
  __BOTH explicit default_random_engine(unsigned seed = 1);
  __BOTH unsigned operator()();
  __BOTH void discard(unsigned long long), seed(unsigned);
};
typedef default_random_engine minstd_rand;
template <class T> struct __distribution {
  __BOTH explicit __distribution(T = 0, T = 1);
  template <class Engine> __BOTH T operator()(Engine &);
};
template <class T = int> using uniform_int_distribution = __distribution<T>;
template <class T = double> using uniform_real_distribution = __distribution<T>;
template <class T = double> using normal_distribution = __distribution<T>;
} // namespace random

} // namespace thrust

#undef __BOTH
