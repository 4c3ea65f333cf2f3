#pragma once

#include "checks/lower/library/LibraryCall.h"

namespace indexlint::lower {

/// A value that a library hands to its kernel.
struct Capture {
  NodeId value;
  clang::QualType type;
  std::string name;
};

/// Given the kernel's own lowering, the element's index and the captured values.
using ElementBody =
    llvm::function_ref<std::optional<NodeId>(FunctionLowering &, NodeId, llvm::ArrayRef<NodeId>)>;

/// Launches a made-up kernel with one thread for each of `count` elements. Nothing if `body` gives
/// nothing.
std::optional<NodeId> launchPerElement(LibraryCall &call, NodeId count,
                                       llvm::ArrayRef<Capture> captures, ElementBody body);

} // namespace indexlint::lower
