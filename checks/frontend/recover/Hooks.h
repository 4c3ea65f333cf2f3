#pragma once

#include "checks/frontend/recover/CallRecovery.h"

// Clang has no callback where it gives up on a name or an expression. The linker therefore sends
// the calls that other parts of Clang make to some functions through the files named *Hooks.cpp,
// from which CMakeLists.txt reads their symbols.

// Declares `original::name`, and begins the function that takes its place.
#define INDEXLINT_HOOK(symbol, Result, name, ...)                                                  \
  namespace original {                                                                             \
  Result name(__VA_ARGS__) asm("__real_" symbol);                                                  \
  }                                                                                                \
  Result name(__VA_ARGS__) asm("__wrap_" symbol);                                                  \
  Result name(__VA_ARGS__)

namespace indexlint::frontend {

/// While one lives, the hooks turn to its parts. Otherwise only that of `static_assert` acts.
class RecoveryHooks {
public:
  RecoveryHooks(AbsentNames &names, CallRecovery &calls) : names(names), calls(calls) {
    active = this;
  }
  RecoveryHooks(const RecoveryHooks &) = delete;
  RecoveryHooks &operator=(const RecoveryHooks &) = delete;
  ~RecoveryHooks() { active = nullptr; }

  static inline thread_local RecoveryHooks *active = nullptr;

  AbsentNames &names;
  CallRecovery &calls;
};

} // namespace indexlint::frontend
