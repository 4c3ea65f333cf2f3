#include "checks/execute/machine/Machine.h"

#include "llvm/ADT/STLExtras.h"

#include <bit>

namespace indexlint::execute {
namespace {

constexpr size_t kDeepestCall = 1000;
constexpr int64_t kStepsOfLightLoop = 30'000;
/// Enough to see the host read what it should have copied back.
constexpr int64_t kStepsAfterLastLaunch = 50'000;

uint64_t signed32(uint64_t bits) {
  return static_cast<uint64_t>(int64_t{static_cast<int32_t>(bits)});
}
uint64_t unsigned32(uint64_t bits) { return static_cast<uint32_t>(bits); }
int64_t asSigned(uint64_t bits) { return static_cast<int64_t>(bits); }
float asFloat(uint64_t bits) { return std::bit_cast<float>(static_cast<uint32_t>(bits)); }
uint64_t bitsOf(float value) { return std::bit_cast<uint32_t>(value); }
uint64_t bitsOf(bool truth) { return truth ? 1 : 0; }

Word moved(Word pointer, Word index, const Instruction &offset) {
  const uint64_t bits = pointer.bits + (index.bits * offset.value);
  const bool staysNear = regionOf(bits) == regionOf(pointer.bits);
  if (index.isKnown() && staysNear && offset.node->detail == 0) [[likely]]
    return {bits, pointer.marks | index.marks};
  return {staysNear ? bits : pointer.bits, pointer.marks | (index.marks & ~kUnknown) | kAdrift};
}

} // namespace

void Machine::enter(Thread &thread, Bytecode &code, llvm::ArrayRef<Word> arguments,
                    const Instruction *call) {
  const llvm::SmallVector<Word, 8> given(arguments);
  Frame frame{&code, call, code.constantCount};
  if (!thread.frames.empty()) {
    const Frame &caller = thread.frames.back();
    frame.base += caller.base + caller.code->registerCount;
    frame.mayLaunchAfter = caller.mayLaunchAfter || std::next(call)->mayLaunch;
  }
  if (thread.registers.size() < frame.base + code.registerCount)
    thread.registers.resize(frame.base + code.registerCount, kUnknownWord);
  thread.frames.push_back(frame);
  Word *locals = thread.locals();
  llvm::copy(code.start, locals - code.constantCount);
  for (const auto [address, variable] : code.slots)
    locals[address] = {addressOf(memory.add(
        {.space = grid != nullptr ? MemorySpace::Local : MemorySpace::Host,
         .bytes = variable->isSizeGuessed ? kEndless : variable->bytes.value_or(kEndless),
         .name = variable->name,
         .origin = variable->range,
         .arm = thread.isInDoubt() ? thread.forks.back().arm : 0},
        kUnknownByte))};
  for (const auto [local, parameter] : llvm::enumerate(code.routine->parameters)) {
    const Word argument{extended(given[local].bits, parameter.type), given[local].marks};
    if (!code.isInMemory[local]) {
      locals[local] = argument;
    } else if (Memory::Region &slot = memory[regionOf(locals[local].bits)];
               slot.holds(0, parameter.type.bytes()) &&
               parameter.type.bytes() <= sizeof(uint64_t)) {
      slot.holdsPointers = parameter.type.isPointer();
      memory.store(locals[local].bits, parameter.type.bytes(), argument);
    }
  }
  fuel -= static_cast<int64_t>((code.start.size() / 8) + (code.slots.size() * 8)) + 4;
  thread.next = code.instructions.data();
}

void Machine::leave(Thread &thread) {
  for (const Bytecode::Slot &slot : thread.frames.back().code->slots)
    memory.release(regionOf(thread.locals()[slot.address].bits));
  thread.frames.pop_back();
}

void Machine::end(Thread &thread) {
  while (!thread.frames.empty())
    leave(thread);
  llvm::for_each(thread.copies, [&](RegionId copy) { memory.release(copy); });
  thread.copies.clear();
  thread.forks.clear();
  hasGuessedBranch |= isAbandoned && thread.guessedUntil != nullptr;
  thread.misledUntil = thread.guessedUntil = nullptr;
  ways |= thread.way;
  thread.wait = Wait::Ended;
}

void Machine::call(Thread &thread, const Instruction &instruction) {
  const llvm::ArrayRef<Word> given(thread.locals() + instruction.a, instruction.b);
  const link::Routine *callee = table.routineAt(given[0]);
  if (callee != nullptr && ((*callee)->definition == Definition::Here || (*callee)->hasModel) &&
      given.size() > (*callee)->parameters.size() && thread.frames.size() < kDeepestCall &&
      (grid != nullptr || !(*callee)->differsOnHost))
    return enter(thread, table.codeAt(given[0]), given.drop_front(), &instruction);
  const Word result = callUnseen(thread, instruction, given);
  thread.locals()[instruction.to] = result;
}

// A loop leaves a quarter of what it found for the rest of the run.
bool Machine::isTired(const Instruction &repeat, Word fuelAtStart) const {
  return grid == nullptr && (!fuelAtStart.isKnown() ||
                             asSigned(fuelAtStart.bits) - fuel >
                                 (repeat.b != 0 ? std::min(kStepsOfLightLoop, fuel) : 3 * fuel));
}

// NOLINTNEXTLINE(readability-function-cognitive-complexity,readability-function-size): one switch.
void Machine::resume(Thread &thread) {
  const MemorySpace own = grid != nullptr ? MemorySpace::Local : MemorySpace::Host;
  // The loop keeps these in registers, and puts them back around whatever may change them.
  const Instruction *next = nullptr;
  const Instruction *first = nullptr;
  Word *locals = nullptr;
  int64_t steps = 0;
  const auto takeUp = [&] {
    fuel -= std::exchange(memory.work, 0) + std::exchange(shadow.work, 0) +
            std::exchange(order.clocks.work, 0);
    if (thread.wait != Wait::Nothing || fuel <= 0 || isAbandoned || hasHalted)
      return false;
    next = thread.next;
    first = thread.frames.back().code->instructions.data();
    locals = thread.locals();
    steps = fuel;
    return true;
  };
  const auto aside = [&](auto work) {
    thread.next = next;
    fuel = steps;
    work();
    return takeUp();
  };
  const auto privateBytes = [&](Word address, unsigned bytes) {
    Memory::Region *region = address.marks == 0 ? memory.find(address.bits) : nullptr;
    uint8_t *values = region != nullptr && region->space == own && !region->isOnBothSides &&
                              bytes <= sizeof(uint64_t) && !watcher
                          ? region->inWindow(offsetOf(address.bits), bytes)
                          : nullptr;
    return std::pair(region, values);
  };

  for (bool isRunning = takeUp(); isRunning;) {
    const Instruction &now = *next++;
    --steps;
    Code code = now.code;
    if (code == Code::Join) [[unlikely]] {
      bool isOwn = false;
      if (thread.misledUntil == &now)
        thread.misledUntil = nullptr;
      if (thread.guessedUntil == &now)
        thread.guessedUntil = nullptr;
      if (thread.isInDoubt())
        isRunning = aside([&] { isOwn = arriveAtJoin(thread, now); });
      if (isOwn || !isRunning)
        continue;
      code = now.hidden;
    }
    const auto with = [&](auto operation) {
      const Word a = locals[now.a];
      const Word b = locals[now.b];
      locals[now.to] = {operation(a.bits, b.bits), a.marks | b.marks};
    };
    const auto withWrap = [&](auto operation) {
      with(operation);
      if (Word &result = locals[now.to]; result.bits != signed32(result.bits)) [[unlikely]] {
        result = {signed32(result.bits), result.marks | kWrapped};
        thread.wrap = now.node;
      }
    };
    const auto dividing = [&](auto operation) {
      const uint32_t marks = locals[now.b].bits == 0 ? kUnknown : 0U;
      with([&](uint64_t a, uint64_t b) -> uint64_t { return b != 0 ? operation(a, b) : 0; });
      locals[now.to].marks |= marks;
    };
    const auto typeOf = [&](size_t position) {
      return thread.frames.back().code->routine->nodes[now.node->operands[position]].type;
    };
    switch (code) {
    case Code::Move:
      locals[now.to] = locals[now.a];
      break;
    case Code::Builtin:
      locals[now.to] = {thread.builtins[now.value], grid != nullptr ? 0U : kUnknown};
      break;
    case Code::Global:
      if (std::cmp_less(now.value, globals.size()) && globals[now.value] != 0)
        locals[now.to] = {addressOf(globals[now.value])};
      else
        isRunning = aside([&] { thread.locals()[now.to] = global(now.value); });
      break;
    case Code::Add32:
      withWrap(std::plus{});
      break;
    case Code::Subtract32:
      withWrap(std::minus{});
      break;
    case Code::Multiply32:
      withWrap(std::multiplies{});
      break;
    case Code::AddUnsigned32:
      with([](uint64_t a, uint64_t b) { return unsigned32(a + b); });
      break;
    case Code::SubtractUnsigned32:
      with([](uint64_t a, uint64_t b) { return unsigned32(a - b); });
      break;
    case Code::MultiplyUnsigned32:
      with([](uint64_t a, uint64_t b) { return unsigned32(a * b); });
      break;
    case Code::Add64:
      with(std::plus{});
      break;
    case Code::Subtract64:
      with(std::minus{});
      break;
    case Code::Multiply64:
      with(std::multiplies{});
      break;
    case Code::Divide:
      dividing([](uint64_t a, uint64_t b) {
        return asSigned(b) == -1 ? 0 - a : asSigned(a) / asSigned(b);
      });
      break;
    case Code::DivideUnsigned:
      dividing(std::divides{});
      break;
    case Code::Remainder:
      dividing(
          [](uint64_t a, uint64_t b) { return asSigned(b) == -1 ? 0 : asSigned(a) % asSigned(b); });
      break;
    case Code::RemainderUnsigned:
      dividing(std::modulus{});
      break;
    case Code::ShiftRight:
      with([](uint64_t a, uint64_t b) { return static_cast<uint64_t>(asSigned(a) >> b); });
      break;
    case Code::ShiftRightUnsigned:
      with([](uint64_t a, uint64_t b) { return a >> b; });
      break;
    case Code::BitAnd:
      with(std::bit_and{});
      break;
    case Code::BitOr:
      with(std::bit_or{});
      break;
    case Code::BitXor:
      with(std::bit_xor{});
      break;
    case Code::Less:
      with([](uint64_t a, uint64_t b) { return bitsOf(asSigned(a) < asSigned(b)); });
      break;
    case Code::LessUnsigned:
      with([](uint64_t a, uint64_t b) { return bitsOf(a < b); });
      break;
    case Code::LessEqual:
      with([](uint64_t a, uint64_t b) { return bitsOf(asSigned(a) <= asSigned(b)); });
      break;
    case Code::LessEqualUnsigned:
      with([](uint64_t a, uint64_t b) { return bitsOf(a <= b); });
      break;
    case Code::Equal:
      with([](uint64_t a, uint64_t b) { return bitsOf(a == b); });
      break;
    case Code::AddFloat:
      with([](uint64_t a, uint64_t b) { return bitsOf(asFloat(a) + asFloat(b)); });
      break;
    case Code::SubtractFloat:
      with([](uint64_t a, uint64_t b) { return bitsOf(asFloat(a) - asFloat(b)); });
      break;
    case Code::MultiplyFloat:
      with([](uint64_t a, uint64_t b) { return bitsOf(asFloat(a) * asFloat(b)); });
      break;
    case Code::Binary:
      locals[now.to] = compute(static_cast<Operator>(now.node->detail), now.node->type, typeOf(0),
                               locals[now.a], typeOf(1), locals[now.b]);
      steps -= 3;
      break;
    case Code::Not:
      locals[now.to] = {bitsOf(locals[now.a].bits == 0), locals[now.a].marks};
      break;
    case Code::Narrow:
      locals[now.to] = {
          static_cast<uint64_t>(asSigned(locals[now.a].bits << now.value) >> now.value),
          locals[now.a].marks};
      break;
    case Code::NarrowUnsigned:
      locals[now.to] = {locals[now.a].bits << now.value >> now.value, locals[now.a].marks};
      break;
    case Code::Cast:
      if (typeOf(0).isPointer() && !now.node->type.isBool())
        memory.markStray(locals[now.a].bits);
      locals[now.to] = convertWord(locals[now.a], typeOf(0), now.node->type);
      steps -= 2;
      break;
    case Code::Offset:
      locals[now.to] = moved(locals[now.a], locals[now.b], now);
      break;
    case Code::Load: {
      const ScalarType type = now.node->type;
      Word loaded{0, kOpen};
      if (const auto [region, values] = privateBytes(locals[now.a], type.bytes());
          values != nullptr)
        loaded = Memory::read(values, values + region->windowBytes, type.bytes());
      if (loaded.marks == kOpen)
        isRunning = aside([&] { loaded = load(thread, now, locals[now.a], type.bytes()); });
      locals[now.to] = {extended(loaded.bits, type), loaded.marks};
      break;
    }
    case Code::Store: {
      const ScalarType type = now.node->type;
      if (const auto [region, values] = privateBytes(locals[now.a], type.bytes());
          values != nullptr && !thread.isInDoubt()) {
        region->holdsPointers |= type.bits == kPointer.bits && !type.isFloat();
        Memory::write(values, values + region->windowBytes, type.bytes(), locals[now.b]);
      } else {
        isRunning = aside([&] { store(thread, now, locals[now.a], type.bytes(), locals[now.b]); });
      }
      break;
    }
    case Code::Jump:
      next = first + now.value;
      break;
    case Code::JumpIf:
    case Code::JumpUnless:
      if (const Word tested = locals[now.a]; tested.isKnown()) [[likely]] {
        thread.way |= tested.marks;
        if ((tested.bits != 0) == (code == Code::JumpIf))
          next = first + now.value;
        break;
      }
      [[fallthrough]];
    case Code::Tire:
      isRunning = aside([&] { branchOnUnknown(thread, now); });
      break;
    case Code::Enter:
      if (grid == nullptr && !now.mayLaunch && !thread.frames.back().mayLaunchAfter &&
          !thread.isInDoubt() && launcher)
        if (steps > kStepsAfterLastLaunch)
          fuelWithheld += std::exchange(steps, kStepsAfterLastLaunch) - kStepsAfterLastLaunch;
      locals[now.a] = {static_cast<uint64_t>(steps)};
      next = first + now.value;
      break;
    case Code::Repeat:
      fuel = steps;
      next = first + now.value - (isTired(now, locals[now.a]) ? 1 : 0);
      isRunning = steps > 0;
      break;
    case Code::Call:
      isRunning = aside([&] { call(thread, now); });
      break;
    case Code::Effect:
      isRunning = aside([&] {
        const Word result = effect(thread, now);
        if (now.node->op != Op::Declare)
          thread.locals()[now.to] = result;
      });
      break;
    case Code::Return:
      isRunning = aside([&] {
        const Word result = locals[now.a];
        const Instruction *call = thread.frames.back().call;
        if (call == nullptr)
          return end(thread);
        leave(thread);
        thread.locals()[call->to] = result;
        thread.next = std::next(call);
      });
      break;
    case Code::Abort:
    case Code::Join:
      isRunning = aside([&] { abort(thread, *now.node); });
      break;
    }
  }
}

} // namespace indexlint::execute
