#pragma once

#include "checks/lower/library/LibraryCall.h"

namespace indexlint::lower {

/// A number that depends on the GPU.
NodeId deviceProperty(NodeBuilder &nodes, llvm::StringRef label, NodeId lowest, NodeId highest,
                      NodeId typical);

} // namespace indexlint::lower
