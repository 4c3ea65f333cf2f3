// Inline PTX escapes the checks, so only instructions that are known here may run.

#include "checks/model/program/Ptx.h"
#include "runtime-verify/instrument/Steps.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/Regex.h"

namespace indexlint::runtime {
namespace {

llvm::SmallVector<llvm::StringRef> statementsOf(llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef> statements;
  for (llvm::StringRef statement : llvm::split(text, ';')) {
    statement = statement.ltrim("{}$() \t\r\n").rtrim();
    if (!statement.empty() && !statement.starts_with(".reg"))
      statements.push_back(statement);
  }
  return statements;
}

/// `cp.async` from global to shared memory, and its waits.
bool lowerAsynchronousCopy(llvm::CallInst &call, llvm::StringRef statement) {
  if (statement.starts_with("cp.async.commit") || statement.starts_with("cp.async.wait"))
    return true;
  static const llvm::Regex form(
      R"(^cp\.async\.c[ag]\.shared[^[]*\[ *\$([0-9]+) *\], *\[ *\$([0-9]+) *\], *(\$?[0-9]+)(, *(\$?[0-9]+))?$)");
  enum Group : uint8_t { To = 1, From, Bytes, Valid = 5 };
  llvm::SmallVector<llvm::StringRef> groups;
  if (!form.match(statement, &groups))
    return false;
  llvm::IRBuilder<> builder(&call);
  const auto operand = [&](llvm::StringRef text, bool isNumbered) -> llvm::Value * {
    isNumbered |= text.consume_front("$");
    unsigned number = 0;
    if (text.getAsInteger(10, number) || (isNumbered && number >= call.arg_size()))
      return nullptr;
    return isNumbered ? call.getArgOperand(number) : builder.getInt32(number);
  };
  llvm::Value *to = operand(groups[To], true);
  llvm::Value *from = operand(groups[From], true);
  const auto *bytes = llvm::dyn_cast_or_null<llvm::ConstantInt>(operand(groups[Bytes], false));
  to = to != nullptr ? pointerBehind(builder, to) : nullptr;
  if (to == nullptr || from == nullptr || bytes == nullptr ||
      !llvm::isPowerOf2_64(bytes->getZExtValue()))
    return false;
  copyAtOnce(builder, to,
             from->getType()->isPointerTy() ? from
                                            : builder.CreateIntToPtr(from, builder.getPtrTy()),
             bytes->getZExtValue(), operand(groups[Valid], false));
  return true;
}

/// One `ld`, `st`, `atom` or `red` on a generic or global address in a register.
class MemoryStatement {
public:
  MemoryStatement(const ThreadBody &body, llvm::CallInst &call)
      : body(body), call(call), builder(&call), outputs(outputTypes(call)) {}

  bool lower(llvm::StringRef statement) {
    static const llvm::Regex form(
        R"(^(ld|st|atom|red)([.:a-zA-Z0-9_]*)\.([bsuf]|bf)(8|16|32|64)(x2)?[[:space:]])"
        R"(([^[]*)\[[[:space:]]*\$([0-9]+)[[:space:]]*\](.*)$)");
    enum Group : uint8_t { Mnemonic = 1, Qualifiers, Kind, Bits, Pair, Before, Address, After };
    llvm::SmallVector<llvm::StringRef> groups;
    if (!form.match(statement, &groups))
      return false;
    const llvm::StringRef qualifiers = groups[Qualifiers];
    llvm::Value *address = input(groups[Address]);
    if (address == nullptr || qualifiers.contains(".shared") || qualifiers.contains(".local") ||
        qualifiers.contains(".const") || qualifiers.contains(".param") ||
        !address->getType()->isIntOrPtrTy())
      return false;

    unsigned bits = 0;
    groups[Bits].getAsInteger(10, bits);
    element = builder.getIntNTy(groups[Pair].empty() ? bits : 2 * bits);
    count = qualifiers.contains(".v4") ? 4 : qualifiers.contains(".v2") ? 2 : 1;
    pointer = builder.CreateBitOrPointerCast(address, builder.getPtrTy());
    isAtomic = qualifiers.contains(".acquire") || qualifiers.contains(".release") ||
               qualifiers.contains(".relaxed");
    isVolatile = isAtomic || qualifiers.contains(".volatile");
    const ptx::Instruction instruction = ptx::instructionsIn(statement).front();
    const Strength strength = instruction.strength();
    if (strength.releases())
      callFence(body, builder, {strength.scope, Ordering::Release});
    if (llvm::IRBuilder<> after(call.getNextNode()); strength.acquires())
      callFence(body, after, {strength.scope, Ordering::Acquire});
    if (groups[Mnemonic] == "ld")
      return lowerLoad(groups[Kind] == "s");
    if (groups[Mnemonic] == "st")
      return lowerStore(groups[After]);
    if (count == 1)
      lowerUpdate(instruction, groups[Kind] == "b" || groups[Kind] == "s" || groups[Kind] == "u");
    return count == 1;
  }

private:
  static llvm::SmallVector<llvm::Type *> outputTypes(const llvm::CallInst &call) {
    if (call.getType()->isStructTy())
      return llvm::to_vector(call.getType()->subtypes());
    return llvm::SmallVector<llvm::Type *>(call.getType()->isVoidTy() ? 0 : 1, call.getType());
  }

