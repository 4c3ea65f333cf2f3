#include "checks/execute/code/Compile.h"

#include "checks/execute/code/Flow.h"
#include "checks/execute/code/LocalUses.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

#include <bit>
#include <map>
#include <set>

namespace indexlint::execute {
namespace {

constexpr unsigned kAxesOfBuiltin = 3;

Code codeOf(Operator op, ScalarType result, ScalarType first, ScalarType second) {
  using enum Code;
  const auto among = [&](Code add, Code subtract, Code multiply) {
    if (op == Operator::Add || op == Operator::Subtract)
      return op == Operator::Add ? add : subtract;
    return op == Operator::Multiply ? multiply : Binary;
  };
  if (first != second || first.bits > kInt64.bits)
    return Binary;
  if (first.isFloat())
    return first.bits == kInt32.bits ? among(AddFloat, SubtractFloat, MultiplyFloat) : Binary;
  switch (op) {
  case Operator::Less:
    return first.isSigned() ? Less : LessUnsigned;
  case Operator::LessEqual:
    return first.isSigned() ? LessEqual : LessEqualUnsigned;
  case Operator::Equal:
    return Equal;
  case Operator::BitAnd:
    return BitAnd;
  case Operator::BitOr:
    return BitOr;
  case Operator::BitXor:
    return BitXor;
  case Operator::Divide:
    return result.isSigned() ? Divide : DivideUnsigned;
  case Operator::Remainder:
    return result.isSigned() ? Remainder : RemainderUnsigned;
  default:
    break;
  }
  if (result.bits == kInt64.bits)
    return among(Add64, Subtract64, Multiply64);
  if (result == kInt32)
    return among(Add32, Subtract32, Multiply32);
  return result == kUInt32 ? among(AddUnsigned32, SubtractUnsigned32, MultiplyUnsigned32) : Binary;
}

class Compiler {
public:
  Compiler(CodeTable &table, Bytecode &code)
      : table(table), code(code), function(*code.routine.function),
        uses(function, table.linker.program(code.routine.unit).globals),
        result(static_cast<Register>(function.locals.size() + function.registerCount)),
        top(result + 1) {}

  void compile() {
    exit = {label(), 0};
    noteLabelsIn(function.body, 0);
    run(function.body);
    place(exit.label);
    emit({.code = Code::Return, .a = result});
    for (Instruction &instruction : code.instructions)
      if (instruction.jumps())
        instruction.value = labels[instruction.value];
    code.constantCount = constants.size();
    code.registerCount = std::max<uint32_t>(code.registerCount, top);
    code.start.assign(constants.rbegin(), constants.rend());
    code.start.resize(constants.size() + result + 1, kUnknownWord);
    for (const auto [local, variable] : llvm::enumerate(function.locals))
      if (uses.isInMemory[local])
        code.slots.push_back({static_cast<Register>(local), &variable});
    code.uses = uses.ofLocals;
    code.isInMemory = uses.isInMemory;
  }

private:
  /// A label, with the number of clean-ups that are open there.
  struct Target {
    int64_t label = 0;
    size_t depth = 0;
  };

  const Node &at(NodeId id) const { return function.nodes[id]; }
  int64_t label() {
    labels.push_back(0);
    return static_cast<int64_t>(labels.size() - 1);
  }
  void place(int64_t which) { labels[which] = static_cast<int64_t>(code.instructions.size()); }
  Register emit(Instruction instruction) {
    instruction.isInLoop = loopDepth > 0;
    return code.instructions.emplace_back(instruction).to;
  }
  Register temporaries(size_t count = 1) {
    top += static_cast<Register>(count);
    code.registerCount = std::max<uint32_t>(code.registerCount, top);
    return top - static_cast<Register>(count);
  }
  Register constant(Word word) {
    const auto [entry, isNew] = constantRegisters.try_emplace({word.bits, word.marks});
    if (isNew) {
      constants.push_back(word);
      entry->second = -static_cast<Register>(constants.size());
    }
    return entry->second;
  }

  void noteLabelsIn(NodeId id, size_t depth) {
    const Node &node = at(id);
    if (node.op == Op::Label)
      gotos[node.value] = {label(), depth};
    for (const NodeId inner : node.operands)
      if (at(inner).op >= Op::Sequence)
        noteLabelsIn(inner, depth + (node.op == Op::Finally ? 1 : 0));
  }

  void run(NodeId id) {
    const llvm::SaveAndRestore kept(top);
    value(id);
  }

