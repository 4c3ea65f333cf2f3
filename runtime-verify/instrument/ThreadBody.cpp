#include "runtime-verify/instrument/ThreadBody.h"

#include "runtime-verify/screen/Plan.h"

#include "llvm/IR/Module.h"

namespace indexlint::runtime {
namespace {

constexpr llvm::StringLiteral kMonitorAttribute = "monitor";
constexpr llvm::StringLiteral kHaltAttribute = "halt-cause";
constexpr llvm::StringLiteral kInventionName = "invented.value";
constexpr llvm::StringLiteral kInputName = "screenInput";

enum Parameter : uint8_t { Thread, Rank, BlockX };

} // namespace

ThreadBody::ThreadBody(llvm::Module &module, const Replay &replay, Binding binding)
    : binding(binding), inputValues(screen::kArgumentInput), block(replay.block) {
  llvm::copy(block, &inputValues[screen::kBlockInput]);
  llvm::copy(replay.grid, &inputValues[screen::kGridInput]);
  llvm::IRBuilder<> builder(module.getContext());
  llvm::Type *word = builder.getInt32Ty();
  auto *type = llvm::FunctionType::get(builder.getVoidTy(),
                                       {builder.getPtrTy(), word, word, word, word}, false);
  if (llvm::GlobalValue *namesake = module.getNamedValue(kBodyName))
    namesake->setName("renamed");
  body = llvm::Function::Create(type, llvm::Function::ExternalLinkage, kBodyName, module);
  body->addFnAttr(llvm::Attribute::NullPointerIsValid);
  body->setDoesNotThrow();
}

llvm::CallInst *ThreadBody::callMonitor(llvm::IRBuilderBase &builder, llvm::StringRef name,
                                        llvm::Type *result,
                                        llvm::ArrayRef<llvm::Value *> arguments) const {
  llvm::SmallVector<llvm::Value *> all{body->getArg(Thread), builder.getInt32(0)};
  llvm::append_range(all, arguments);
  llvm::SmallVector<llvm::Type *> types;
  for (const llvm::Value *argument : all)
    types.push_back(argument->getType());
  llvm::CallInst *call = builder.CreateCall(
      module().getOrInsertFunction(name, llvm::FunctionType::get(result, types, false)), all);
  call->addFnAttr(llvm::Attribute::get(builder.getContext(), kMonitorAttribute));
  return call;
}

bool ThreadBody::isMonitorCall(const llvm::Instruction &instruction) {
  const auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && call->hasFnAttr(kMonitorAttribute);
}

void ThreadBody::halt(llvm::IRBuilderBase &builder, const llvm::Twine &cause) const {
  callMonitor(builder, "monitorHalt", builder.getVoidTy())
      ->addFnAttr(llvm::Attribute::get(builder.getContext(), kHaltAttribute, cause.str()));
}

llvm::StringRef ThreadBody::haltCauseOf(const llvm::Instruction &instruction) {
  const auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr ? call->getFnAttr(kHaltAttribute).getValueAsString() : "";
}

llvm::Value *ThreadBody::invent(llvm::IRBuilderBase &builder, llvm::Type *type) const {
  if (type->isVoidTy())
    return nullptr;
  // These calls never reach a back end, so one declaration can serve every type.
  return builder.CreateCall(module().getOrInsertFunction(kInventionName, type));
}

bool ThreadBody::isInvention(const llvm::Value &value) {
  const auto *call = llvm::dyn_cast<llvm::CallInst>(&value);
  return call != nullptr && call->getCalledOperand()->getName() == kInventionName;
}

llvm::Value *ThreadBody::readInput(llvm::IRBuilderBase &builder, size_t index) const {
  if (binding == Binding::Constants)
    return builder.getInt64(inputValues[index]);
  return builder.CreateCall(module().getOrInsertFunction(kInputName, builder.getInt64Ty(),
                                                         builder.getPtrTy(), builder.getInt32Ty()),
                            {body->getArg(Thread), builder.getInt32(index)});
}

llvm::Value *ThreadBody::bind(llvm::IRBuilderBase &builder, uint64_t bits) const {
  inputValues.push_back(bits);
  return readInput(builder, inputValues.size() - 1);
}

bool ThreadBody::isInput(const llvm::Value &value) {
  const auto *call = llvm::dyn_cast<llvm::CallInst>(&value);
  return call != nullptr && call->getCalledOperand()->getName() == kInputName;
}

llvm::Value *ThreadBody::readRegister(llvm::IRBuilderBase &builder, llvm::StringRef name) const {
  const auto constant = [&](int64_t value) {
    return builder.getInt32(static_cast<uint32_t>(value));
  };
  llvm::Value *rank = body->getArg(Rank);
  const auto [stem, suffix] = name.split('.');
  if (const size_t axis = llvm::StringRef("xyz").find(suffix); suffix.size() == 1 && axis < 3) {
    const auto input = [&](uint32_t first) {
      return builder.CreateTrunc(readInput(builder, first + axis), builder.getInt32Ty());
    };
    if (stem == "ntid")
      return input(screen::kBlockInput);
    if (stem == "nctaid")
      return input(screen::kGridInput);
    if (stem == "ctaid")
      return body->getArg(BlockX + axis);
    if (stem != "tid")
      return nullptr;
    if (binding == Binding::Inputs)
      return input(0);
    const Triple strides{1, block[0], block[0] * block[1]};
    return builder.CreateURem(builder.CreateUDiv(rank, constant(strides[axis])),
                              constant(block[axis]));
  }
  if (name == "warpsize" || name == "WARP_SZ")
    return constant(monitor::kLanes);
  if (name == "warpid")
    return builder.CreateUDiv(rank, constant(monitor::kLanes));
  llvm::Value *lane = builder.CreateURem(rank, constant(monitor::kLanes));
  if (name == "laneid")
    return lane;
  if (!name.consume_front("lanemask.") && !name.consume_front("lanemask_"))
    return nullptr;
  llvm::Value *own = builder.CreateShl(constant(1), lane);
  if (name == "eq")
    return own;
  llvm::Value *below = builder.CreateSub(own, constant(1));
  llvm::Value *lower = name == "le" || name == "gt" ? builder.CreateOr(below, own) : below;
  return name.starts_with("l") ? lower : builder.CreateNot(lower);
}

void replaceInstruction(llvm::Instruction &old, llvm::Value *replacement) {
  if (!old.getType()->isVoidTy())
    old.replaceAllUsesWith(replacement != nullptr ? replacement
                                                  : llvm::Constant::getNullValue(old.getType()));
  old.eraseFromParent();
}

} // namespace indexlint::runtime
