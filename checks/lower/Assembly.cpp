#include "checks/lower/Assembly.h"

#include "checks/lower/AssemblyGates.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Regex.h"

namespace indexlint::lower {
namespace {

using llvm::StringRef;
using ptx::Effect;
using ptx::Instruction;

/// With `%[name]` as `%N`.
std::string numberedText(const clang::GCCAsmStmt &statement) {
  std::string text = statement.getAsmString();
  static const llvm::Regex named("%\\[([A-Za-z0-9_]+)\\]");
  for (llvm::SmallVector<StringRef> parts; named.match(text, &parts);)
    text = named.sub("%" + std::to_string(statement.getNamedOperand(parts[1])), text);
  return text;
}

class Assembly {
public:
  Assembly(FunctionLowering &lowering, const clang::GCCAsmStmt &statement)
      : lowering(lowering), nodes(lowering.nodes), statement(statement),
        code(numberedText(statement)), instructions(ptx::instructionsIn(code)),
        range(lowering.unit.rangeOf(statement.getAsmLoc())) {}

  NodeId lower() {
    for (const clang::Expr *input : statement.inputs())
      inputs.push_back(nodes.keep(lowering.lower(*input), steps));
    sources = inputs;
    Steps outputs;
    for (const auto [position, output] : llvm::enumerate(statement.outputs())) {
      outputs.push_back(nodes.keep(lowering.lower(*output), steps));
      if (const ScalarType type = lowering.unit.scalarType(output->getType());
          statement.isOutputPlusConstraint(position) && !type.isVoid())
        sources.push_back(
            nodes.keep(nodes.load(type, outputs.back(), lowering.spell(*output)), steps));
    }
    hasBranch =
        llvm::any_of(instructions, [](auto &each) { return each.effect() == Effect::Branch; });
    for (const Instruction &instruction : instructions)
      add(instruction);
    for (const auto [position, output, address] : llvm::enumerate(statement.outputs(), outputs)) {
      const ScalarType type = lowering.unit.scalarType(output->getType());
      steps.push_back(
          type.isVoid()
              ? nodes.fill(address, lowering.unit.sizeOf(output->getType()), Filling::Opaque)
              : nodes.store(address, resultAt(position, type), lowering.spell(*output)));
    }
    return nodes.sequence(steps);
  }

private:
  NodeId resultAt(size_t position, ScalarType type) {
    if (const auto known = registers.find("%" + std::to_string(position)); known != registers.end())
      return known->second.isInWindow ? nodes.windowCast(type, known->second.value)
                                      : nodes.cast(type, known->second.value);
    return nodes.unknown(type, opacity, sources, code + std::to_string(position));
  }

  /// A value that is followed from one instruction to the next.
  struct Operand {
    NodeId value;
    Spelled source = {};
    /// Whether it stands for a pointer's address within shared memory.
    bool isInWindow = false;
  };

  std::optional<Operand> operandNamed(StringRef name) {
    name = name.trim();
    if (const auto known = registers.find(name); known != registers.end())
      return known->second;
    if (int64_t number = 0; !name.getAsInteger(0, number))
      return Operand{nodes.constant(number)};
    size_t number = 0;
    if (overwritten.contains(name) || !name.consume_front("%") || name.getAsInteger(10, number) ||
        number < statement.getNumOutputs() || number - statement.getNumOutputs() >= inputs.size())
      return std::nullopt;
    number -= statement.getNumOutputs();
    return Operand{inputs[number], lowering.spell(*statement.getInputExpr(number))};
  }

  std::optional<NodeId> integerNamed(StringRef name) {
    const std::optional<Operand> operand = operandNamed(name);
    return operand && nodes.typeOf(operand->value).isInteger() ? std::optional(operand->value)
                                                               : std::nullopt;
  }

  /// For `[%1]` or `[%1+16]`.
  std::optional<Operand> addressIn(StringRef text, const Instruction &instruction) {
    if (!text.consume_front("[") || !text.consume_back("]"))
      return std::nullopt;
    const auto [name, distance] = text.split('+');
    const std::optional<Operand> base = operandNamed(name);
    const std::optional<NodeId> offset = integerNamed(distance.empty() ? "0" : distance);
    if (!base || !base->source.range.isValid() || !offset)
      return std::nullopt;
    const NodeId pointer = instruction.opcode.contains(".shared")
                               ? nodes.windowCast(kPointer, base->value)
                               : nodes.cast(kPointer, base->value);
    return Operand{nodes.offset(pointer, *offset, 1), base->source};
  }

