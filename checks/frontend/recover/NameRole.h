#pragma once

#include "checks/frontend/recover/TokenStream.h"

namespace indexlint::frontend {

enum class NameRole : uint8_t { Value, Type, BaseClass };

/// What an undeclared name must be, to judge by the tokens around it.
NameRole roleOf(const TokenStream &tokens, size_t at, bool isInFunction);

} // namespace indexlint::frontend