  /// Operands are numbered from the outputs on.
  llvm::Value *input(llvm::StringRef number) const {
    size_t index = 0;
    if (number.consumeInteger(10, index) || index < outputs.size() ||
        index - outputs.size() >= call.arg_size())
      return nullptr;
    return call.getArgOperand(index - outputs.size());
  }
  llvm::Type *integerLike(llvm::Type *type) {
    return builder.getIntNTy(call.getDataLayout().getTypeSizeInBits(type));
  }
  llvm::Type *accessType() const {
    return count == 1 ? element : llvm::FixedVectorType::get(element, count);
  }

  bool lowerLoad(bool isSigned) {
    if (outputs.size() != count)
      return false;
    llvm::LoadInst *load = builder.CreateLoad(accessType(), pointer, isVolatile);
    if (isAtomic && count == 1)
      load->setAtomic(llvm::AtomicOrdering::Monotonic);
    llvm::Value *result = llvm::PoisonValue::get(call.getType());
    for (unsigned index = 0; index != count; ++index) {
      llvm::Value *part = count == 1 ? load : builder.CreateExtractElement(load, index);
      part = builder.CreateIntCast(part, integerLike(outputs[index]), isSigned);
      part = builder.CreateBitOrPointerCast(part, outputs[index]);
      result = count == 1 ? part : builder.CreateInsertValue(result, part, index);
    }
    replaceInstruction(call, result);
    return true;
  }

  /// Null unless it is a number or an input of the element's type.
  llvm::Value *valueOf(llvm::StringRef operand) const {
    if (int64_t number = 0; !operand.getAsInteger(0, number))
      return llvm::ConstantInt::getSigned(element, number);
    llvm::Value *value = operand.consume_front("$") ? input(operand) : nullptr;
    return value != nullptr && value->getType() == element ? value : nullptr;
  }

  /// What flags, tickets and locks use is computed. Of the rest only the place matters.
  void lowerUpdate(const ptx::Instruction &instruction, bool isInteger) {
    using Update = llvm::AtomicRMWInst;
    constexpr auto kRelaxed = llvm::AtomicOrdering::Monotonic;
    const llvm::SyncScope::ID scope =
        call.getContext().getOrInsertSyncScopeID(instruction.has("cta") ? "block" : "device");
    llvm::Value *last = isInteger ? valueOf(instruction.operands.back()) : nullptr;
    llvm::Value *expected =
        instruction.has("cas") ? valueOf(instruction.operands.end()[-2]) : nullptr;
    llvm::Value *old = nullptr;
    if (last != nullptr && expected != nullptr)
      old = builder.CreateExtractValue(
          builder.CreateAtomicCmpXchg(pointer, expected, last, {}, kRelaxed, kRelaxed, scope), 0);
    for (const auto &[name, operation] : {std::pair("add", Update::Add),
                                          {"exch", Update::Xchg},
                                          {"inc", Update::UIncWrap},
                                          {"or", Update::Or},
                                          {"and", Update::And}})
      if (last != nullptr && instruction.has(name))
        old = builder.CreateAtomicRMW(operation, pointer, last, {}, kRelaxed, scope);
    if (old == nullptr)
      builder.CreateAtomicRMW(Update::Add, pointer, body.invent(builder, element), {}, kRelaxed,
                              scope);
    replaceInstruction(call, old != nullptr && call.getType() == element
                                 ? old
                                 : body.invent(builder, call.getType()));
  }

