#include "checks/link/CodeHashes.h"

#include "llvm/ADT/Hashing.h"

namespace indexlint::link {
namespace {

size_t hashOf(SourceRange range) {
  return llvm::hash_combine(range.file, range.line, range.column);
}

} // namespace

size_t CodeHashes::ofLayout(size_t unit, size_t index) {
  const Layout &layout = linker.program(unit).layouts[index];
  size_t hash = llvm::hash_combine(layout.bytes, layout.alignment, layout.isComplete);
  for (const Layout::Leaf &leaf : layout.leaves)
    hash = llvm::hash_combine(hash, leaf.offset, leaf.type.kind, leaf.type.bits);
  return hash;
}

size_t CodeHashes::ofNode(Routine routine, const Node &node) {
  size_t value = node.value;
  if (node.op == Op::Function) {
    value = of(linker.resolve(routine.unit, node.value));
  } else if (node.op == Op::Copy) {
    value = ofLayout(routine.unit, node.value);
  } else if (node.op == Op::Call) {
    value = node.value != 0 ? 1 : 0;
  } else if (node.op == Op::Global) {
    // Each instantiation has shared arrays of its own.
    const Global &global = linker.program(routine.unit).globals[node.value];
    value = global.space == MemorySpace::Shared
                ? llvm::hash_combine(hashOf(global.variable.range), global.variable.bytes)
                : llvm::hash_value(&global);
  }
  return llvm::hash_combine(node.op, node.detail, node.type.kind, node.type.bits, value,
                            hashOf(node.range), node.op == Op::Unknown ? node.text : "",
                            llvm::hash_combine_range(node.operands));
}

size_t CodeHashes::of(Routine routine) {
  // Within a recursion, a function is like itself alone.
  const auto [entry, isNew] =
      hashes.try_emplace(routine.function, llvm::hash_value(routine.function));
  if (!isNew || routine->definition != Definition::Here)
    return entry->second;
  size_t hash = llvm::hash_combine(hashOf(routine->range), routine->guess, routine->body,
                                   routine->usesPackedMembers);
  for (const Parameter &parameter : routine->parameters)
    hash = llvm::hash_combine(hash, parameter.type.kind, parameter.type.bits,
                              parameter.layout ? ofLayout(routine.unit, *parameter.layout) : 0);
  for (const Variable &local : routine->locals)
    hash = llvm::hash_combine(hash, local.bytes, local.isSizeGuessed);
  for (const Node &node : routine->nodes)
    hash = llvm::hash_combine(hash, ofNode(routine, node));
  return hashes[routine.function] = hash;
}

} // namespace indexlint::link
