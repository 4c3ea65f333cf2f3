#pragma once

#include "checks/contracts/Samples.h"
#include "checks/model/symbolic/Entry.h"
#include "checks/model/symbolic/ExprWalk.h"

namespace indexlint::contracts {

/// The unknowns that a call of the entry point fixes.
ExprSet sizesOf(const Entry &entry);

Handle handleOf(const Entry &entry, Expr size);
Handle handleOf(const Entry &entry, const Launch &launch, BufferId buffer);
Handle handleOf(const Entry &entry, BufferId buffer, llvm::StringRef name);
/// As today's source would name it.
std::string nameOf(const Entry &entry, const Handle &handle);
/// Whether it is reached from the arguments, and so is the callers' own.
bool isOfArguments(const Handle &handle);
/// Which of the known ones is the same: an argument by its position, a member by its place and
/// name.
std::optional<uint32_t> find(llvm::ArrayRef<Handle> known, const Handle &wanted);

std::string signatureOf(const Function &function);
std::vector<std::string> parameterNamesOf(const Function &function);

/// Whether its parameters are of the old types, and in the old order.
bool takesSameCalls(const Function &function, const EntrySamples &before);

/// Its link name. A static function has none, so it is NAME@KERNEL, which tells instantiations
/// apart.
std::string identityOf(const Entry &entry);

/// How often it gives its callers' memory to code that is not followed, and that may write it.
uint64_t unseenWritersOf(const Entry &entry);

/// Whether a contract speaks of the buffer. The rules look after those that the code allocates.
bool isOfCaller(const Buffer &buffer);

} // namespace indexlint::contracts
