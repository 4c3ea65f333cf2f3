#pragma once

#include <dlfcn.h>

namespace indexlint::record {

/// Looks up the functions of a library that was loaded at run time.
struct SymbolBinder {
  void *library = nullptr;
  /// The last one that it lacks.
  const char *missing = nullptr;

  template <typename Function> void operator()(Function *&function, const char *name) {
    function = reinterpret_cast<Function *>(dlsym(library, name));
    if (function == nullptr)
      missing = name;
  }
};

} // namespace indexlint::record
