#pragma once

#include "checks/contracts/Samples.h"
#include "checks/model/symbolic/Entry.h"
#include "checks/model/symbolic/ExprWalk.h"

namespace indexlint::contracts {

/// The unknowns that a call of the entry point fixes.
ExprSet sizesOf(const Entry &entry);

Handle handleOf(const Entry &entry, Expr size);
Handle handleOf(const Entry &entry, const Launch &launch, BufferId buffer);
/// Which of the known ones is the same: an argument by its position, a member by its place and
/// name.
std::optional<uint32_t> find(llvm::ArrayRef<Handle> known, const Handle &wanted);

std::string signatureOf(const Function &function);
std::vector<std::string> parameterNamesOf(const Function &function);

/// Its link name. A static function has none, so it is NAME@KERNEL, which tells instantiations
/// apart.
std::string identityOf(const Entry &entry);

/// Whether a contract speaks of the buffer. The rules look after those that the code allocates.
bool isOfCaller(const Buffer &buffer);

} // namespace indexlint::contracts