  void into(Register to, NodeId id) {
    const llvm::SaveAndRestore kept(top);
    if (const Register made = value(id, to); made != to)
      emit({.code = Code::Move, .to = to, .a = made});
  }

  void leave(Target target) {
    const llvm::SaveAndRestore open(cleanUps);
    while (cleanUps.size() > target.depth)
      run(cleanUps.pop_back_val());
    emit({.code = Code::Jump, .value = target.label});
  }

  void jumpIf(bool truth, NodeId id, int64_t target) {
    const Node &node = at(id);
    const auto op = static_cast<Operator>(node.detail);
    const llvm::SaveAndRestore kept(top);
    if (node.op == Op::Not)
      return jumpIf(!truth, node.operands[0], target);
    if (node.op == Op::Binary && (op == Operator::And || op == Operator::Or)) {
      const bool decides = op == Operator::Or;
      const int64_t past = label();
      jumpIf(decides, node.operands[0], decides == truth ? target : past);
      jumpIf(truth, node.operands[1], target);
      return place(past);
    }
    const bool isWholeNumber = node.op == Op::Cast && !at(node.operands[0]).type.isFloat();
    const Register tested = value(isWholeNumber ? node.operands[0] : id);
    emit({.code = truth ? Code::JumpIf : Code::JumpUnless,
          .a = tested,
          .value = target,
          .node = &node});
  }

  Register branch(const Node &node) {
    const Register to = temporaries();
    const auto arm = [&](NodeId id) { node.type.isVoid() ? run(id) : into(to, id); };
    const int64_t otherwise = label();
    const int64_t end = label();
    jumpIf(false, node.operands[0], otherwise);
    arm(node.operands[1]);
    if (const Node &second = at(node.operands[2]);
        second.op != Op::Sequence || !second.operands.empty())
      emit({.code = Code::Jump, .value = end});
    place(otherwise);
    arm(node.operands[2]);
    place(end);
    return to;
  }

  Register shortCircuit(NodeId id) {
    const Register to = emit({.code = Code::Move, .to = temporaries(), .a = constant({0})});
    const int64_t end = label();
    jumpIf(false, id, end);
    emit({.code = Code::Move, .to = to, .a = constant({1})});
    place(end);
    return to;
  }

  void loop(const Node &node) {
    const llvm::SaveAndRestore end(breaks, Target{label(), cleanUps.size()});
    const llvm::SaveAndRestore next(continues, Target{label(), cleanUps.size()});
    const Register fuel = temporaries();
    const int64_t again = label();
    emit({.code = Code::Enter, .a = fuel, .value = again});
    const llvm::SaveAndRestore within(loopDepth, loopDepth + 1);
    emit({.code = Code::Tire, .value = breaks.label, .node = &node});
    place(again);
    if (node.detail == 0)
      jumpIf(false, node.operands[0], breaks.label);
    run(node.operands[1]);
    place(continues.label);
    run(node.operands[2]);
    if (node.detail != 0)
      jumpIf(false, node.operands[0], breaks.label);
    emit({.code = Code::Repeat, .a = fuel, .value = again});
    place(breaks.label);
  }

  void select(const Node &node) {
    const llvm::SaveAndRestore end(breaks, Target{label(), cleanUps.size()});
    const Register selector = value(node.operands[0]);
    const Register matches = temporaries();
    int64_t fallback = breaks.label;
    std::vector<int64_t> starts;
    for (const NodeId id : llvm::drop_begin(node.operands)) {
      starts.push_back(label());
      fallback = at(id).detail != 0 ? starts.back() : fallback;
      for (const NodeId each : llvm::drop_begin(at(id).operands)) {
        const Register wanted = value(each);
        emit({.code = Code::Equal, .to = matches, .a = selector, .b = wanted});
        emit({.code = Code::JumpIf, .a = matches, .value = starts.back(), .node = &node});
      }
    }
    emit({.code = Code::Jump, .value = fallback});
    for (const auto [id, start] : llvm::zip(llvm::drop_begin(node.operands), starts)) {
      place(start);
      run(at(id).operands[0]);
    }
    place(breaks.label);
  }

  Register finally(const Node &node) {
    const Register to = temporaries();
    cleanUps.push_back(node.operands[1]);
    into(to, node.operands[0]);
    run(cleanUps.pop_back_val());
    return to;
  }