  /// Nothing if it is not known when the instruction runs.
  std::optional<NodeId> conditionOf(const Instruction &instruction) {
    StringRef name = instruction.predicate;
    if (hasBranch || name.empty())
      return hasBranch ? std::nullopt : std::optional(nodes.constant(1, kBool));
    const bool isNegated = name.consume_front("!");
    const std::optional<NodeId> test = integerNamed(name);
    return test && isNegated ? nodes.negation(nodes.cast(kBool, *test)) : test;
  }

  /// For the few instructions that make addresses and predicates.
  std::optional<Operand> resultOf(const Instruction &instruction) {
    const auto &operands = instruction.operands;
    if (hasBranch || !instruction.predicate.empty())
      return std::nullopt;
    const bool keepsAddress =
        instruction.effect() == Effect::AddressConversion ||
        llvm::is_contained({"cvt.u32.u64", "cvt.u64.u32"}, instruction.opcode);
    if (keepsAddress && operands.size() == 2)
      if (std::optional<Operand> given = operandNamed(operands[1]);
          given && (instruction.mnemonic() == "cvta" || nodes.typeOf(given->value).isPointer())) {
        given->isInWindow |= instruction.has("to") && instruction.has("shared");
        return given;
      }
    if (instruction.mnemonic() == "selp" && operands.size() == 4) {
      const std::optional<NodeId> first = integerNamed(operands[1]);
      const std::optional<NodeId> second = integerNamed(operands[2]);
      if (const std::optional<NodeId> test = integerNamed(operands[3]); first && second && test)
        return Operand{nodes.make(
            Op::If, kInt64,
            {nodes.cast(kBool, *test), nodes.cast(kInt64, *first), nodes.cast(kInt64, *second)})};
    }
    if (instruction.mnemonic() != "setp" || operands.size() != 3 || operands[2] != "0" ||
        (!instruction.has("eq") && !instruction.has("ne")))
      return std::nullopt;
    const std::optional<NodeId> tested = integerNamed(operands[1]);
    if (!tested)
      return std::nullopt;
    const NodeId isSet = nodes.cast(kBool, *tested);
    return Operand{instruction.has("ne") ? isSet : nodes.negation(isSet)};
  }

  void noteResult(const Instruction &instruction, std::optional<NodeId> known = std::nullopt) {
    if (instruction.operands.empty() || instruction.operands[0].starts_with("["))
      return;
    const std::optional<Operand> result = known ? Operand{*known} : resultOf(instruction);
    llvm::SmallVector<StringRef> names;
    llvm::SplitString(instruction.operands[0], names, "{},| \t");
    for (const StringRef name : names) {
      registers.erase(name);
      overwritten.insert(name);
    }
    if (result)
      registers.try_emplace(instruction.operands[0], *result);
  }

  static bool isStrong(const Instruction &instruction) {
    return instruction.effect() == Effect::Atomic || instruction.has("volatile") ||
           instruction.has("mmio") || instruction.strength().ordering != Ordering::Legacy;
  }

  static AtomicOp operatorOf(const Instruction &instruction) {
    using enum AtomicOp;
    for (const auto &[qualifier, op] : {std::pair("st", Exchange),
                                        {"exch", Exchange},
                                        {"cas", CompareAndSwap},
                                        {"inc", Increment},
                                        {"dec", Decrement},
                                        {"add", Add},
                                        {"min", Min},
                                        {"max", Max},
                                        {"and", And},
                                        {"or", Or},
                                        {"xor", Xor}})
      if (instruction.has(qualifier))
        return op;
    return Other;
  }

  /// Flags, tickets and locks are integers, and who waits for them needs their values.
  std::optional<NodeId> signalOf(const Instruction &instruction, const Operand &address,
                                 llvm::ArrayRef<StringRef> rest) {
    const StringRef suffix = instruction.opcode.rsplit('.').second;
    if (!isStrong(instruction) || !instruction.predicate.empty() ||
        instruction.opcode.contains(".v2") || instruction.opcode.contains(".v4") ||
        !llvm::is_contained({"b32", "u32", "s32", "b64", "u64", "s64"}, suffix))
      return std::nullopt;
    const ScalarType type{suffix.starts_with("s") ? ScalarType::Kind::Signed
                                                  : ScalarType::Kind::Unsigned,
                          static_cast<uint8_t>(instruction.width() * 8)};
    if (instruction.effect() == Effect::Load)
      return nodes.withStrength(
          instruction.strength(),
          nodes.detailed(true, nodes.load(type, address.value, address.source)));
    const AtomicOp op = operatorOf(instruction);
    Steps operands{address.value};
    for (const StringRef name : rest)
      if (const std::optional<NodeId> value = integerNamed(name))
        operands.push_back(nodes.cast(type, *value));
    if (operands.size() != rest.size() + 1 ||
        rest.size() != (op == AtomicOp::CompareAndSwap ? 2 : 1))
      return std::nullopt;
    return nodes.atomic(op, instruction.strength(), type, operands, address.source);
  }

