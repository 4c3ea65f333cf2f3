// The inline PTX that orders threads: fences, named barriers and `mbarrier`.

#include "runtime-verify/instrument/Steps.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::runtime {
namespace {

using monitor::GateStep;
using ptx::Effect;

/// A number or an input, or the address in brackets. Null for anything else.
llvm::Value *operandOf(llvm::IRBuilder<> &builder, llvm::CallInst &call, llvm::StringRef text) {
  const bool isAddress = text.consume_front("[") && text.consume_back("]");
  const bool isInput = (text = text.trim()).consume_front("$");
  uint64_t number = 0;
  if (text.getAsInteger(0, number))
    return nullptr;
  if (!isInput)
    return builder.getInt64(number);
  number -= call.getType()->isVoidTy() ? 0 : 1;
  llvm::Value *value = number < call.arg_size() ? call.getArgOperand(number) : nullptr;
  if (value != nullptr && isAddress)
    value = pointerBehind(builder, value);
  if (value == nullptr || !value->getType()->isIntOrPtrTy())
    return nullptr;
  return value->getType()->isPointerTy() ? builder.CreatePtrToInt(value, builder.getInt64Ty())
                                         : builder.CreateZExt(value, builder.getInt64Ty());
}

std::optional<GateStep> stepOf(const ptx::Instruction &instruction) {
  if (instruction.effect() == Effect::BlockBarrier ||
      instruction.effect() == Effect::BlockArrival) {
    if (instruction.has("red"))
      return std::nullopt;
    return instruction.has("arrive") ? GateStep::NamedArrive : GateStep::NamedSync;
  }
  if (instruction.mnemonic() != "mbarrier" || instruction.has("expect_tx"))
    return std::nullopt;
  if (instruction.has("test_wait") || instruction.has("try_wait"))
    return GateStep::Wait;
  if (instruction.has("init") || instruction.has("arrive"))
    return instruction.has("init") ? GateStep::Init : GateStep::Arrive;
  return std::nullopt;
}

} // namespace

void callFence(const ThreadBody &body, llvm::IRBuilderBase &builder, Strength strength) {
  body.callMonitor(builder, "monitorFence", builder.getVoidTy(),
                   {builder.getInt32(static_cast<uint32_t>(strength.scope)),
                    builder.getInt32(static_cast<uint32_t>(strength.ordering))});
}

llvm::Value *callGate(const ThreadBody &body, llvm::IRBuilderBase &builder, GateStep step,
                      llvm::Value *gate, llvm::Value *number) {
  llvm::Type *wide = builder.getInt64Ty();
  return body.callMonitor(builder, "monitorGate", wide,
                          {builder.getInt32(static_cast<uint32_t>(step)),
                           builder.CreateZExt(gate, wide), builder.CreateZExt(number, wide)});
}

bool lowerInlineGate(const ThreadBody &body, llvm::CallInst &call,
                     llvm::ArrayRef<ptx::Instruction> instructions) {
  const std::optional<GateStep> step =
      instructions.empty() ? std::nullopt : stepOf(instructions.front());
  // A wait is made until it succeeds, so its loop and its answer say nothing more.
  if (!step || !instructions.front().predicate.empty() || call.getType()->isStructTy() ||
      !llvm::all_of(instructions.drop_front(), [&](const ptx::Instruction &each) {
        return step == GateStep::Wait && (each.effect() == Effect::Branch ||
                                          (each.mnemonic() == "selp" && each.operands.size() == 4 &&
                                           each.operands[1] == "1"));
      }))
    return false;
  llvm::IRBuilder<> builder(&call);
  const auto operands = llvm::ArrayRef(instructions.front().operands)
                            .drop_front(step == GateStep::Wait || step == GateStep::Arrive ? 1 : 0);
  if (operands.empty())
    return false;
  if (instructions.front().effect() == Effect::BlockBarrier && operands.size() == 1) {
    body.callMonitor(builder, "monitorBarrier", builder.getInt32Ty(), builder.getInt32(0));
    replaceInstruction(call, nullptr);
    return true;
  }
  llvm::Value *gate = operandOf(builder, call, operands[0]);
  llvm::Value *number = operands.size() > 1 ? operandOf(builder, call, operands[1])
                                            : builder.getInt64(step == GateStep::Arrive ? 1 : 0);
  if (gate == nullptr || number == nullptr)
    return false;
  llvm::Value *phase = callGate(body, builder, *step, gate, number);
  replaceInstruction(
      call, call.getType()->isIntegerTy()
                ? builder.CreateZExtOrTrunc(step == GateStep::Wait ? builder.getInt64(1) : phase,
                                            call.getType())
                : nullptr);
  return true;
}

} // namespace indexlint::runtime