  Register cast(const Node &node, Register to) {
    const ScalarType from = at(node.operands[0]).type;
    const Register given = value(node.operands[0]);
    if (node.type.isPointer() && from.isInteger() && given < 0)
      return given;
    if (!from.isInteger() || !node.type.isInteger() || node.type.isBool() ||
        node.type.bits > kInt64.bits)
      return emit({.code = Code::Cast, .to = to, .a = given, .node = &node});
    if (node.type.bits == kInt64.bits || node.type.range().contains(from.range()))
      return given;
    return emit({.code = node.type.isSigned() ? Code::Narrow : Code::NarrowUnsigned,
                 .to = to,
                 .a = given,
                 .value = kInt64.bits - node.type.bits});
  }

  bool isShortShift(const Node &node) const {
    const Node &count = at(node.operands[1]);
    return static_cast<Operator>(node.detail) == Operator::ShiftRight && count.op == Op::Constant &&
           count.value >= 0 && count.value < node.type.bits && node.type.bits <= kInt64.bits;
  }

  Register withTwo(Code which, const Node &node, Register to) {
    const Register a = value(node.operands[0]);
    const Register b = value(node.operands[1]);
    return emit({.code = which, .to = to, .a = a, .b = b, .value = node.value, .node = &node});
  }

  Register withAll(Code which, const Node &node, Register to) {
    const Register first = temporaries(node.operands.size());
    for (const auto [position, id] : llvm::enumerate(node.operands))
      into(first + static_cast<Register>(position), id);
    return emit({.code = which,
                 .to = to,
                 .a = first,
                 .b = static_cast<Register>(node.operands.size()),
                 .node = &node});
  }

  Register load(NodeId id, Register to) {
    const Node &node = at(id);
    if (const std::optional<uint32_t> local = uses.registerAt(at(node.operands[0])))
      return static_cast<Register>(*local);
    const Register address = value(node.operands[0]);
    return emit(
        {.code = Code::Load, .use = uses.ofNodes[id], .to = to, .a = address, .node = &node});
  }

  bool isConstant(const Node &node) const {
    if (node.op == Op::Bound)
      return boundConstants.contains(node.value);
    return llvm::is_contained({Op::Constant, Op::Named, Op::Cast, Op::Binary, Op::Not}, node.op) &&
           llvm::all_of(node.operands, [&](NodeId id) { return isConstant(at(id)); });
  }

  Register store(const Node &node) {
    if (const std::optional<uint32_t> local = uses.registerAt(at(node.operands[0]))) {
      into(static_cast<Register>(*local), node.operands[1]);
      return static_cast<Register>(*local);
    }
    withTwo(Code::Store, node, 0);
    code.instructions.back().storesConstant = isConstant(at(node.operands[1]));
    return code.instructions.back().b;
  }

  /// The register that holds the node's value. That is `wanted` if one instruction makes it.
  Register value(NodeId id, std::optional<Register> wanted = std::nullopt) {
    const Node &node = at(id);
    const auto to = [&] { return wanted ? *wanted : temporaries(); };
    const auto bound = static_cast<Register>(function.locals.size() + node.value);
    switch (node.op) {
    case Op::Constant:
      return constant(node.type.isFloat()
                          ? wordOf(std::bit_cast<double>(node.value), node.type)
                          : convertWord({static_cast<uint64_t>(node.value)},
                                        node.type.isPointer() ? kPointer : kInt64, node.type));
    case Op::Builtin:
      return emit({.code = Code::Builtin,
                   .to = to(),
                   .value = (int64_t{node.detail} * kAxesOfBuiltin) + node.value});
    case Op::Binary:
      if (isShortShift(node))
        return withTwo(node.type.isSigned() ? Code::ShiftRight : Code::ShiftRightUnsigned, node,
                       to());
      if (const auto op = static_cast<Operator>(node.detail);
          op != Operator::And && op != Operator::Or)
        return withTwo(codeOf(op, node.type, at(node.operands[0]).type, at(node.operands[1]).type),
                       node, to());
      return shortCircuit(id);
    case Op::Not: {
      const Register given = value(node.operands[0]);
      return emit({.code = Code::Not, .to = to(), .a = given});
    }
    case Op::Cast:
      return node.detail != 0 ? withAll(Code::Effect, node, to()) : cast(node, to());
    case Op::Atomic: {
      const Register old = withAll(Code::Effect, node, to());
      code.instructions.back().use = uses.ofNodes[id];
      return old;
    }
    case Op::Named:
    case Op::Try:
      return value(node.operands[0], wanted);
    case Op::Subobject: {
      const Register pointer = value(node.operands[0]);
      llvm::for_each(llvm::drop_begin(node.operands), [&](NodeId bound) { run(bound); });
      return pointer;
    }
    case Op::Bind:
      into(bound, node.operands[0]);
      if (isConstant(at(node.operands[0])))
        boundConstants.insert(node.value);
      return bound;
    case Op::Bound:
      return bound;
    case Op::Declare:
      if (uses.isInMemory[node.value])
        emit({.code = Code::Effect, .a = static_cast<Register>(node.value), .b = 1, .node = &node});
      return static_cast<Register>(node.value);
    case Op::Local:
      return static_cast<Register>(node.value);
    case Op::Global:
      return emit(
          {.code = Code::Global,
           .to = to(),
           .value = table.numberOf({code.routine.unit, static_cast<uint32_t>(node.value)})});
    case Op::Function:
      return constant(table.pointerTo(table.linker.resolve(code.routine.unit, node.value)));
    case Op::Text:
      return node.value != 0 ? withAll(Code::Effect, node, to())
                             : constant({addressOf(kTextRegion), kAdrift});
    case Op::Offset:
      return withTwo(Code::Offset, node, to());
    case Op::Load:
      return load(id, to());
    case Op::Store:
      return store(node);
    case Op::Call:
      return withAll(Code::Call, node, to());
    case Op::Assume:
      return constant(kUnknownWord);
    default:
      return node.op >= Op::Sequence ? statement(node, wanted) : withAll(Code::Effect, node, to());
    }
  }

