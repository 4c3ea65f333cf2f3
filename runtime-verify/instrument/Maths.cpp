// CUDA's maths. What index arithmetic uses becomes plain IR, so that it needs no library. The rest
// goes to libdevice on the GPU and to the C library on the CPU.

#include "checks/model/program/Maths.h"
#include "runtime-verify/instrument/Steps.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"

namespace indexlint::runtime {
namespace {

namespace intrinsic = llvm::Intrinsic;

/// Builds IR for a function by its name in libdevice, without the prefix. Null if there is none.
class PlainMaths {
public:
  PlainMaths(llvm::IRBuilder<> &builder, llvm::CallInst &call)
      : builder(builder), type(call.getType()), arguments(call.args()) {}

  llvm::Value *build(llvm::StringRef name) {
    if (arguments.empty())
      return nullptr;
    if (name.contains("_as_"))
      return builder.CreateBitCast(arguments[0], type);
    if (llvm::Value *converted = buildConversion(name))
      return converted;
    if (arguments[0]->getType()->isIntegerTy())
      return buildInteger(name);
    return buildFloat(name);
  }

private:
  llvm::Value *apply(intrinsic::ID id) {
    return builder.CreateIntrinsic(id, {arguments[0]->getType()}, arguments);
  }

  llvm::Value *buildConversion(llvm::StringRef name) {
    static const llvm::Regex form(
        "^(float|double|u?int|u?ll)2(float|double|u?int|u?ll)_r([nzud])$");
    llvm::SmallVector<llvm::StringRef> groups;
    if (!form.match(name, &groups))
      return nullptr;
    llvm::Value *value = arguments[0];
    if (value->getType()->isIntegerTy())
      return groups[1].starts_with("u") ? builder.CreateUIToFP(value, type)
                                        : builder.CreateSIToFP(value, type);
    if (!type->isIntegerTy())
      return builder.CreateFPCast(value, type);
    value = builder.CreateUnaryIntrinsic(llvm::StringSwitch<intrinsic::ID>(groups[3])
                                             .Case("n", intrinsic::rint)
                                             .Case("u", intrinsic::ceil)
                                             .Case("d", intrinsic::floor)
                                             .Default(intrinsic::trunc),
                                         value);
    return builder.CreateIntrinsic(groups[2].starts_with("u") ? intrinsic::fptoui_sat
                                                              : intrinsic::fptosi_sat,
                                   {type, value->getType()}, {value});
  }

  llvm::Value *buildInteger(llvm::StringRef name) {
    const bool isUnsigned = name.consume_front("u");
    name.consume_front("ll");
    name.consume_back("ll");
    llvm::Value *value = arguments[0];
    if (name == "min")
      return apply(isUnsigned ? intrinsic::umin : intrinsic::smin);
    if (name == "max")
      return apply(isUnsigned ? intrinsic::umax : intrinsic::smax);
    if (name == "abs")
      return builder.CreateBinaryIntrinsic(intrinsic::abs, value, builder.getFalse());
    if (name == "brev")
      return apply(intrinsic::bitreverse);
    if (name == "popc")
      return builder.CreateTrunc(apply(intrinsic::ctpop), type);
    if (name == "clz")
      return builder.CreateTrunc(
          builder.CreateBinaryIntrinsic(intrinsic::ctlz, value, builder.getFalse()), type);
    if (name == "ffs") {
      llvm::Value *zeros = builder.CreateTrunc(
          builder.CreateBinaryIntrinsic(intrinsic::cttz, value, builder.getFalse()), type);
      return builder.CreateSelect(builder.CreateIsNull(value), llvm::ConstantInt::get(type, 0),
                                  builder.CreateAdd(zeros, llvm::ConstantInt::get(type, 1)));
    }
    if (name == "mul24")
      return product(builder.getIntNTy(24), type, isUnsigned);
    if (name == "mulhi" || name == "mul64hi") {
      const unsigned width = type->getIntegerBitWidth();
      return builder.CreateTrunc(
          builder.CreateLShr(product(type, builder.getIntNTy(2 * width), isUnsigned), width), type);
    }
    return nullptr;
  }

  llvm::Value *product(llvm::Type *factorType, llvm::Type *resultType, bool isUnsigned) {
    const auto factor = [&](unsigned index) {
      return builder.CreateIntCast(builder.CreateTrunc(arguments[index], factorType), resultType,
                                   !isUnsigned);
    };
    llvm::Value *left = factor(0);
    return builder.CreateMul(left, factor(1));
  }

