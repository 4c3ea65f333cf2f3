#pragma once

#include "checks/lower/NodeBuilder.h"
#include "checks/model/program/Ptx.h"

namespace indexlint::lower {

/// Gives the value of an instruction's operand, or for one in brackets its address.
using OperandReader = llvm::function_ref<std::optional<NodeId>(llvm::StringRef)>;

/// For an instruction that arrives or waits, or starts a bulk copy. It yields what the instruction
/// leaves in its first operand, if anything. Nothing for a form that is not followed.
std::optional<NodeId> lowerGate(NodeBuilder &nodes, const ptx::Instruction &instruction,
                                SourceRange range, OperandReader read);

} // namespace indexlint::lower