  NodeId touch(const Instruction &instruction, NodeId address, unsigned width,
               const Spelled &source) {
    const ScalarType data{ScalarType::Kind::Float, static_cast<uint8_t>(width * 8)};
    if (instruction.effect() == Effect::Load)
      return nodes.withStrength(
          instruction.strength(),
          nodes.detailed(isStrong(instruction), nodes.load(data, address, source)));
    if (isStrong(instruction)) {
      const NodeId update =
          nodes.atomic(AtomicOp::Other, instruction.strength(), data, {address}, source);
      nodes[update].detail |= operatorOf(instruction) == AtomicOp::Exchange ? kOverwrites : 0;
      return update;
    }
    Steps stored;
    llvm::copy_if(sources, std::back_inserter(stored),
                  [&](NodeId each) { return !nodes.typeOf(each).isPointer(); });
    return nodes.store(address, nodes.unknown(data, opacity, stored, code), source);
  }

  /// False if its address or its size is not known. `result` is set if that is followed.
  bool addAccess(const Instruction &instruction, NodeId condition, std::optional<NodeId> &result) {
    const auto *first =
        llvm::find_if(instruction.operands, [](StringRef each) { return each.starts_with("["); });
    const std::optional<Operand> address =
        first != instruction.operands.end() ? addressIn(*first, instruction) : std::nullopt;
    if (!address)
      return false;
    if (instruction.effect() == Effect::AsynchronousCopy) {
      // A fourth operand shortens the read.
      const std::optional<Operand> from = instruction.operands.size() == 3
                                              ? addressIn(instruction.operands[1], instruction)
                                              : std::nullopt;
      const std::optional<NodeId> bytes =
          from ? integerNamed(instruction.operands[2]) : std::nullopt;
      if (from && bytes)
        steps.push_back(nodes.when(
            condition, nodes.asynchronousCopy(address->value, from->value, *bytes, range)));
      return bytes.has_value();
    }
    if (const std::optional<NodeId> signal =
            signalOf(instruction, *address, {std::next(first), instruction.operands.end()})) {
      result = sources.emplace_back(nodes.keep(*signal, steps));
      return true;
    }
    const unsigned width = instruction.width();
    for (unsigned done = 0; done < width; done += kWidestCommonAccess) {
      const NodeId touched = touch(instruction, nodes.field(address->value, done),
                                   std::min(width, kWidestCommonAccess), address->source);
      const ScalarType type = nodes.typeOf(touched);
      sources.push_back(
          nodes.keep(nodes.make(Op::If, type,
                                {nodes.cast(kBool, condition), touched, nodes.constant(0, type)}),
                     steps));
    }
    return width != 0;
  }

  void addUnseen(UnseenCode kind) {
    opacity = Opacity::Exchanged;
    steps.push_back(nodes.detailed(
        kind, nodes.make(Op::Unseen, kVoid, kind == UnseenCode::Modelled ? Steps() : sources, 0,
                         {range, {}})));
  }

  void addBarrier(Scope scope, std::optional<NodeId> whenWhole) {
    opacity = Opacity::Exchanged;
    steps.push_back(whenWhole ? nodes.when(*whenWhole, nodes.barrier(scope, range))
                              : nodes.barrier(scope, range, BarrierKind::Partial));
  }

  /// Within a loop of the statement's own, a wait is made until it succeeds, and so as good as
  /// once.
  bool addGate(const Instruction &instruction, std::optional<NodeId> condition) {
    const bool isWait = instruction.has("try_wait") || instruction.has("test_wait");
    if (!condition && !(isWait && instruction.predicate.empty()))
      return false;
    const std::optional<NodeId> gate = lowerGate(nodes, instruction, range, [&](StringRef name) {
      const std::optional<Operand> address = addressIn(name, instruction);
      return address ? address->value : integerNamed(name);
    });
    if (!gate)
      return false;
    opacity = Opacity::Exchanged;
    if (!instruction.predicate.empty() || nodes.typeOf(*gate).isVoid()) {
      steps.push_back(instruction.predicate.empty() ? *gate : nodes.when(*condition, *gate));
      if (instruction.effect() == Effect::MemoryBarrier)
        noteResult(instruction);
    } else {
      noteResult(instruction, nodes.keep(*gate, steps));
    }
    return true;
  }