  llvm::Value *buildFloat(llvm::StringRef name) {
    if (name == "fast_fdividef")
      return builder.CreateFDiv(arguments[0], arguments[1]);
    name.consume_back("f");
    if (name == "rsqrt")
      return builder.CreateFDiv(llvm::ConstantFP::get(type, 1), apply(intrinsic::sqrt));
    const intrinsic::ID id = llvm::StringSwitch<intrinsic::ID>(name)
                                 .Case("ceil", intrinsic::ceil)
                                 .Case("copysign", intrinsic::copysign)
                                 .Case("fabs", intrinsic::fabs)
                                 .Case("floor", intrinsic::floor)
                                 .Case("fma", intrinsic::fma)
                                 .Case("fmax", intrinsic::maxnum)
                                 .Case("fmin", intrinsic::minnum)
                                 .Case("nearbyint", intrinsic::nearbyint)
                                 .Case("rint", intrinsic::rint)
                                 .Case("round", intrinsic::round)
                                 .Case("sqrt", intrinsic::sqrt)
                                 .Case("trunc", intrinsic::trunc)
                                 .Default(intrinsic::not_intrinsic);
    return id != intrinsic::not_intrinsic ? apply(id) : nullptr;
  }

  llvm::IRBuilder<> &builder;
  llvm::Type *type;
  llvm::SmallVector<llvm::Value *> arguments;
};

/// The name that libdevice has for the callee, without the prefix.
std::optional<std::string> mathsNameOf(const llvm::CallInst &call) {
  llvm::StringRef name = call.getCalledFunction()->getName();
  if (name.consume_front("__nv_") || isMathsOfC(name))
    return name.str();
  if (!name.consume_front("llvm."))
    return std::nullopt;
  const auto [stem, suffix] = name.split('.');
  if (!isMathsOfC(stem) || (suffix != "f32" && suffix != "f64") || stem == "roundeven")
    return std::nullopt;
  return (stem + (suffix == "f32" ? "f" : "")).str();
}

/// For the functions with results through pointers, such as `sincos` and `frexp`.
void storeInventedResults(const ThreadBody &body, llvm::IRBuilder<> &builder, llvm::CallInst &call,
                          llvm::StringRef name) {
  const bool givesInteger = name.starts_with("frexp") || name.starts_with("remquo");
  if (!givesInteger && !name.contains("sincos") && !name.starts_with("modf"))
    return;
  llvm::Type *type = givesInteger ? builder.getInt32Ty() : call.getArgOperand(0)->getType();
  for (llvm::Value *argument : call.args())
    if (argument->getType()->isPointerTy())
      builder.CreateStore(body.invent(builder, type), argument);
}

/// Empty if the back end has no such function.
std::string libraryNameOf(llvm::StringRef name, Abilities abilities) {
  if (abilities == Abilities::PtxAndLibdevice)
    return ("__nv_" + name).str();
  name.consume_front("fast_");
  return abilities == Abilities::HostMaths && isMathsOfC(name) ? name.str() : "";
}

} // namespace

bool lowerMaths(const ThreadBody &body, llvm::CallInst &call, Abilities abilities) {
  const std::optional<std::string> name = mathsNameOf(call);
  if (!name)
    return false;
  llvm::IRBuilder<> builder(&call);
  if (llvm::any_of(call.args(),
                   [](llvm::Value *given) { return given->getType()->isPointerTy(); })) {
    storeInventedResults(body, builder, call, *name);
    replaceInstruction(call, body.invent(builder, call.getType()));
  } else if (llvm::Value *plain = PlainMaths(builder, call).build(*name)) {
    replaceInstruction(call, plain);
  } else if (const std::string library = libraryNameOf(*name, abilities); !library.empty()) {
    // A device function of that name has been inlined by now, and must not be taken for it.
    if (llvm::Function *own = body.module().getFunction(library); own != nullptr && !own->empty())
      own->setName("renamed");
    call.setCalledFunction(body.module().getOrInsertFunction(library, call.getFunctionType()));
  } else {
    replaceInstruction(call, body.invent(builder, call.getType()));
  }
  return true;
}

} // namespace indexlint::runtime
