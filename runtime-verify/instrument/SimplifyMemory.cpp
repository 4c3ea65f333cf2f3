// No step here may move or drop an access: an optimiser would sink a faulty load below its guard.

#include "runtime-verify/instrument/Passes.h"
#include "runtime-verify/instrument/Steps.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

namespace indexlint::runtime {
namespace {

/// A copy up to this size is one read and one write, as the assignment of a struct looks.
constexpr uint64_t kMaxWholeBytes = 64;

llvm::Type *typeOfBytes(llvm::IRBuilder<> &builder, uint64_t bytes) {
  return bytes % 4 == 0 ? llvm::FixedVectorType::get(builder.getInt32Ty(), bytes / 4)
                        : llvm::FixedVectorType::get(builder.getInt8Ty(), bytes);
}

/// Does the work of a memcpy, memmove or memset on `bytes` bytes from `offset`.
void movePiece(llvm::IRBuilder<> &builder, llvm::MemIntrinsic &call, llvm::Value *offset,
               uint64_t bytes, llvm::Align offsetAlignment) {
  llvm::Type *type = typeOfBytes(builder, bytes);
  llvm::Value *value = nullptr;
  if (const auto *copy = llvm::dyn_cast<llvm::MemTransferInst>(&call))
    value =
        builder.CreateAlignedLoad(type, builder.CreatePtrAdd(copy->getRawSource(), offset),
                                  std::min(copy->getSourceAlign().valueOrOne(), offsetAlignment));
  else
    value = builder.CreateBitCast(
        builder.CreateVectorSplat(bytes, llvm::cast<llvm::MemSetInst>(call).getValue()), type);
  builder.CreateAlignedStore(value, builder.CreatePtrAdd(call.getRawDest(), offset),
                             std::min(call.getDestAlign().valueOrOne(), offsetAlignment));
}

bool expandWhole(llvm::MemIntrinsic &call) {
  const auto *length = llvm::dyn_cast<llvm::ConstantInt>(call.getLength());
  if (length == nullptr || length->getZExtValue() > kMaxWholeBytes)
    return false;
  if (llvm::IRBuilder<> builder(&call); !length->isZero())
    movePiece(builder, call, builder.getInt64(0), length->getZExtValue(),
              llvm::Align(kMaxWholeBytes));
  call.eraseFromParent();
  return true;
}

void expandAsLoop(llvm::MemIntrinsic &call) {
  const llvm::DebugLoc location = call.getDebugLoc();
  llvm::IRBuilder<> builder(&call);
  llvm::Align piece(1);
  if (const auto *length = llvm::dyn_cast<llvm::ConstantInt>(call.getLength()))
    piece = llvm::commonAlignment(
        std::min(call.getDestAlign().valueOrOne(), llvm::Align(monitor::kMaxDirectBytes)),
        length->getZExtValue());
  llvm::Value *pieces = builder.CreateLShr(
      builder.CreateZExt(call.getLength(), builder.getInt64Ty()), llvm::Log2(piece));
  llvm::Instruction *ifAny =
      llvm::SplitBlockAndInsertIfThen(builder.CreateIsNotNull(pieces), call.getIterator(), false);
  auto [loopBody, index] = llvm::SplitBlockAndInsertSimpleForLoop(pieces, ifAny->getIterator());
  builder.SetInsertPoint(loopBody);
  builder.SetCurrentDebugLocation(location);
  if (const auto *move = llvm::dyn_cast<llvm::MemMoveInst>(&call)) {
    llvm::Value *fromEnd = builder.CreateAdd(pieces, builder.CreateNot(index));
    index = builder.CreateSelect(builder.CreateICmpUGT(move->getRawDest(), move->getRawSource()),
                                 fromEnd, index);
  }
  movePiece(builder, call, builder.CreateShl(index, llvm::Log2(piece)), piece.value(), piece);
  call.eraseFromParent();
}

bool isBetweenLocals(const llvm::MemIntrinsic &call) {
  const auto isLocal = [](const llvm::Value *pointer) {
    return llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(pointer));
  };
  const auto *copy = llvm::dyn_cast<llvm::MemTransferInst>(&call);
  return isLocal(call.getRawDest()) && (copy == nullptr || isLocal(copy->getRawSource()));
}

/// Splitting an array would drop the accesses beyond its end, so each escapes for the time.
void splitLocalsButArrays(const ThreadBody &body) {
  std::vector<llvm::CallInst *> escapes;
  for (llvm::AllocaInst *local : instructionsOf<llvm::AllocaInst>(body.function())) {
    if (!local->getAllocatedType()->isArrayTy())
      continue;
    llvm::IRBuilder<> builder(local->getNextNode());
    escapes.push_back(builder.CreateCall(
        body.module().getOrInsertFunction("escape.local", builder.getVoidTy(), local->getType()),
        local));
  }
  splitLocals(body.function());
  for (llvm::CallInst *escape : escapes)
    escape->eraseFromParent();
}

void foldConstants(llvm::Function &function) {
  for (llvm::BasicBlock *block : llvm::ReversePostOrderTraversal(&function))
    for (llvm::Instruction &instruction : llvm::make_early_inc_range(*block)) {
      if (instruction.isTerminator())
        llvm::ConstantFoldTerminator(block);
      else if (instruction.mayReadOrWriteMemory())
        continue;
      else if (auto *value = llvm::ConstantFoldInstruction(&instruction, function.getDataLayout()))
        replaceInstruction(instruction, value);
    }
  llvm::EliminateUnreachableBlocks(function);
}

} // namespace

void simplifyMemory(const ThreadBody &body) {
  llvm::Function &function = body.function();
  for (llvm::MemIntrinsic *call : instructionsOf<llvm::MemIntrinsic>(function))
    if (!isBetweenLocals(*call))
      expandWhole(*call);
  splitLocalsButArrays(body);
  foldConstants(function);
  for (llvm::MemIntrinsic *call : instructionsOf<llvm::MemIntrinsic>(function))
    if (!expandWhole(*call))
      expandAsLoop(*call);
}

} // namespace indexlint::runtime
