// Shorthands for the built-in headers, in C as in C++.
#pragma once

// __INDEXLINT_CALLS(Result, a, b) declares functions that take any arguments. It serves for calls
// that have no bearing on an index and only need to parse.
#ifdef __cplusplus
#define __INDEXLINT_DEFAULT(value) = value
#define __INDEXLINT_CALLS(Result, first, ...) \
  typedef Result __indexlint_##first(...);    \
  extern "C" __indexlint_##first first, __VA_ARGS__
#else
#define __INDEXLINT_DEFAULT(value)
#define __INDEXLINT_CALLS(Result, first, ...) \
  typedef Result __indexlint_##first();       \
  extern __indexlint_##first first, __VA_ARGS__
#endif

// Each is usable with or without its tag.
#define __INDEXLINT_ENUM(name, ...) typedef enum name { __VA_ARGS__ } name
#define __INDEXLINT_STRUCT(name, ...) \
  typedef struct name {               \
    __VA_ARGS__                       \
  } name
#define __INDEXLINT_HANDLE(name) typedef struct __indexlint_##name *name
