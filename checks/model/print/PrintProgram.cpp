#include "checks/model/print/PrintProgram.h"

#include "checks/model/print/Names.h"
#include "checks/model/program/TensorOp.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

#include <bit>

namespace indexlint {
namespace {

class FunctionPrinter {
public:
  FunctionPrinter(const Program &program, const Function &function, llvm::raw_ostream &out)
      : program(program), function(function), out(out) {}

  void print(size_t index) {
    std::vector<std::string> parameters;
    for (const auto [local, parameter] : llvm::enumerate(function.parameters))
      parameters.push_back(nameOf(parameter.type) + " " + localName(local));
    constexpr std::array kDefinitions{", defined elsewhere", ", a library's", "", ", with errors"};
    out << llvm::formatv("{0} {1}({2}) at line {3}{4}\n", function.isKernel ? "kernel" : "function",
                         functionName(index), llvm::join(parameters, ", "), function.range.line,
                         kDefinitions[static_cast<size_t>(function.definition)]);
    if (function.definition == Definition::Here || function.hasModel)
      statement(function.body, 1);
  }

private:
  std::string functionName(size_t index) const {
    const std::string &name = program.functions[index].name;
    return name.empty() ? "initialiser" + std::to_string(index) : name;
  }

  std::string localName(size_t local) const {
    const std::string &name = function.locals[local].name;
    return name.empty() ? "temporary" + std::to_string(local) : name;
  }

  /// Any node as `word(operands)`.
  std::string applied(const llvm::Twine &word, const Node &node, size_t first = 0) {
    std::vector<std::string> operands;
    for (const NodeId operand : llvm::drop_begin(node.operands, first))
      operands.push_back(withoutBrackets(value(operand)).str());
    return (word + "(" + llvm::join(operands, ", ") + ")").str();
  }

  /// What an address holds: a variable's name, or `*address`.
  std::string target(NodeId address) {
    const std::string spelled = value(address);
    return spelled.starts_with('&') ? spelled.substr(1) : "*" + spelled;
  }

  std::string value(NodeId id) {
    constexpr std::array kBuiltins{"threadIdx", "blockIdx", "blockDim", "gridDim", "clusterDim"};
    constexpr std::array kFillings{"uninitialised", "zero",     "input",
                                   "parameter",     "external", "opaque"};
    constexpr std::array kTensorOps{
        "rank",         "count",      "size",   "stride",    "type",      "elementBytes", "device",
        "isContiguous", "data",       "sizes",  "listEntry", "sameLists", "make",         "like",
        "to",           "contiguous", "view",   "reshape",   "flatten",   "expand",       "permute",
        "transpose",    "narrow",     "select", "unsqueeze", "squeeze",   "moveAxis",     "retire"};
    static_assert(kTensorOps.size() == static_cast<size_t>(TensorOp::Retire) + 1);
    const Node &node = function.nodes[id];
    const auto operand = [&](size_t position) { return value(node.operands[position]); };
    const std::string number = std::to_string(node.value);
    const bool isConditional =
        llvm::is_contained({Op::If, Op::Loop, Op::Switch, Op::Finally, Op::Try}, node.op) ||
        (node.op == Op::Binary && node.type.isBool() && !isComparison(Operator{node.detail}));
    const llvm::SaveAndRestore kept(stepDepth, isConditional ? 0 : stepDepth);
    switch (node.op) {
    case Op::Constant:
      return node.type.isFloat() ? llvm::formatv("{0}", std::bit_cast<double>(node.value)) : number;
    case Op::Unknown:
      return applied("unknown." + nameOf(node.type), node);
    case Op::Input:
      return applied("input." + nameOf(node.type), node);
    case Op::Property:
      return applied("property", node);
    case Op::Status:
      return "status";
    case Op::OnDevice:
      return applied("onDevice", node);
    case Op::Free:
      return applied("free", node);
    case Op::IsCertain:
      return applied("isCertain", node);
    case Op::Pin:
      return applied("pin", node);
    case Op::Grow:
      return applied("grow", node);
    case Op::Assume:
      return applied("assume", node);
    case Op::Subobject:
      return applied("subobject", node);
    case Op::Tensor:
      return applied(llvm::Twine("tensor.") + kTensorOps[node.detail], node);
    case Op::MostThreads:
      return applied("mostThreads", node);
    case Op::Absent:
      return applied("&absent[" + node.text + "]", node);
    case Op::Keep:
      return applied("keep", node);
    case Op::Builtin:
      return std::string(kBuiltins[node.detail]) + "." + "xyz"[node.value];
    case Op::Binary:
      return spellOperation(static_cast<Operator>(node.detail), operand(0), operand(1));
    case Op::Not:
      return "!" + operand(0);
    case Op::Cast:
      return applied(nameOf(node.type), node);
    case Op::Ceil:
      return applied("ceil", node);
    case Op::Floor:
      return applied("floor", node);
    case Op::Named:
      return operand(0);
    case Op::Bind:
      return "(r" + number + " := " + withoutBrackets(operand(0)).str() + ")";
    case Op::Bound:
      return "r" + number;
    case Op::Declare:
      return "declare(" + localName(node.value) + ")";
    case Op::Local:
      return "&" + localName(node.value);
    case Op::Global:
      return "&" + program.globals[node.value].variable.name;
    case Op::Function:
      return functionName(node.value);
    case Op::Text:
      return "text";
    case Op::Allocate:
      return applied("allocate." + nameOf(static_cast<MemorySpace>(node.detail)), node);
    case Op::Offset:
      return "(" + operand(0) + " + " + operand(1) + (node.value == 1 ? "" : " * " + number) + ")";
    case Op::Load:
      return target(node.operands[0]);
    case Op::Store:
      return "(" + target(node.operands[0]) + " = " + withoutBrackets(operand(1)).str() + ")";
    case Op::Atomic:
      return applied("atomic", node);
    case Op::Copy:
      return applied("copy" + llvm::Twine(program.layouts[node.value].bytes), node);
    case Op::CopyBytes:
      return applied("copyBytes", node);
    case Op::Fill:
      return applied(llvm::Twine("fill.") + kFillings[node.detail], node);
    case Op::NameFields:
      return applied("nameFields", node);
    case Op::Call:
      return applied("call " + operand(0), node, 1);
    case Op::Launch:
      return applied("launch " + operand(0), node, 1);
    case Op::OptIn:
      return applied("optIn", node);
    case Op::Barrier:
      return "barrier." + nameOf(static_cast<Scope>(node.detail)).str();
    case Op::Fence:
      return "fence." + nameOf(node.strength.scope).str();
    case Op::Gate:
      return applied("gate." + nameOf(static_cast<GateOp>(node.detail)), node);
    case Op::Stream:
      return applied("stream." + nameOf(static_cast<StreamOp>(node.detail)), node);
    case Op::Remote:
      return applied("remote", node);
    case Op::Warp:
      return applied("warp", node);
    case Op::Transfer:
      return applied(node.detail != 0 ? "receives" : "sends", node);
    case Op::Unseen:
      return applied("unseen", node);
    case Op::Sequence:
      if (node.operands.empty() || (stepDepth == 0 && node.operands.size() > 1))
        return applied("do", node);
      for (const NodeId step : llvm::drop_end(node.operands))
        statement(step, stepDepth);
      return value(node.operands.back());
    case Op::If:
      return applied("if", node);
    case Op::Loop:
      return applied("loop", node);
    case Op::Switch:
      return applied("switch", node);
    case Op::Case:
      return applied("case", node);
    case Op::Label:
      return applied("label" + number, node);
    case Op::Goto:
      return "goto label" + number;
    case Op::Finally:
      return applied("finally", node);
    case Op::Try:
      return applied("try", node);
    case Op::Throw:
      return "throw";
    case Op::Break:
      return "break";
    case Op::Continue:
      return "continue";
    case Op::Return:
      return node.operands.empty() ? "return" : applied("return", node);
    case Op::Abort:
      return "abort";
    }
    llvm_unreachable("every operation is spelled");
  }

