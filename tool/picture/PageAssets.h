#pragma once

#include "llvm/ADT/StringRef.h"

namespace indexlint::page {

/// page.css.
llvm::StringRef pageStyle();
/// This folder's scripts, joined.
llvm::StringRef pageScript();

} // namespace indexlint::page
