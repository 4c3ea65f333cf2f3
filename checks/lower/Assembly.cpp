#include "checks/lower/Assembly.h"

#include "checks/model/program/DeviceLimits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace indexlint::lower {
namespace {

using llvm::StringRef;

/// In bytes, from qualifiers such as `.v4.f32`. 0 if they do not say.
unsigned widthOf(StringRef opcode) {
  unsigned lanes = 1;
  unsigned bits = 0;
  for (StringRef qualifier : llvm::split(opcode, '.')) {
    const bool isPair = qualifier.consume_back("x2");
    unsigned number = 0;
    if (qualifier.drop_while(llvm::isAlpha).getAsInteger(10, number))
      continue;
    if (qualifier.starts_with('v'))
      lanes = number;
    else if (StringRef("bsuf").contains(qualifier.front()))
      bits = number * (isPair ? 2 : 1);
  }
  return lanes * bits / 8;
}

class Assembly {
public:
  Assembly(FunctionLowering &lowering, const clang::GCCAsmStmt &statement)
      : lowering(lowering), nodes(lowering.nodes), statement(statement),
        code(statement.getAsmString()), range(lowering.unit.rangeOf(statement.getAsmLoc())) {}

  NodeId lower() {
    const StringRef instruction = StringRef(code).trim(" \t\n;");
    if (instruction == "trap" || instruction == "exit")
      return nodes.make(Op::Abort, kVoid);
    if (llvm::Regex("^cp\\.async\\.(commit_group|wait_all|wait_group)[^;]*$").match(instruction))
      return nodes.nothing();
    for (const clang::Expr *input : statement.inputs())
      inputs.push_back(nodes.keep(lowering.lower(*input), steps));
    if (mentions("cvta.") && !mentions("[") && !mentions("add") && inputs.size() == 1 &&
        statement.getNumOutputs() == 1)
      return storeOutputs([&](ScalarType type) { return nodes.cast(type, inputs[0]); });
    if (const std::optional<NodeId> plain =
            instruction.contains(';') ? std::nullopt : access(instruction))
      return *plain;
    return opaque(instruction);
  }

private:
  bool mentions(StringRef word) const { return StringRef(code).contains(word); }

  NodeId storeOutputs(llvm::function_ref<NodeId(ScalarType)> valueOf) {
    for (const clang::Expr *output : statement.outputs()) {
      const ScalarType type = lowering.unit.scalarType(output->getType());
      steps.push_back(
          type.isVoid()
              ? nodes.fill(lowering.lower(*output), lowering.unit.sizeOf(output->getType()),
                           Filling::Opaque)
              : nodes.store(lowering.lower(*output), valueOf(type), lowering.spell(*output)));
    }
    return nodes.sequence(steps);
  }

  /// The position among the inputs of an operand such as `%2`.
  std::optional<size_t> inputNamed(StringRef operand) const {
    size_t number = 0;
    if (!operand.consume_front("%") || operand.getAsInteger(10, number) ||
        number < statement.getNumOutputs() || number - statement.getNumOutputs() >= inputs.size())
      return std::nullopt;
    return number - statement.getNumOutputs();
  }

  std::optional<NodeId> numberIn(StringRef operand) {
    if (int64_t number = 0; !operand.trim().getAsInteger(0, number))
      return nodes.constant(number);
    const std::optional<size_t> input = inputNamed(operand.trim());
    return input && nodes.typeOf(inputs[*input]).isInteger() ? std::optional(inputs[*input])
                                                             : std::nullopt;
  }

  /// Takes the next `[%1]` or `[%1+16]` from the text.
  std::optional<std::pair<NodeId, Spelled>> nextAddress(StringRef &rest) {
    const auto [inside, after] = rest.split('[').second.split(']');
    rest = after;
    const auto [base, distance] = inside.split('+');
    const std::optional<size_t> input = inputNamed(base.trim());
    const std::optional<NodeId> offset = numberIn(distance.empty() ? "0" : distance);
    if (!input || !offset)
      return std::nullopt;
    return std::pair(nodes.offset(nodes.cast(kPointer, inputs[*input]), *offset, 1),
                     lowering.spell(*statement.getInputExpr(*input)));
  }