  bool isIdle(NodeId id) const {
    const Node &node = function.nodes[id];
    return llvm::is_contained({Op::Local, Op::Bound, Op::Constant}, node.op) ||
           (node.op == Op::Sequence &&
            llvm::all_of(node.operands, [&](NodeId step) { return isIdle(step); }));
  }

  void block(const llvm::Twine &head, NodeId body, unsigned depth) {
    out.indent(2 * depth) << head << '\n';
    statement(body, depth + 1);
  }

  void statement(NodeId id, unsigned depth) {
    const Node &node = function.nodes[id];
    const auto test = [&] { return withoutBrackets(value(node.operands[0])).str(); };
    const llvm::SaveAndRestore inHead(stepDepth, 0U);
    if (isIdle(id))
      return;
    switch (node.op) {
    case Op::Sequence:
      for (const NodeId step : node.operands)
        statement(step, depth);
      break;
    case Op::If:
      block("if " + test(), node.operands[1], depth);
      if (!isIdle(node.operands[2]))
        block("else", node.operands[2], depth);
      break;
    case Op::Loop:
      block((node.detail != 0 ? "once, and then while " : "while ") + test(), node.operands[1],
            depth);
      if (!isIdle(node.operands[2]))
        block("step", node.operands[2], depth);
      break;
    case Op::Switch:
      out.indent(2 * depth) << "switch " << test() << '\n';
      for (const NodeId branch : llvm::drop_begin(node.operands))
        statement(branch, depth + 1);
      break;
    case Op::Case:
      block(applied(node.detail != 0 ? "default" : "case", node, 1), node.operands[0], depth);
      break;
    case Op::Finally:
    case Op::Try:
      block("try", node.operands[0], depth);
      for (const NodeId part : llvm::drop_begin(node.operands))
        block(node.op == Op::Try ? "catch" : "finally", part, depth);
      break;
    case Op::Label:
      block("label" + llvm::Twine(node.value), node.operands[0], depth);
      break;
    default:
      const llvm::SaveAndRestore inStatement(stepDepth, depth);
      const std::string spelled = value(id);
      out.indent(2 * depth) << withoutBrackets(spelled) << '\n';
    }
  }

  const Program &program;
  const Function &function;
  llvm::raw_ostream &out;
  /// Where steps within a value get lines of their own; 0 where they may not run.
  unsigned stepDepth = 0;
};

} // namespace

void printProgram(const Program &program, llvm::raw_ostream &out) {
  for (const Global &global : program.globals) {
    out << "variable " << global.variable.name << " in " << nameOf(global.space) << " memory";
    if (global.variable.bytes)
      out << ", " << *global.variable.bytes << " bytes";
    if (global.initialiser)
      out << ", set by initialiser" << *global.initialiser;
    out << '\n';
  }
  for (const auto [index, function] : llvm::enumerate(program.functions))
    FunctionPrinter(program, function, out).print(index);
}

} // namespace indexlint
