#pragma once

#include "checks/execute/code/Word.h"
#include "checks/link/Linker.h"

#include <vector>

namespace indexlint::execute {

/// A frame's registers count up from 0, and its constants down from -1.
using Register = int32_t;

/// Unless it says otherwise, each computes `to` from `a` and `b`. Jumps go to instruction `value`.
enum class Code : uint8_t {
  Move,
  Builtin, ///< `value` counts the coordinates of all five.
  Global,  ///< The address of global `value`.
  Add32,   ///< These three are signed, and mark what wraps.
  Subtract32,
  Multiply32,
  AddUnsigned32,
  SubtractUnsigned32,
  MultiplyUnsigned32,
  Add64,
  Subtract64,
  Multiply64,
  Divide,
  DivideUnsigned,
  Remainder,
  RemainderUnsigned,
  ShiftRight, ///< These two by a count that is known to fit.
  ShiftRightUnsigned,
  BitAnd,
  BitOr,
  BitXor,
  Less,
  LessUnsigned,
  LessEqual,
  LessEqualUnsigned,
  Equal,
  AddFloat,
  SubtractFloat,
  MultiplyFloat,
  Binary, ///< Any other, as the node says.
  Not,
  Narrow, ///< Drops the upper `value` bits of a signed or an unsigned integer.
  NarrowUnsigned,
  Cast, ///< Any other, as the node says.
  Offset,
  Load,  ///< From address `a`.
  Store, ///< `b` to address `a`.
  Jump,
  JumpIf, ///< These two test `a`. `b` is where their arms meet, once that has been worked out.
  JumpUnless,
  Enter,  ///< Notes in `a` the fuel at the start of a loop, and jumps past its `Tire`.
  Repeat, ///< Jumps back past the `Tire`, or to it if the loop has had its share. `b` is 1 for a
          ///< loop that computes only floats.
  Tire,   ///< A branch out of the loop that nothing decides.
  Call,   ///< These two have `b` operands, from `a` on.
  Effect, ///< Does what the node says.
  Return,
  Abort,
  Join, ///< Stands in for `hidden` where the arms of a branch meet.
};

// The uses say what becomes of a value.

inline constexpr uint8_t kTested = 1;
inline constexpr uint8_t kUsed = 2;
inline constexpr uint8_t kWrittenThrough = 4;
/// It is tested, or goes where the test of a flag may be: to a caller, a callee or other threads.
inline constexpr uint8_t kDecides = 8;

struct Instruction {
  Code code = Code::Abort;
  Code hidden = Code::Abort;
  /// For a load or an atomic.
  uint8_t use = kUsed;
  /// Whether its function may still get to a launch from here.
  bool mayLaunch : 1 = false;
  bool isInLoop : 1 = false;
  bool storesConstant : 1 = false;
  Register to = 0;
  Register a = 0;
  Register b = 0;
  int64_t value = 0;
  const Node *node = nullptr;

  Code plainCode() const { return code == Code::Join ? hidden : code; }
  bool isBranch() const {
    return plainCode() == Code::JumpIf || plainCode() == Code::JumpUnless ||
           plainCode() == Code::Tire;
  }
  bool jumps() const { return plainCode() >= Code::Jump && plainCode() <= Code::Tire; }
};

/// A function, compiled for a register machine whose threads can wait without a stack of their own.
struct Bytecode {
  /// A local whose address is taken. Its register holds that address.
  struct Slot {
    Register address;
    const Variable *variable;
  };

  link::Routine routine;
  std::vector<Instruction> instructions;
  /// What a frame begins with: the constants, and then a register for each local.
  std::vector<Word> start;
  uint32_t constantCount = 0;
  uint32_t registerCount = 0;
  std::vector<Slot> slots;
  /// For each local.
  std::vector<uint8_t> uses;
  std::vector<bool> isInMemory;
};

} // namespace indexlint::execute
