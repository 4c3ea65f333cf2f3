#include "checks/link/CallGraph.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::link {
namespace {

llvm::BitVector closure(llvm::BitVector set,
                        llvm::function_ref<llvm::ArrayRef<uint32_t>(uint32_t)> neighboursOf) {
  llvm::SmallVector<uint32_t> pending(set.set_bits());
  while (!pending.empty())
    for (const uint32_t next : neighboursOf(pending.pop_back_val()))
      if (!set.test(next)) {
        set.set(next);
        pending.push_back(next);
      }
  return set;
}

std::vector<uint32_t> globalsWrittenBy(const Function &function, const Program &program) {
  std::vector<uint32_t> written;
  for (const Node &user : function.nodes) {
    for (auto [position, id] : llvm::enumerate(user.operands)) {
      const bool isCopied = (user.op == Op::Copy || user.op == Op::CopyBytes) && position == 1;
      if (user.op == Op::Load || user.op == Op::Offset || isCopied)
        continue;
      const Node *address = &function.nodes[id];
      while (address->op == Op::Offset)
        address = &function.nodes[address->operands[0]];
      if (address->op == Op::Global && !program.globals[address->value].isConst &&
          !llvm::is_contained(written, address->value))
        written.push_back(address->value);
    }
  }
  return written;
}

CallGraph::Entry summarise(const Function &function, const Program &program) {
  CallGraph::Entry entry;
  if (function.definition == Definition::Library)
    return entry;
  if (function.isExported && !function.isMain())
    entry.linkName = function.linkName;
  entry.isDefined = function.definition != Definition::Elsewhere;
  entry.isKernel = function.isKernel;
  entry.firstMethod = function.firstMethod;
  entry.preparers = function.preparers;
  entry.takesSizes = takesSizes(function);
  entry.writtenGlobals = globalsWrittenBy(function, program);
  for (const Node &node : function.nodes) {
    if (node.op == Op::Launch)
      entry.hasLaunch = true;
    else if (node.op == Op::Function)
      entry.callees.push_back(node.value);
    else if (node.op == Op::Global && program.globals[node.value].initialiser)
      entry.callees.push_back(*program.globals[node.value].initialiser);
  }
  llvm::sort(entry.callees);
  entry.callees.erase(llvm::unique(entry.callees), entry.callees.end());
  return entry;
}

} // namespace

llvm::BitVector CallGraph::select(llvm::function_ref<bool(const Entry &)> isWanted) const {
  llvm::BitVector set;
  for (const Entry &entry : entries)
    set.push_back(isWanted(entry));
  return set;
}

llvm::BitVector CallGraph::withCallers(llvm::BitVector set) const {
  std::vector<std::vector<uint32_t>> callers(entries.size());
  for (const auto [index, entry] : llvm::enumerate(entries))
    for (const uint32_t callee : entry.callees)
      callers[callee].push_back(index);
  return closure(std::move(set), [&](uint32_t index) { return llvm::ArrayRef(callers[index]); });
}

llvm::BitVector CallGraph::withCallees(llvm::BitVector set) const {
  return closure(std::move(set),
                 [&](uint32_t index) { return llvm::ArrayRef(entries[index].callees); });
}

llvm::BitVector CallGraph::dispatchers() const {
  constexpr ptrdiff_t kFewestChoices = 32;
  return withCallers(select([&](const Entry &caller) {
    return llvm::count_if(caller.callees, [&](uint32_t callee) {
             const Entry &entry = entries[callee];
             return !entry.isDefined && entry.takesSizes && !entry.givesValue;
           }) >= kFewestChoices;
  }));
}

CallGraph callGraphOf(const Program &program) {
  CallGraph graph;
  for (const Function &function : program.functions)
    graph.entries.push_back(summarise(function, program));
  for (const Function &function : program.functions) {
    llvm::BitVector isCalled(function.nodes.size());
    for (const Node &node : function.nodes) {
      if (node.op != Op::Call)
        continue;
      isCalled.set(node.operands[0]);
      if (const Node &callee = function.nodes[node.operands[0]]; callee.op == Op::Function)
        graph.entries[callee.value].givesValue |= !node.type.isVoid();
    }
    for (const auto [id, node] : llvm::enumerate(function.nodes))
      if (node.op == Op::Function && !isCalled[id])
        graph.entries[node.value].isHandedOut = true;
  }
  return graph;
}

bool takesSizes(const Function &function) {
  return std::ranges::any_of(function.parameters, [](const Parameter &parameter) {
    return parameter.type.isInteger() || parameter.layout.has_value();
  });
}

} // namespace indexlint::link
