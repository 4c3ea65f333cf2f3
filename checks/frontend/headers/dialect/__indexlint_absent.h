// What the names of a missing header are taken for. Nothing here has a meaning until
// checks/lower/library/Absent.cpp gives it one.
#pragma once

#include <type_traits>

#define __INDEXLINT_ANYWHERE __attribute__((host)) __attribute__((device))

namespace __indexlint {

// Each type has a hash of its name. Values have 0, and the results of arithmetic 1.
template <unsigned long Name> struct Absent;
template <unsigned long Name> struct AbsentBase {
  AbsentBase() = default;
  template <class... Arguments> __INDEXLINT_ANYWHERE AbsentBase(Arguments &&...);
  __INDEXLINT_ANYWHERE Absent<0> *operator->() const;
};

template <class T> struct is_absent : std::false_type {};
template <unsigned long Name> struct is_absent<Absent<Name>> : std::true_type {};
template <class T> using if_integer =
    typename std::enable_if<std::is_integral<typename std::decay<T>::type>::value, int>::type;

// It may be a number, a pointer, a function or a struct with any members.
template <unsigned long Name> struct __attribute__((packed)) Absent {
  void *__pointer;
  long __number;

  Absent() = default;
  template <class... Arguments> __INDEXLINT_ANYWHERE Absent(Arguments &&...);
  template <class T, if_integer<T> = 0> constexpr Absent(T &&number) : __pointer(), __number(number) {}
  template <class T> __INDEXLINT_ANYWHERE Absent &operator=(T &&);

  constexpr operator long() const { return __number; }
  template <class T, if_integer<T> = 0> constexpr operator T() const { return T(__number); }
  template <class T, typename std::enable_if<!std::is_integral<T>::value && !is_absent<T>::value, long>::type = 0>
  __INDEXLINT_ANYWHERE operator T() const;

  template <class... Arguments> __INDEXLINT_ANYWHERE Absent<0> &operator()(Arguments &&...) const;
  template <class T> __INDEXLINT_ANYWHERE Absent<0> &operator[](const T &) const;
  __INDEXLINT_ANYWHERE Absent *operator->() const;
  __INDEXLINT_ANYWHERE Absent &operator*() const, &operator++(), &operator--();
  __INDEXLINT_ANYWHERE Absent operator++(int), operator--(int);
  __INDEXLINT_ANYWHERE Absent<1> operator-() const, operator+() const, operator~() const;
  __INDEXLINT_ANYWHERE Absent<0> &begin() const, &end() const;
};

// Converts without the choice that a constructor's call leaves.
__INDEXLINT_ANYWHERE dim3 extent(dim3);

// What a name is while its template arguments are read.
struct AbsentTemplates {
  template <class...> using type = Absent<0>;
  template <class...> static void value();
};

template <class A, class B, class Result> using if_absent =
    typename std::enable_if<is_absent<A>::value || is_absent<B>::value, Result>::type;
template <class T> struct keeps_type
    : std::integral_constant<bool, std::is_floating_point<T>::value || std::is_pointer<T>::value> {};
template <class A, class B> using arithmetic_result = typename std::conditional<
    keeps_type<A>::value, A, typename std::conditional<std::is_floating_point<B>::value, B, Absent<1>>::type>::type;

#define __INDEXLINT_ARITHMETIC(symbol)                                                                 \
  template <class A, class B> __INDEXLINT_ANYWHERE                                                     \
      if_absent<typename std::decay<A>::type, B, arithmetic_result<typename std::decay<A>::type, B>>  \
      operator symbol(A &&, const B &);                                                                \
  template <class A, class B> __INDEXLINT_ANYWHERE if_absent<A, B, A &> operator symbol##=(A &, const B &);
#define __INDEXLINT_RELATION(symbol) \
  template <class A, class B> __INDEXLINT_ANYWHERE if_absent<A, B, bool> operator symbol(const A &, const B &);
__INDEXLINT_ARITHMETIC(+)
__INDEXLINT_ARITHMETIC(-)
__INDEXLINT_ARITHMETIC(*)
__INDEXLINT_ARITHMETIC(/)
__INDEXLINT_ARITHMETIC(%)
__INDEXLINT_ARITHMETIC(&)
__INDEXLINT_ARITHMETIC(|)
__INDEXLINT_ARITHMETIC(^)
__INDEXLINT_ARITHMETIC(<<)
__INDEXLINT_ARITHMETIC(>>)
__INDEXLINT_RELATION(==)
__INDEXLINT_RELATION(!=)
__INDEXLINT_RELATION(<)
__INDEXLINT_RELATION(<=)
__INDEXLINT_RELATION(>)
__INDEXLINT_RELATION(>=)
#undef __INDEXLINT_ARITHMETIC
#undef __INDEXLINT_RELATION

} // namespace __indexlint

#undef __INDEXLINT_ANYWHERE
