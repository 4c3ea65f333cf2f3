#include "checks/execute/code/LocalUses.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::execute {
namespace {

constexpr uint8_t kAnyUse = kTested | kUsed | kWrittenThrough;

bool namesLocal(const Node &node) { return node.op == Op::Local || node.op == Op::Declare; }

bool takesValue(const Node &node, size_t position, bool isWanted) {
  const bool passesOn = isWanted && !node.type.isVoid();
  switch (node.op) {
  case Op::Sequence:
    return position + 1 == node.operands.size() && passesOn;
  case Op::If:
    return position == 0 || passesOn;
  case Op::Finally:
  case Op::Try:
  case Op::Label:
    return position == 0 && passesOn;
  case Op::Loop:
    return position == 0;
  case Op::Case:
    return position != 0;
  default:
    return true;
  }
}

bool add(uint8_t &uses, unsigned more) {
  const uint8_t before = uses;
  uses |= more;
  return uses != before;
}

} // namespace

LocalUses::LocalUses(const Function &function, llvm::ArrayRef<Global> globals)
    : isInMemory(function.locals.size()), ofLocals(function.locals.size()),
      ofNodes(function.nodes.size()), function(function), globals(globals),
      ofRegisters(function.registerCount) {
  findAddressesTaken();
  for (bool isGrowing = true; isGrowing;) {
    isGrowing = false;
    for (const auto [node, use] : llvm::reverse(llvm::zip_equal(function.nodes, ofNodes)))
      isGrowing |= spread(node, use);
  }
}

std::optional<uint32_t> LocalUses::registerAt(const Node &address) const {
  return namesLocal(address) && !isInMemory[address.value]
             ? std::optional(static_cast<uint32_t>(address.value))
             : std::nullopt;
}

void LocalUses::findAddressesTaken() {
  std::vector<ScalarType> types(function.locals.size());
  for (const auto [type, parameter] : llvm::zip(types, function.parameters))
    type = parameter.type;
  // An assignment yields its target's address, which a statement then drops.
  std::vector<bool> isWanted(function.nodes.size());
  for (size_t own = function.nodes.size(); own-- > 0;) {
    const Node &node = function.nodes[own];
    for (const auto [position, id] : llvm::enumerate(node.operands)) {
      if (!takesValue(node, position, isWanted[own]))
        continue;
      isWanted[id] = true;
      const Node &operand = function.nodes[id];
      if (!namesLocal(operand))
        continue;
      ScalarType &type = types[operand.value];
      const bool isWhole = position == 0 && (node.op == Op::Load || node.op == Op::Store) &&
                           (type.isVoid() || type == node.type) &&
                           function.locals[operand.value].bytes == node.type.bytes();
      type = node.type;
      if (!isWhole)
        isInMemory[operand.value] = true;
    }
  }
}

bool LocalUses::mayHoldFlag(NodeId address) const {
  const Node &node = function.nodes[address];
  if (node.op == Op::Offset || node.op == Op::Subobject)
    return function.nodes[node.operands[1]].op == Op::Constant && mayHoldFlag(node.operands[0]);
  return node.op == Op::Global ? globals[node.value].space == MemorySpace::Shared
                               : namesLocal(node);
}

bool LocalUses::spread(const Node &node, uint8_t use) {
  bool isGrowing = false;
  const auto give = [&](size_t position, unsigned given) {
    isGrowing |= add(ofNodes[node.operands[position]], given);
  };
  const auto giveAll = [&](unsigned given) {
    for (size_t position = 0; position < node.operands.size(); ++position)
      give(position, given);
  };
  const std::optional<uint32_t> local =
      node.operands.empty() ? std::nullopt : registerAt(function.nodes[node.operands[0]]);
  switch (node.op) {
  case Op::Load:
    if (local)
      return add(ofLocals[*local], use);
    give(0, kUsed);
    break;
  case Op::Store:
    give(0, kAnyUse);
    give(1,
         local ? use | ofLocals[*local] : kAnyUse | (mayHoldFlag(node.operands[0]) ? kDecides : 0));
    break;
  case Op::Copy:
  case Op::CopyBytes:
    giveAll(kUsed);
    give(0, kAnyUse);
    break;
  case Op::Bind:
    give(0, use | ofRegisters[node.value]);
    break;
  case Op::Bound:
    return add(ofRegisters[node.value], use);
  case Op::If:
  case Op::Loop:
  case Op::Switch:
    giveAll(node.type.isVoid() ? 0 : use);
    give(0, kTested | kDecides);
    break;
  case Op::Sequence:
    if (!node.operands.empty())
      give(node.operands.size() - 1, use);
    break;
  case Op::Case:
  case Op::Label:
  case Op::Try:
  case Op::Finally:
    give(0, use);
    break;
  case Op::Binary:
  case Op::Not:
  case Op::Cast:
  case Op::Named:
  case Op::Offset:
  case Op::Subobject:
  case Op::Unknown:
    giveAll(node.type.isBool() || node.type.isFloat() ? use & ~kWrittenThrough : use);
    break;
  case Op::Return:
  case Op::Call:
  case Op::Warp:
    giveAll(kAnyUse | kDecides);
    break;
  default:
    giveAll(kAnyUse);
  }
  return isGrowing;
}

} // namespace indexlint::execute
