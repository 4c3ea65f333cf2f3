// Builds the kernel's arguments from the replay.

#include "runtime-verify/instrument/Coverage.h"
#include "runtime-verify/instrument/Steps.h"
#include "runtime-verify/record/Names.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

namespace indexlint::runtime {
namespace {

llvm::GlobalVariable *findVariable(llvm::Module &module, llvm::StringRef linkName) {
  for (llvm::GlobalVariable &global : module.globals()) {
    llvm::StringRef name = global.getName();
    // Clang adds a suffix to a static variable that the host uses.
    if (name.consume_front(linkName) && (name.empty() || name.starts_with("__static__")))
      return &global;
  }
  // A recording has nvcc's name for it.
  const std::string plain = record::plainNameOf(linkName);
  for (llvm::GlobalVariable &global : module.globals())
    if (record::plainNameOf(global.getName().split("__static__").first) == plain)
      return &global;
  return nullptr;
}

class ArgumentBuilder {
public:
  ArgumentBuilder(const ThreadBody &body, llvm::IRBuilder<> &builder,
                  const Replay::Argument &argument, llvm::Type *type)
      : body(body), builder(builder), layout(body.module().getDataLayout()),
        known(argument.contents), memory(builder.CreateAlloca(type, nullptr, argument.name)) {
    memory->setAlignment(llvm::Align(monitor::kMaxDirectBytes));
    inventUnknownScalars(type, 0);
  }

  void store(const Replay::Scalar &scalar, llvm::ArrayRef<llvm::GlobalVariable *> buffers) {
    llvm::Value *bits = body.bind(builder, scalar.bits);
    storeAt(scalar.offset,
            scalar.buffer ? builder.CreatePtrAdd(builder.CreateAddrSpaceCast(
                                                     buffers[*scalar.buffer], builder.getPtrTy()),
                                                 bits)
                          : builder.CreateTrunc(bits, builder.getIntNTy(scalar.bytes * 8)));
  }

  llvm::AllocaInst *address() const { return memory; }

private:
  void storeAt(uint64_t offset, llvm::Value *value) {
    builder.CreateAlignedStore(value, builder.CreatePtrAdd(memory, builder.getInt64(offset)),
                               llvm::commonAlignment(memory->getAlign(), offset));
  }

  void inventUnknownScalars(llvm::Type *type, uint64_t offset) {
    if (auto *record = llvm::dyn_cast<llvm::StructType>(type)) {
      for (const auto [index, field] : llvm::enumerate(record->elements()))
        inventUnknownScalars(field,
                             offset + layout.getStructLayout(record)->getElementOffset(index));
    } else if (auto *array = llvm::dyn_cast<llvm::ArrayType>(type)) {
      const uint64_t stride = layout.getTypeAllocSize(array->getElementType());
      for (uint64_t index = 0; index != array->getNumElements(); ++index)
        inventUnknownScalars(array->getElementType(), offset + index * stride);
    } else if (!known.covers(offset, layout.getTypeStoreSize(type))) {
      storeAt(offset, body.invent(builder, type));
    }
  }

  const ThreadBody &body;
  llvm::IRBuilder<> &builder;
  const llvm::DataLayout &layout;
  Coverage known;
  llvm::AllocaInst *memory;
};

} // namespace

std::vector<llvm::GlobalVariable *> declareBuffers(llvm::Module &module, const Replay &replay) {
  std::vector<llvm::GlobalVariable *> globals;
  auto *unsized = llvm::ArrayType::get(llvm::Type::getInt8Ty(module.getContext()), 0);
  for (const Replay::Buffer &buffer : replay.buffers) {
    llvm::GlobalVariable *global =
        buffer.linkName.empty() ? nullptr : findVariable(module, buffer.linkName);
    globals.push_back(global != nullptr
                          ? global
                          : new llvm::GlobalVariable(module, unsized, /*isConstant=*/false,
                                                     llvm::GlobalValue::ExternalLinkage, nullptr));
  }
  return globals;
}

llvm::Error callKernel(const ThreadBody &body, llvm::Function &kernel, const Replay &replay,
                       llvm::ArrayRef<llvm::GlobalVariable *> buffers) {
  if (kernel.arg_size() != replay.arguments.size())
    return llvm::createStringError(
        llvm::formatv("the witness gives {0} of the kernel's {1} arguments",
                      replay.arguments.size(), kernel.arg_size()));
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(kernel.getContext(), "", &body.function()));
  llvm::SmallVector<llvm::Value *> values;
  for (const auto &[parameter, argument] : llvm::zip_equal(kernel.args(), replay.arguments)) {
    llvm::Type *type = parameter.hasByValAttr()              ? parameter.getParamByValType()
                       : parameter.getType()->isIntegerTy(1) ? builder.getInt8Ty()
                                                             : parameter.getType();
    ArgumentBuilder memory(body, builder, argument, type);
    for (const Replay::Scalar &scalar : argument.contents) {
      if (!isWellFormed(scalar, kernel.getDataLayout().getTypeAllocSize(type), buffers.size()))
        return llvm::createStringError("the witness does not fit the argument '" + argument.name +
                                       "'");
      memory.store(scalar, buffers);
    }
    values.push_back(parameter.hasByValAttr()
                         ? memory.address()
                         : builder.CreateTruncOrBitCast(builder.CreateLoad(type, memory.address()),
                                                        parameter.getType()));
    // Each thread has just made its own copy.
    parameter.removeAttr(llvm::Attribute::ByVal);
  }
  kernel.setCallingConv(llvm::CallingConv::C);
  builder.CreateCall(&kernel, values);
  builder.CreateRetVoid();
  return llvm::Error::success();
}

} // namespace indexlint::runtime
