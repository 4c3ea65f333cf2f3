#include "checks/evaluate/calls/Preparer.h"

#include "llvm/Support/SaveAndRestore.h"

namespace indexlint::evaluate {
namespace {

/// The routine and all that it calls, as far as the joined files have them.
llvm::SetVector<const Function *> reachedFrom(link::Linker &linker, link::Routine routine) {
  constexpr size_t kMostFunctions = 400;
  std::vector<link::Routine> pending{routine};
  llvm::SetVector<const Function *> reached;
  while (!pending.empty() && reached.size() < kMostFunctions) {
    const link::Routine next = pending.back();
    pending.pop_back();
    if (!next->isKernel && reached.insert(next.function))
      for (const uint32_t callee : linker.callsOf(next).callees)
        pending.push_back(linker.resolve(next.unit, callee));
  }
  return reached;
}

bool allocatesOnDevice(const Function *function) {
  return llvm::any_of(function->nodes, [](const Node &node) {
    return node.op == Op::Allocate && static_cast<MemorySpace>(node.detail) == MemorySpace::Global;
  });
}

/// For an address within `*this`, its offset.
std::optional<int64_t> memberOffset(const Function &method, NodeId id) {
  const Node &node = method.nodes[id];
  if (node.op == Op::Load) {
    const Node &held = method.nodes[node.operands[0]];
    return held.op == Op::Local && held.value == 0 ? std::optional<int64_t>(0) : std::nullopt;
  }
  if (node.op != Op::Offset || method.nodes[node.operands[1]].op != Op::Constant)
    return std::nullopt;
  const std::optional<int64_t> outer = memberOffset(method, node.operands[0]);
  return outer ? std::optional(*outer + (method.nodes[node.operands[1]].value * node.value))
               : outer;
}

/// Whether the node only reads what that operand points to.
bool onlyReads(const Node &user, size_t position) {
  return user.op == Op::Load || user.op == Op::Offset || user.op == Op::Launch ||
         ((user.op == Op::Copy || user.op == Op::CopyBytes) && position == 1);
}

std::set<int64_t> membersSetBy(const Function &method, const Program &program) {
  std::set<int64_t> offsets;
  for (const Node &user : method.nodes)
    for (const auto [position, operand] : llvm::enumerate(user.operands)) {
      const std::optional<int64_t> offset = memberOffset(method, operand);
      if (!offset || onlyReads(user, position))
        continue;
      offsets.insert(*offset);
      if (user.op == Op::Copy)
        for (const Layout::Leaf &leaf : program.layouts[user.value].leaves)
          offsets.insert(*offset + leaf.offset);
    }
  return offsets;
}

} // namespace

const Preparations::Class &Preparations::classOf(link::Routine firstMethod) {
  const auto [entry, isNew] = classes.try_emplace(firstMethod.function);
  if (!isNew)
    return entry->second;
  for (const uint32_t index : firstMethod->preparers) {
    const link::Routine other = linker.resolve(firstMethod.unit, index);
    for (const int64_t offset : other->isConstructor
                                    ? std::set<int64_t>()
                                    : membersSetBy(*other.function, linker.program(other.unit)))
      entry->second.setters[offset].push_back(other.function);
    if (other->definition != Definition::Here || other->differsOnHost)
      continue;
    auto reached = reachedFrom(linker, other);
    if (const bool allocates = llvm::any_of(reached, allocatesOnDevice);
        allocates || other->isConstructor)
      entry->second.candidates.push_back({other, std::move(reached), allocates});
  }
  return entry->second;
}

std::optional<Preparation> Preparations::find(link::Routine method, bool needsShape) {
  // Nobody calls so many before each method.
  constexpr size_t kMostCandidates = 64;
  if (!method->firstMethod)
    return std::nullopt;
  const Class &own =
      classOf({&linker.program(method.unit).functions[*method->firstMethod], method.unit});
  if (own.candidates.size() > kMostCandidates)
    return std::nullopt;
  Preparation found;
  bool constructorAllocates = false;
  std::vector<link::Routine> candidates;
  const auto ownCalls = reachedFrom(linker, method);
  llvm::DenseSet<const Function *> helpers(ownCalls.begin(), ownCalls.end());
  for (const auto &[other, reached, allocates] : own.candidates) {
    if (other->isConstructor) {
      if (!found.constructor || (allocates && !constructorAllocates)) {
        found.constructor = other;
        constructorAllocates = allocates;
        helpers.insert_range(reached);
      }
    } else if (!reached.contains(method.function)) {
      candidates.push_back(other);
      helpers.insert_range(llvm::drop_begin(reached));
    }
  }
  llvm::copy_if(candidates, std::back_inserter(found.allocators),
                [&](link::Routine each) { return !helpers.contains(each.function); });
  if (!constructorAllocates && found.allocators.empty() && !(needsShape && found.constructor))
    return std::nullopt;
  for (const link::Routine allocator : found.allocators)
    helpers.insert(allocator.function);
  for (const auto &[offset, setters] : own.setters)
    if (llvm::any_of(setters, [&](const Function *each) { return !helpers.contains(each); }))
      found.settableMembers.insert(offset);
  return found;
}

std::vector<Expr> Preparer::argumentsFor(link::Routine routine) {
  std::vector<Expr> arguments = calls.unknownArguments(routine);
  for (auto [argument, parameter, local] :
       llvm::zip(arguments, routine->parameters, routine->locals))
    if (!local.name.empty())
      argument =
          shared.try_emplace({local.name, parameter.type.kind, parameter.type.bits}, argument)
              .first->second;
  return arguments;
}

std::vector<Expr> Preparer::prepare(link::Routine method, const Preparation &preparation) {
  const std::vector<Expr> arguments = argumentsFor(method);
  const ObjectId object = arguments.front().index();
  const llvm::SaveAndRestore quiet(machine.probeDepth, machine.probeDepth + 1);
  if (const auto &constructor = preparation.constructor)
    calls.invoke(*constructor, argumentsFor(*constructor), kVoid, {});
  for (const Cell &cell : memory.contents(state.store, object).cells)
    if (cell.type.isInteger() && preparation.settableMembers.contains(cell.offset))
      memory.fill(state.store, object, Interval::point(cell.offset), cell.type.bytes(),
                  Filling::Parameter);
  for (const link::Routine allocator : preparation.allocators)
    calls.invoke(allocator, argumentsFor(allocator), kVoid, {});
  return arguments;
}

} // namespace indexlint::evaluate