  Register statement(const Node &node, std::optional<Register> wanted) {
    switch (node.op) {
    case Op::Sequence:
      if (node.operands.empty())
        break;
      llvm::for_each(llvm::drop_end(node.operands), [&](NodeId step) { run(step); });
      return value(node.operands.back(), wanted);
    case Op::If:
      return branch(node);
    case Op::Loop:
      loop(node);
      break;
    case Op::Switch:
      select(node);
      break;
    case Op::Label:
      // A clean-up is compiled once for each way out, and each copy has its own place.
      if (const auto known = gotos.find(node.value); known != gotos.end())
        place(std::exchange(known->second.label, label()));
      run(node.operands[0]);
      break;
    case Op::Goto:
      if (const auto known = gotos.find(node.value); known != gotos.end())
        leave(known->second);
      else
        emit({.code = Code::Abort, .node = &node});
      break;
    case Op::Finally:
      return finally(node);
    case Op::Break:
      leave(breaks);
      break;
    case Op::Continue:
      leave(continues);
      break;
    case Op::Return:
      if (!node.operands.empty())
        into(result, node.operands[0]);
      leave(exit);
      break;
    default:
      emit({.code = Code::Abort, .node = &node});
    }
    return constant(kUnknownWord);
  }

  CodeTable &table;
  Bytecode &code;
  const Function &function;
  const LocalUses uses;
  const Register result;
  Register top;
  std::vector<Word> constants;
  llvm::DenseMap<std::pair<uint64_t, uint32_t>, Register> constantRegisters;
  std::set<int64_t> boundConstants;
  std::vector<int64_t> labels;
  std::map<int64_t, Target> gotos;
  llvm::SmallVector<NodeId> cleanUps;
  Target exit;
  Target breaks;
  Target continues;
  unsigned loopDepth = 0;
};

} // namespace

Word CodeTable::pointerTo(link::Routine routine) {
  const auto [entry, isNew] = functionNumbers.try_emplace(routine.function, codes.size());
  if (isNew)
    codes.emplace_back().routine = routine;
  return {addressOf(kFunctionRegion) + entry->second};
}

const link::Routine *CodeTable::routineAt(Word pointer) const {
  const uint64_t number = pointer.bits - addressOf(kFunctionRegion);
  return pointer.isKnown() && number < codes.size() ? &codes[number].routine : nullptr;
}

Bytecode &CodeTable::codeAt(Word pointer) {
  Bytecode &code = codes[offsetOf(pointer.bits)];
  if (code.instructions.empty()) {
    Compiler(*this, code).compile();
    markLightLoops(code, linker);
    if (leadsToLaunch)
      markWaysToLaunches(code, linker, leadsToLaunch);
  }
  return code;
}

uint32_t CodeTable::numberOf(GlobalPlace global) {
  const auto [entry, isNew] =
      globalNumbers.try_emplace(&linker.program(global.unit).globals[global.index], globals.size());
  if (isNew)
    globals.push_back(global);
  return entry->second;
}

} // namespace indexlint::execute
