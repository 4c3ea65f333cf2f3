#include "checks/execute/Interpreter.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

#include "checks/model/symbolic/Symbol.h"
#include <bit>
#include <cmath>

namespace indexlint::execute {
namespace {

constexpr unsigned kDeepestCall = 1000;
/// What fits the stack of a fibre.
constexpr unsigned kDeepestNestingOnFibre = 250;

bool hasGarbage(llvm::ArrayRef<Word> words) {
  return llvm::any_of(words, std::mem_fn(&Word::isGarbage));
}

Word tainted(Word word, bool isGarbage) {
  word.isGarbage |= isGarbage;
  return word;
}

} // namespace

void Interpreter::run(const ThreadId &which, Observer observer) {
  Stack stack;
  self = {which, &stack};
  observe = observer;
  std::vector<Word> arguments;
  for (const auto [parameter, given] : llvm::zip(kernel->parameters, replay.arguments)) {
    const Word copy = regions.add(given.bytes, true);
    regions.preset(copy, given.contents);
    arguments.push_back(parameter.layout ? copy : regions.load(copy, parameter.type.bytes()));
  }
  invoke(kernel, arguments);
}

Word Interpreter::invoke(link::Routine callee, llvm::ArrayRef<Word> arguments) {
  Frame inner{callee, std::vector<Word>(callee->registerCount), {}};
  // Locals are reused by depth, so that memory does not grow with the number of calls.
  for (const Variable &variable : callee->locals) {
    Word &address = (*self.stack)[{&variable, self.depth}];
    if (address.region == 0)
      address = regions.add(variable.bytes, true);
    inner.locals.push_back(address);
  }
  for (const auto [parameter, address, argument] :
       llvm::zip(callee->parameters, inner.locals, arguments))
    regions.store(address, parameter.type.bytes(), argument);
  const llvm::SaveAndRestore current(self.frame, &inner);
  const llvm::SaveAndRestore deeper(self.depth, self.depth + 1);
  execute(callee->body);
  isUncertain |= self.flow == Flow::Goto;
  if (self.flow != Flow::End)
    self.flow = Flow::Onwards;
  return inner.result;
}

llvm::SmallVector<Word, 4> Interpreter::operands(const Node &node) {
  llvm::SmallVector<Word, 4> words;
  for (const NodeId id : node.operands)
    words.push_back(execute(id));
  return words;
}

bool Interpreter::test(Word condition) {
  isUncertain |= self.flow == Flow::Onwards && condition.isInvented;
  hasUsedGarbage |= scheduler == nullptr && condition.isGarbage;
  return condition.isTrue();
}

Word Interpreter::call(const Node &node) {
  const llvm::SmallVector<Word, 4> given = operands(node);
  const llvm::ArrayRef<Word> arguments = llvm::ArrayRef(given).drop_front();
  const link::Routine callee = functions.lookup(given[0].region);
  if (self.flow != Flow::Onwards)
    return {};
  if (callee.function != nullptr && callee->definition == Definition::Here &&
      self.depth < kDeepestCall && arguments.size() >= callee->parameters.size())
    return invoke(callee, arguments);
  isUncertain |= callee.function == nullptr || callee->definition != Definition::Library;
  if (callee.function != nullptr)
    for (const auto [parameter, argument] : llvm::zip(callee->parameters, arguments))
      if (parameter.targetBytes)
        touch(node, argument, *parameter.targetBytes);
  for (const auto [position, argument] : llvm::enumerate(arguments))
    if (callee.function == nullptr || position >= callee->parameters.size() ||
        callee->parameters[position].isWritable)
      regions.forget(argument, UINT64_MAX);
  return tainted(kInvented, hasGarbage(arguments));
}

Word Interpreter::global(const Node &node) {
  const size_t unit = self.frame->routine.unit;
  const Program &program = linker.program(unit);
  const Global &variable = program.globals[node.value];
  if (variable.isDynamicShared) {
    if (!dynamicShared) {
      dynamicShared = regions.add(replay.dynamicSharedBytes, false);
      regions.makeUnset(*dynamicShared, true);
    }
    return *dynamicShared;
  }
  if (const auto known = globals.find(&variable); known != globals.end())
    return known->second;
  const auto given = llvm::find_if(replay.buffers, [&](const Replay::Buffer &buffer) {
    return !buffer.linkName.empty() && buffer.linkName == variable.linkName;
  });
  const Word address = globals[&variable] = given != replay.buffers.end()
                                                ? Regions::buffer(given - replay.buffers.begin())
                                                : regions.add(variable.variable.bytes, false);
  if (variable.space == MemorySpace::Shared)
    regions.makeUnset(address, true);
  if (variable.initialiser && variable.space != MemorySpace::Shared &&
      (variable.isConst || !variable.isModified)) {
    regions.makePrivate(address);
    invoke({&program.functions[*variable.initialiser], unit}, address);
  }
  return address;
}

Word Interpreter::builtin(const Node &node) const {
  const std::array values{self.id.threadIdx, self.id.blockIdx, replay.block, replay.grid};
  return wordOf(Int{values[node.detail][node.value]}, node.type);
}

Word Interpreter::binary(const Node &node) {
  const auto op = static_cast<Operator>(node.detail);
  const Word first = operand(node, 0);
  if (op == Operator::And || op == Operator::Or)
    return test(first) == (op == Operator::And) ? tainted(operand(node, 1), first.isGarbage)
                                                : first;
  const Word second = operand(node, 1);
  return tainted(execute::compute(op, node.type, typeOf(node, 0), first, typeOf(node, 1), second),
                 first.isGarbage || second.isGarbage);
}

Word Interpreter::compute(const Node &node) {
  switch (node.op) {
  case Op::Constant:
    return node.type.isFloat() ? wordOf(std::bit_cast<double>(node.value), node.type)
                               : wordOf(Int{node.value}, node.type);
  case Op::Status:
    return {};
  case Op::Property:
    return {operand(node, 2).bits, 0, operand(node, 0).bits != operand(node, 1).bits};
  case Op::OnDevice:
  case Op::Named:
    return operand(node, 0);
  case Op::Builtin:
    return builtin(node);
  case Op::Binary:
    return binary(node);
  case Op::Not: {
    const Word condition = operand(node, 0);
    return {condition.isTrue() ? 0U : 1U, 0, condition.isInvented, condition.isGarbage};
  }
  case Op::Cast: {
    const Word given = operand(node, 0);
    return tainted(convertWord(given, typeOf(node, 0), node.type), given.isGarbage);
  }
  case Op::Ceil:
  case Op::Floor: {
    const Word given = operand(node, 0);
    const double real = realValueOf(given, typeOf(node, 0));
    Word rounded = wordOf(node.op == Op::Ceil ? std::ceil(real) : std::floor(real), node.type);
    rounded.isInvented |= given.isInvented;
    return tainted(rounded, given.isGarbage);
  }
  case Op::Bind: {
    const Word value = operand(node, 0);
    return self.frame->registers[node.value] = value;
  }
  case Op::Bound:
    return self.frame->registers[node.value];
  default:
    return reachMemory(node);
  }
}

void Interpreter::touch(const Node &node, Word address, uint64_t bytes) {
  hasUsedGarbage |= address.isGarbage && self.flow == Flow::Onwards;
  if (self.flow == Flow::Onwards && observe(node.range, address, bytes))
    self.flow = Flow::End;
}

Word Interpreter::load(const Node &node, Word address, uint64_t bytes) {
  return tainted(regions.load(address, bytes), isSuspect && isSuspect(node.range, address, bytes));
}

void Interpreter::store(Word address, uint64_t bytes, Word value) {
  value.isGarbage |= self.isMisled;
  hasUsedGarbage |= value.isGarbage && (scheduler != nullptr ? regions.isGlobal(address)
                                                             : !regions.isPrivate(address));
  regions.store(address, bytes, value);
}

Word Interpreter::meet(const Node &node, llvm::ArrayRef<Word> given) {
  touch(node, {}, 0);
  hasUsedGarbage |= scheduler == nullptr && hasGarbage(given);
  if (scheduler == nullptr || self.flow != Flow::Onwards)
    return kInvented;
  const llvm::SaveAndRestore waiting(self);
  return scheduler->meet(node, given);
}

Word Interpreter::reachMemory(const Node &node) {
  const llvm::SmallVector<Word, 4> given = operands(node);
  if (self.flow != Flow::Onwards)
    return {};
  switch (node.op) {
  case Op::Declare:
    regions.forget(self.frame->locals[node.value], UINT64_MAX);
    return self.frame->locals[node.value];
  case Op::Local:
    return self.frame->locals[node.value];
  case Op::Global:
    return global(node);
  case Op::Function: {
    const link::Routine routine = linker.resolve(self.frame->routine.unit, node.value);
    Word &pointer = functionPointers[routine.function];
    if (pointer.region == 0) {
      pointer = regions.add(0, false);
      functions[pointer.region] = routine;
    }
    return pointer;
  }
  case Op::Allocate:
    return regions.add(given[0].isInvented ? std::nullopt : std::optional(given[0].bits), false);
  case Op::IsCertain:
  case Op::Subobject:
    return given[0];
  case Op::Offset:
    return {given[0].bits + (static_cast<uint64_t>(integerValueOf(given[1], typeOf(node, 1))) *
                             static_cast<uint64_t>(node.value)),
            given[0].region, given[0].isInvented || given[1].isInvented, hasGarbage(given)};
  case Op::Load:
    touch(node, given[0], node.type.bytes());
    return load(node, given[0], node.type.bytes());
  case Op::Store:
    touch(node, given[0], node.type.bytes());
    store(given[0], node.type.bytes(), given[1]);
    return given[1];
  case Op::Atomic: {
    touch(node, given[0], node.value);
    const Word old = tainted(kInvented, load(node, given[0], node.value).isGarbage);
    store(given[0], node.value,
          tainted(kInvented,
                  hasGarbage(given) || (old.isGarbage && (node.detail & kOverwrites) == 0)));
    return old;
  }
  case Op::Copy:
  case Op::CopyBytes: {
    const uint64_t bytes = node.op == Op::Copy
                               ? linker.program(self.frame->routine.unit).layouts[node.value].bytes
                               : given[2].bits;
    touch(node, given[1], bytes);
    touch(node, given[0], bytes);
    if (const Word first = load(node, given[1], 1); first.isGarbage)
      store(given[0], bytes, first);
    else
      regions.copy(given[0], given[1], bytes);
    break;
  }
  case Op::Fill:
    regions.forget(given[0], given[1].bits);
    break;
  case Op::Unseen:
    hasPassedErrors |= static_cast<UnseenCode>(node.detail) == UnseenCode::Errors;
    break;
  case Op::Barrier:
  case Op::Warp:
    return meet(node, given);
  case Op::Unknown:
    return tainted(kInvented,
                   hasGarbage(given) && static_cast<Opacity>(node.detail) != Opacity::Exchanged);
  default:
    break;
  }
  return kInvented;
}

Word Interpreter::branch(const Node &node) {
  const Word condition = operand(node, 0);
  const llvm::SaveAndRestore misled(self.isMisled, self.isMisled || condition.isGarbage);
  return tainted(operand(node, test(condition) ? 1 : 2), condition.isGarbage);
}

void Interpreter::loop(const Node &node) {
  for (bool isTested = node.detail == 0; self.flow == Flow::Onwards; isTested = true) {
    if (isTested && !test(operand(node, 0)))
      return;
    if (self.flow != Flow::Onwards)
      return;
    operand(node, 1);
    if (self.flow == Flow::Continue)
      self.flow = Flow::Onwards;
    if (self.flow == Flow::Onwards)
      operand(node, 2);
  }
  if (self.flow == Flow::Break)
    self.flow = Flow::Onwards;
}

void Interpreter::select(const Node &node) {
  const Word selector = operand(node, 0);
  test(selector);
  const llvm::ArrayRef<NodeId> cases = llvm::ArrayRef(node.operands).drop_front();
  llvm::ArrayRef<NodeId> taken = cases.drop_until([&](NodeId id) {
    return llvm::any_of(llvm::drop_begin(nodeAt(id).operands), [&](NodeId constant) {
      return integerValueOf(execute(constant), nodeAt(constant).type) ==
             integerValueOf(selector, typeOf(node, 0));
    });
  });
  if (taken.empty())
    taken = cases.drop_until([&](NodeId id) { return nodeAt(id).detail != 0; });
  for (const NodeId id : taken)
    operand(nodeAt(id), 0);
  if (self.flow == Flow::Break)
    self.flow = Flow::Onwards;
}

Word Interpreter::execute(NodeId id) {
  const Node &node = nodeAt(id);
  const llvm::SaveAndRestore deeper(self.nesting, self.nesting + 1);
  if ((--stepsLeft < 0 || (scheduler != nullptr && self.nesting > kDeepestNestingOnFibre)) &&
      self.flow != Flow::End) {
    isUncertain = true;
    self.flow = Flow::End;
  }
  if (self.flow == Flow::Goto && node.op == Op::Label && node.value == self.label)
    self.flow = Flow::Onwards;
  if (self.flow != Flow::Onwards &&
      (self.flow != Flow::Goto || (node.op != Op::Sequence && node.op != Op::Label)))
    return {};
  return direct(node);
}

Word Interpreter::direct(const Node &node) {
  Word value;
  switch (node.op) {
  case Op::Sequence:
  case Op::Label:
    for (const NodeId step : node.operands)
      value = execute(step);
    break;
  case Op::If:
    return branch(node);
  case Op::Loop:
    loop(node);
    break;
  case Op::Switch:
    select(node);
    break;
  case Op::Finally:
    value = operand(node, 0);
    if (self.flow != Flow::End) {
      const Flow leaving = std::exchange(self.flow, Flow::Onwards);
      const llvm::SaveAndRestore target(self.label);
      operand(node, 1);
      self.flow = self.flow == Flow::End ? self.flow : leaving;
    }
    break;
  case Op::Call:
    return call(node);
  case Op::Goto:
    self.label = node.value;
    self.flow = Flow::Goto;
    break;
  case Op::Break:
    self.flow = Flow::Break;
    break;
  case Op::Continue:
    self.flow = Flow::Continue;
    break;
  case Op::Return:
    if (!node.operands.empty())
      self.frame->result = operand(node, 0);
    self.flow = self.flow == Flow::Onwards ? Flow::Return : self.flow;
    break;
  case Op::Abort:
  case Op::Throw:
    self.flow = Flow::End;
    break;
  default:
    return compute(node);
  }
  return value;
}

} // namespace indexlint::execute
