#pragma once

#include "checks/lower/FunctionLowering.h"

#include <optional>

// What library functions do, in the terms of a Program. Each returns nothing for a call that it
// does not know.

namespace indexlint::lower {

/// The CUDA runtime's host API, and where a program gets its inputs.
std::optional<NodeId> summariseHostCall(FunctionLowering &lowering, const CallSite &call);
/// Coordinates, barriers, atomics, lane exchanges and cooperative groups.
std::optional<NodeId> summariseDeviceCall(FunctionLowering &lowering, const CallSite &call);
/// The warp-wide matrix operations of `nvcuda::wmma`.
std::optional<NodeId> summariseMatrixCall(FunctionLowering &lowering, const CallSite &call);
/// A thread's own asynchronous copies, which wait for no other thread.
std::optional<NodeId> summarisePipelineCall(FunctionLowering &lowering, const CallSite &call);
/// Vectors, smart pointers and tensors.
std::optional<NodeId> summariseContainerCall(FunctionLowering &lowering, const CallSite &call);
/// Maths, vector types, and any other function of plain values.
std::optional<NodeId> summariseValueCall(FunctionLowering &lowering, const CallSite &call);

/// Empty, unless the call launches kernels in a way that is not followed.
llvm::StringRef whyLaunchIsForeign(const CallSite &call);

/// Evaluates the call's arguments for their effects, and then `result`.
NodeId afterArguments(FunctionLowering &lowering, const CallSite &call, NodeId result);
/// What a pointer argument points to, as a note shows it: `a[i]` for `&a[i]`.
Spelled spellTarget(FunctionLowering &lowering, const clang::Expr &pointer);
/// The type that a pointer argument pointed to before it was converted to `void *`.
clang::QualType pointeeOf(const clang::Expr &pointer);

} // namespace indexlint::lower
