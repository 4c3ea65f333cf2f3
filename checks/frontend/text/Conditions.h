#pragma once

#include "checks/frontend/text/Directives.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <cstdint>
#include <optional>
#include <string>

namespace indexlint::frontend {

struct Macro {
  enum class State : uint8_t { Undefined, Defined, Unknown };

  State state = State::Undefined;
  /// What a defined one stands for.
  std::string text = {};
};

using MacroTable = llvm::function_ref<Macro(llvm::StringRef name)>;

/// What an `#if`, an `#ifdef` or one of their kin tests, as an `#if` would spell it.
std::string conditionOf(const Directive &test);

/// All that must hold for the preprocessor to keep the text at an offset, include guards apart.
/// Empty if nothing must.
std::string conditionAt(llvm::ArrayRef<Directive> directives, size_t offset);

/// Nothing if it depends on what is unknown, or on a macro with parameters.
std::optional<bool> valueOfCondition(llvm::StringRef condition, MacroTable macros);

} // namespace indexlint::frontend
