#pragma once

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace indexlint::frontend {

/// Whether it names a function or a macro that does what `<<<...>>>` does.
inline bool isLaunchCall(llvm::StringRef name) {
  return (name.consume_front("cuda") || name.consume_front("cu") || name.consume_front("hip")) &&
         (name.starts_with("LaunchKernel") || name.starts_with("LaunchCooperativeKernel"));
}

} // namespace indexlint::frontend
