#pragma once

#include "checks/lower/library/Row.h"

namespace indexlint::lower {

/// A shuffle, vote or reduction. It waits for the other lanes, but orders no writes.
NodeId exchange(LibraryCall &call, bool isWholeWarp);
/// From a `cuda::thread_scope`. A warp stands for one thread.
Scope scopeNamed(clang::QualType scopes, const llvm::APSInt &value);
/// From the template argument at `position`; the grid if that is none.
Scope scopeOf(clang::QualType type, size_t position);
/// A `dim3` or `uint3` as the call's result.
NodeId yieldTriple(LibraryCall &call, llvm::function_ref<NodeId(unsigned axis)> along);

} // namespace indexlint::lower