  /// As with the intrinsics, the lanes of the mask have done their reads when they exchange values.
  void addExchange(const Instruction &instruction, std::optional<NodeId> condition) {
    if (!instruction.has("sync") || instruction.operands.empty() ||
        !llvm::is_contained({"shfl", "vote", "match", "redux"}, instruction.mnemonic()))
      return;
    uint64_t mask = 0;
    const StringRef spelt = instruction.operands.back();
    const bool isWhole =
        condition && (spelt == "-1" || (!spelt.getAsInteger(0, mask) && mask == UINT32_MAX));
    steps.push_back(
        isWhole ? nodes.when(*condition, nodes.barrier(Scope::Warp, range, BarrierKind::Exchange))
                : nodes.barrier(Scope::Warp, range, BarrierKind::Partial));
  }

  void addUnknown(const Instruction &instruction) {
    addUnseen(UnseenCode::WritingAssembly);
    addBarrier(Scope::Grid, std::nullopt);
    noteResult(instruction);
  }

  /// A special register may stand for any of the coordinates.
  void addSpecialRegisters(const Instruction &instruction) {
    if (llvm::none_of(llvm::drop_begin(instruction.operands, instruction.operands.empty() ? 0 : 1),
                      [&](StringRef each) {
                        return each.starts_with("%") && !overwritten.contains(each) &&
                               llvm::any_of(each, llvm::isAlpha);
                      }))
      return;
    opacity = Opacity::Exchanged;
    for (const Builtin position : {Builtin::ThreadIdx, Builtin::BlockIdx})
      for (unsigned axis = 0; axis < kAxes; ++axis)
        sources.push_back(nodes.builtin(position, axis));
  }

  void add(const Instruction &instruction) {
    const std::optional<NodeId> condition = conditionOf(instruction);
    addSpecialRegisters(instruction);
    switch (const Effect effect = instruction.effect()) {
    case Effect::Arithmetic:
    case Effect::AddressConversion:
    case Effect::Sample:
      noteResult(instruction);
      break;
    case Effect::None:
    case Effect::Branch:
      break;
    case Effect::Collective:
      addUnseen(UnseenCode::Modelled);
      addExchange(instruction, condition);
      noteResult(instruction);
      break;
    case Effect::Load:
    case Effect::Store:
    case Effect::Atomic:
    case Effect::AsynchronousCopy:
    case Effect::OtherRead: {
      std::optional<NodeId> result;
      if (effect == Effect::OtherRead || !condition || !addAccess(instruction, *condition, result))
        addUnseen(effect == Effect::Load || effect == Effect::OtherRead
                      ? UnseenCode::ReadingAssembly
                      : UnseenCode::WritingAssembly);
      noteResult(instruction, result);
      break;
    }
    case Effect::Fence:
      steps.push_back(nodes.fence(instruction.strength(), range));
      break;
    case Effect::OwnWait:
      // To take it for made orders no less.
      if (!addGate(instruction, condition.value_or(nodes.constant(1, kBool))))
        addUnseen(UnseenCode::ReadingAssembly);
      break;
    case Effect::BulkCopy:
    case Effect::ClusterBarrier:
    case Effect::MemoryBarrier:
      if (!addGate(instruction, condition))
        addUnknown(instruction);
      break;
    case Effect::WarpBarrier:
      addBarrier(Scope::Warp, std::nullopt);
      break;
    case Effect::BlockBarrier: {
      const size_t withoutCount = instruction.has("red") ? 3 : 1;
      if (const bool isWhole = instruction.operands.size() == withoutCount;
          isWhole || !addGate(instruction, condition))
        addBarrier(Scope::Block, isWhole ? condition : std::nullopt);
      if (instruction.has("red"))
        noteResult(instruction);
      break;
    }
    case Effect::BlockArrival:
      if (!addGate(instruction, condition))
        addBarrier(Scope::Block, std::nullopt);
      break;
    case Effect::Exit:
      steps.push_back(
          nodes.when(condition ? *condition : nodes.unknown(kBool, Opacity::Exchanged, sources),
                     nodes.make(Op::Abort, kVoid)));
      break;
    case Effect::Unknown:
      addUnknown(instruction);
      break;
    }
  }

  FunctionLowering &lowering;
  NodeBuilder &nodes;
  const clang::GCCAsmStmt &statement;
  std::string code;
  llvm::SmallVector<Instruction, 1> instructions;
  SourceRange range;
  bool hasBranch = false;
  Steps steps;
  Steps inputs;
  /// All that the outputs may depend on, and how.
  Steps sources;
  Opacity opacity = Opacity::Computed;
  llvm::StringMap<Operand> registers;
  llvm::StringSet<> overwritten;
};

} // namespace

NodeId lowerAssembly(FunctionLowering &lowering, const clang::GCCAsmStmt &statement) {
  return Assembly(lowering, statement).lower();
}

} // namespace indexlint::lower
