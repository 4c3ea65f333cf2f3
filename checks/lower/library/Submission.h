#pragma once

#include "checks/lower/FunctionLowering.h"

// Says which stream a call's work goes into, and whether the host waits for it.

namespace indexlint::lower {

struct Queue {
  NodeId stream;
  std::string name = {};
  std::optional<NodeId> mayStartEarly = std::nullopt;
};

/// The CUDA libraries' status codes, all of which are 0 for success.
bool isStatusCode(clang::QualType type);
bool isStream(clang::QualType type);
/// What an algorithm of Thrust's surely touches, given its lowered arguments. Nothing unless it
/// runs on the device. It is defined beside Thrust's rows.
std::optional<Steps> touchesOfAlgorithm(FunctionLowering &lowering, const CallSite &site,
                                        llvm::ArrayRef<NodeId> arguments);
/// For a device-wide call of CUB's, whose first argument is its scratch memory.
bool usesScratch(const CallSite &site);

/// `value` is given where the expression has been lowered already.
Queue queueOf(FunctionLowering &lowering, const clang::Expr &stream,
              std::optional<NodeId> value = std::nullopt);
NodeId streamOp(FunctionLowering &lowering, StreamOp op, llvm::ArrayRef<NodeId> operands = {});
NodeId submit(FunctionLowering &lowering, const Queue &queue, SourceRange range, int64_t flags = 0);
/// For a library's call that has made work. `queue` is the one that its arguments name.
NodeId submission(FunctionLowering &lowering, const CallSite &site, std::optional<Queue> queue);
/// For a library's call that has no row.
NodeId withStreamEffects(FunctionLowering &lowering, const CallSite &site, NodeId call);
/// Yields `result` after the step.
NodeId followedBy(NodeBuilder &nodes, NodeId result, NodeId step);

} // namespace indexlint::lower