  bool lowerStore(llvm::StringRef operands) {
    llvm::SmallVector<llvm::Value *> parts;
    for (const llvm::StringRef operand : llvm::drop_begin(llvm::split(operands, '$')))
      if (llvm::Value *part = input(operand))
        parts.push_back(part);
    if (parts.size() != count)
      return false;
    llvm::Value *value = llvm::PoisonValue::get(accessType());
    for (const auto [index, given] : llvm::enumerate(parts)) {
      llvm::Value *part = builder.CreateZExtOrTrunc(
          builder.CreateBitOrPointerCast(given, integerLike(given->getType())), element);
      value = count == 1 ? part : builder.CreateInsertElement(value, part, index);
    }
    llvm::StoreInst *store = builder.CreateStore(value, pointer, isVolatile);
    if (isAtomic && count == 1)
      store->setAtomic(llvm::AtomicOrdering::Monotonic);
    replaceInstruction(call, nullptr);
    return true;
  }

  const ThreadBody &body;
  llvm::CallInst &call;
  llvm::IRBuilder<> builder;
  llvm::SmallVector<llvm::Type *> outputs;
  llvm::Value *pointer = nullptr;
  llvm::Type *element = nullptr;
  unsigned count = 1;
  bool isAtomic = false;
  bool isVolatile = false;
};

} // namespace

llvm::Value *pointerBehind(llvm::IRBuilder<> &builder, llvm::Value *address) {
  if (address->getType()->isPointerTy())
    return address;
  auto *operation = llvm::dyn_cast<llvm::Operator>(address);
  const unsigned code = operation != nullptr ? operation->getOpcode() : 0;
  if (llvm::Instruction::isCast(code))
    return pointerBehind(builder, operation->getOperand(0));
  for (unsigned side = 0; side < 2 && code == llvm::Instruction::Add; ++side)
    if (llvm::Value *base = pointerBehind(builder, operation->getOperand(side)))
      return builder.CreatePtrAdd(
          base, builder.CreateSExt(operation->getOperand(1 - side), builder.getInt64Ty()));
  return nullptr;
}

void copyAtOnce(llvm::IRBuilderBase &builder, llvm::Value *to, llvm::Value *from, uint64_t bytes,
                llvm::Value *validBytes) {
  const llvm::Align alignment(bytes);
  const auto *valid = llvm::dyn_cast_or_null<llvm::ConstantInt>(validBytes);
  if (validBytes == nullptr || (valid != nullptr && valid->equalsInt(bytes))) {
    builder.CreateMemCpy(to, alignment, from, alignment, bytes);
    return;
  }
  builder.CreateMemSet(to, builder.getInt8(0), bytes, alignment);
  builder.CreateMemCpy(to, alignment, from, alignment, validBytes);
}

void lowerInlinePtx(const ThreadBody &body, llvm::CallInst &call, Abilities abilities) {
  const auto &assembly = llvm::cast<llvm::InlineAsm>(*call.getCalledOperand());
  const llvm::SmallVector<llvm::StringRef> statements = statementsOf(assembly.getAsmString());
  llvm::IRBuilder<> builder(&call);
  if (statements.size() == 1) {
    if (MemoryStatement(body, call).lower(statements.front()))
      return;
    if (statements.front().starts_with("mov.") && call.getType()->isIntegerTy(32))
      if (llvm::Value *value = body.readRegister(builder, statements.front().split('%').second))
        return replaceInstruction(call, value);
  }

  // LLVM writes braces and a statement's own number in its own way.
  std::string text = assembly.getAsmString().str();
  for (const llvm::Regex escape(R"(\$[()]|\$\{:uid\})"); escape.match(text);)
    text = escape.sub("", text);
  if (lowerInlineGate(body, call, ptx::instructionsIn(text)))
    return;
  if (call.getType()->isVoidTy() && !statements.empty() &&
      llvm::all_of(statements, [&](llvm::StringRef statement) {
        return lowerAsynchronousCopy(call, statement);
      }))
    return replaceInstruction(call, nullptr);
  // A special register would be the worker's, not the block's.
  bool canRun = abilities != Abilities::HostMaths && !call.getType()->isVoidTy() &&
                !assembly.getAsmString().contains('%');
  for (const llvm::StringRef statement : statements)
    for (const ptx::Instruction &instruction : ptx::instructionsIn(statement)) {
      using enum ptx::Effect;
      if (instruction.effect() == Fence)
        callFence(body, builder, instruction.strength());
      // These reach no memory that the run has made, but it cannot compute their results.
      if (llvm::is_contained({AddressConversion, None, Fence, OwnWait, Sample, Collective},
                             instruction.effect())) {
        canRun = false;
      } else if (instruction.effect() != Arithmetic) {
        body.halt(builder,
                  "uses the inline PTX '" + instruction.mnemonic() + "', which cannot be checked");
        return replaceInstruction(call, nullptr);
      }
    }
  if (!canRun)
    replaceInstruction(call, body.invent(builder, call.getType()));
}

} // namespace indexlint::runtime
