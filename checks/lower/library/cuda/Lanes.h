#pragma once

#include "checks/lower/library/Row.h"

namespace indexlint::lower {

/// A shuffle, vote or reduction. It waits for the other lanes, but orders no writes.
NodeId exchange(LibraryCall &call, bool isWholeWarp);
uint8_t atomicFlagsOf(llvm::StringRef name, bool isWithinBlock);
/// A `dim3` or `uint3` as the call's result.
NodeId yieldTriple(LibraryCall &call, llvm::function_ref<NodeId(unsigned axis)> along);

} // namespace indexlint::lower
