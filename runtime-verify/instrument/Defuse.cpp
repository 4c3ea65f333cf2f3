#include "runtime-verify/instrument/Defuse.h"

#include "runtime-verify/instrument/ThreadBody.h"

namespace indexlint::runtime {
namespace {

void guardDivision(llvm::Instruction &division) {
  llvm::IRBuilder<> builder(&division);
  llvm::Type *type = division.getType();
  llvm::Value *dividend = builder.CreateFreeze(division.getOperand(0));
  llvm::Value *divisor = builder.CreateFreeze(division.getOperand(1));
  llvm::Value *wouldTrap = builder.CreateIsNull(divisor);
  if (division.getOpcode() == llvm::Instruction::SDiv ||
      division.getOpcode() == llvm::Instruction::SRem) {
    llvm::Value *isLowest = builder.CreateICmpEQ(
        dividend,
        llvm::ConstantInt::get(type, llvm::APInt::getSignedMinValue(type->getScalarSizeInBits())));
    llvm::Value *isMinusOne = builder.CreateICmpEQ(divisor, llvm::Constant::getAllOnesValue(type));
    wouldTrap = builder.CreateOr(wouldTrap, builder.CreateAnd(isLowest, isMinusOne));
  }
  division.setOperand(0, dividend);
  division.setOperand(1, builder.CreateSelect(wouldTrap, llvm::ConstantInt::get(type, 1), divisor));
}

/// As PTX's `cvt`.
void saturate(llvm::Instruction &conversion) {
  llvm::Value *real = conversion.getOperand(0);
  const auto id = llvm::isa<llvm::FPToSIInst>(conversion) ? llvm::Intrinsic::fptosi_sat
                                                          : llvm::Intrinsic::fptoui_sat;
  replaceInstruction(conversion,
                     llvm::IRBuilder<>(&conversion)
                         .CreateIntrinsic(id, {conversion.getType(), real->getType()}, {real}));
}

/// As PTX's `shl` and `shr`, which shift everything out.
void clampShift(llvm::Instruction &shift) {
  llvm::IRBuilder<> builder(&shift);
  llvm::Type *type = shift.getType();
  llvm::Value *amount = shift.getOperand(1);
  llvm::Value *longest = llvm::ConstantInt::get(type, type->getScalarSizeInBits() - 1);
  llvm::Value *isTooLong = builder.CreateICmpUGT(amount, longest);
  shift.setOperand(1, builder.CreateSelect(isTooLong, longest, amount));
  if (shift.getOpcode() != llvm::Instruction::AShr)
    shift.setOperand(0, builder.CreateSelect(isTooLong, llvm::Constant::getNullValue(type),
                                             shift.getOperand(0)));
}

} // namespace

void defuse(llvm::Function &function) {
  for (llvm::Instruction *instruction : instructionsOf<llvm::Instruction>(function)) {
    if (instruction->isIntDivRem())
      guardDivision(*instruction);
    else if (instruction->isShift())
      clampShift(*instruction);
    else if (llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst>(instruction))
      saturate(*instruction);
    else if (instruction->isTerminator() && instruction->getNumSuccessors() > 1)
      instruction->setOperand(
          0, llvm::IRBuilder<>(instruction).CreateFreeze(instruction->getOperand(0)));
  }
}

} // namespace indexlint::runtime
