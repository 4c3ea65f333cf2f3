#include "checks/lower/AssemblyGates.h"

namespace indexlint::lower {
namespace {

using ptx::Effect;

class GateInstruction {
public:
  GateInstruction(NodeBuilder &nodes, const ptx::Instruction &instruction, SourceRange range,
                  llvm::ArrayRef<NodeId> given)
      : nodes(nodes), instruction(instruction), range(range), given(given) {}

  std::optional<NodeId> lower() {
    switch (instruction.effect()) {
    case Effect::OwnWait:
      return ownWait();
    case Effect::MemoryBarrier:
      return given.empty() ? std::nullopt : memoryBarrier();
    case Effect::BulkCopy:
      return bulkCopy();
    case Effect::ClusterBarrier:
      return nodes.gate(instruction.has("arrive") ? GateOp::ClusterArrive : GateOp::ClusterWait, {},
                        range, Scope::Cluster);
    default:
      if (given.empty() || instruction.has("red"))
        return std::nullopt;
      return gate(instruction.has("arrive") ? GateOp::NamedArrive : GateOp::NamedSync,
                  {given[0], operandOr(1, 0)});
    }
  }

private:
  NodeId gate(GateOp op, llvm::ArrayRef<NodeId> operands = {}) {
    return nodes.gate(op, operands, range,
                      instruction.has("cluster") ? Scope::Cluster : Scope::Block);
  }
  NodeId operandOr(size_t position, int64_t otherwise) {
    return position < given.size() ? given[position] : nodes.constant(otherwise);
  }

  NodeId ownWait() {
    if (instruction.mnemonic() == "griddepcontrol")
      return gate(instruction.has("wait") ? GateOp::AwaitLaunch : GateOp::Trigger);
    if (instruction.has("commit_group"))
      return gate(GateOp::Commit);
    const NodeId wait = gate(GateOp::AwaitCopies, operandOr(0, 0));
    return instruction.has("wait_all") ? nodes.sequence({gate(GateOp::Commit), wait}) : wait;
  }

  std::optional<NodeId> bulkCopy() {
    if (given.size() != 4 || instruction.opcode.contains("multicast"))
      return std::nullopt;
    return nodes.sequence(
        {nodes.asynchronousCopy(given[0], given[1], given[2], range),
         gate(GateOp::Attach, given[3]),
         gate(GateOp::Expect,
              {given[3], nodes.binary(Operator::Subtract, nodes.constant(0), given[2])})});
  }

  std::optional<NodeId> memoryBarrier() {
    const NodeId barrier = given[0];
    const NodeId one = nodes.constant(1);
    if (instruction.has("init"))
      return nodes.sequence(
          {nodes.store(barrier, nodes.cast(kUInt64, operandOr(1, 0)), {range, {}}),
           gate(GateOp::Init, {barrier, operandOr(1, 0)})});
    // A thread may as well test only once the phase has ended.
    if (instruction.has("test_wait") || instruction.has("try_wait"))
      return nodes.sequence(
          {gate(GateOp::Wait, {barrier, operandOr(1, 0)}), nodes.constant(1, kBool)});
    Steps steps;
    if (instruction.mnemonic() == "cp") {
      steps.push_back(gate(GateOp::Attach, barrier));
      if (instruction.has("noinc"))
        steps.push_back(gate(GateOp::Arrive, {barrier, one}));
      return nodes.after(steps, nodes.nothing());
    }
    const bool expects = instruction.has("expect_tx");
    if (expects)
      steps.push_back(gate(GateOp::Expect, {barrier, operandOr(1, 0)}));
    if (instruction.has("arrive"))
      steps.push_back(gate(GateOp::Arrive, {barrier, expects ? one : operandOr(1, 1)}));
    return steps.empty() || instruction.has("arrive_drop") ? std::nullopt
                                                           : std::optional(nodes.sequence(steps));
  }

  NodeBuilder &nodes;
  const ptx::Instruction &instruction;
  SourceRange range;
  /// Without the result.
  llvm::ArrayRef<NodeId> given;
};

} // namespace

std::optional<NodeId> lowerGate(NodeBuilder &nodes, const ptx::Instruction &instruction,
                                SourceRange range, OperandReader read) {
  const bool hasResult = instruction.effect() == Effect::MemoryBarrier &&
                         !instruction.operands.empty() && !instruction.operands[0].starts_with("[");
  Steps given;
  for (const llvm::StringRef operand : llvm::drop_begin(instruction.operands, hasResult ? 1 : 0)) {
    const std::optional<NodeId> value = read(operand);
    if (!value)
      return std::nullopt;
    given.push_back(*value);
  }
  return GateInstruction(nodes, instruction, range, given).lower();
}

} // namespace indexlint::lower