  std::optional<NodeId> access(StringRef instruction) {

    const StringRef opcode = instruction.take_until(llvm::isSpace);
    const StringRef verb = opcode.split('.').first;
    StringRef rest = instruction;
    const auto address = nextAddress(rest);
    if (!address)
      return std::nullopt;
    const auto &[place, source] = *address;
    if (opcode.starts_with("cp.async.ca.") || opcode.starts_with("cp.async.cg.")) {
      const auto from = nextAddress(rest);
      const std::optional<NodeId> bytes = numberIn(rest.ltrim(" ,"));
      if (!from || !bytes)
        return std::nullopt;
      return nodes.after(
          steps, nodes.make(Op::CopyBytes, kVoid, {place, from->first, *bytes}, 0, {range, {}}));
    }
    const unsigned width = widthOf(opcode);
    if (width == 0 || width > kWidestAccess || rest.contains('[') ||
        !llvm::is_contained({"ld", "st", "atom", "red"}, verb))
      return std::nullopt;
    const ScalarType data{ScalarType::Kind::Float, static_cast<uint8_t>(width * 8)};
    const bool isOrdered = opcode.contains(".volatile") || opcode.contains(".relaxed") ||
                           opcode.contains(".acquire") || opcode.contains(".release");
    NodeId touched = nodes.load(data, place, source);
    if (verb == "atom" || verb == "red" || isOrdered) {
      touched = nodes.make(Op::Atomic, data, {place}, width, source);
    } else if (verb == "st") {
      Steps stored;
      llvm::copy_if(inputs, std::back_inserter(stored),
                    [&](NodeId input) { return !nodes.typeOf(input).isPointer(); });
      touched = nodes.store(place, nodes.unknown(data, Opacity::Computed, stored, code), source);
    }
    touched = nodes.keep(touched, steps);
    return storeOutputs(
        [&](ScalarType type) { return nodes.unknown(type, Opacity::Computed, {touched}, code); });
  }

  NodeId opaque(StringRef instruction) {
    if (mentions("bar.") || mentions("barrier."))
      steps.push_back(nodes.barrier(Scope::Block, range));
    const bool isPure = !mentions("[") && !mentions("%%") && !mentions("id") && !mentions("sync");
    // A special register may stand for any of the coordinates, but touches no memory.
    if (!isPure && !mentions("[") && !mentions("sync") && !mentions("bar")) {
      for (const Builtin position : {Builtin::ThreadIdx, Builtin::BlockIdx})
        for (unsigned axis = 0; axis < kAxes; ++axis)
          inputs.push_back(nodes.builtin(position, axis));
    } else if (mentions("[")) {
      const bool onlyReads = instruction.starts_with("ld") && !instruction.contains(';');
      steps.push_back(
          nodes.detailed(onlyReads ? UnseenCode::ReadingAssembly : UnseenCode::WritingAssembly,
                         nodes.make(Op::Unseen, kVoid, inputs, 0, {range, {}})));
    } else if (!isPure) {
      steps.push_back(nodes.make(Op::Unseen, kVoid));
    }
    return storeOutputs([&](ScalarType type) {
      return nodes.unknown(type, isPure ? Opacity::Computed : Opacity::Exchanged, inputs, code);
    });
  }

  FunctionLowering &lowering;
  NodeBuilder &nodes;
  const clang::GCCAsmStmt &statement;
  std::string code;
  SourceRange range;
  Steps steps;
  Steps inputs;
};

} // namespace

NodeId lowerAssembly(FunctionLowering &lowering, const clang::GCCAsmStmt &statement) {
  return Assembly(lowering, statement).lower();
}

} // namespace indexlint::lower
