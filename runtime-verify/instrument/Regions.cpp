// Lists the memory that the kernel can name, with its size and what it holds at the start.

#include "runtime-verify/instrument/Coverage.h"
#include "runtime-verify/instrument/Steps.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace indexlint::runtime {
namespace {

using monitor::Storage;

std::string sourceNameOf(const llvm::GlobalValue &global) {
  const std::string demangled = llvm::demangle(global.getName().split("__static__").first);
  llvm::StringRef name = demangled;
  // Clang calls the constant behind a local array "__const.FUNCTION.NAME".
  return name.substr(name.find_last_of(":.") + 1).str();
}

class RegionFinder {
public:
  RegionFinder(const llvm::DataLayout &layout, const Replay &replay)
      : layout(layout), replay(replay) {}

  llvm::Error addBuffers(llvm::ArrayRef<llvm::GlobalVariable *> globals) {
    for (const auto &[buffer, global] : llvm::zip_equal(replay.buffers, globals)) {
      const bool isVariable = !global->isDeclaration() || isShared(*global);
      RegionInfo info = isVariable ? describe(*global) : RegionInfo();
      info.name = buffer.name;
      if (!isVariable) {
        info.bytes = std::min(buffer.bytes, monitor::kMaxRegionBytes);
        info.sizing = buffer.sizing;
        info.startsUnset = buffer.background == Background::Unset;
      }
      add(*global, std::move(info),
          buffer.background != Background::Zeros && (!isVariable || isSetByHost(*global)));
    }
    for (const auto &[index, buffer] : llvm::enumerate(replay.buffers)) {
      addInitialiser(index, *globals[index]);
      for (const Replay::Scalar &scalar : buffer.contents) {
        if (!isWellFormed(scalar, regions.infos[index].bytes, globals.size()))
          return llvm::createStringError("the witness does not fit '" + buffer.name + "'");
        regions.infos[index].contents.push_back(scalar);
      }
    }
    return llvm::Error::success();
  }

  void addLocal(llvm::AllocaInst &local) {
    RegionInfo info;
    info.name = local.getName().split('.').first;
    info.bytes = *local.getAllocationSize(layout);
    info.storage = Storage::PerThread;
    add(local, std::move(info), false);
  }

  void addGlobalsIn(llvm::Constant &constant) {
    if (auto *global = llvm::dyn_cast<llvm::GlobalValue>(&constant))
      regionOf(*global);
    else
      for (llvm::Value *operand : constant.operand_values())
        if (auto *part = llvm::dyn_cast<llvm::Constant>(operand))
          addGlobalsIn(*part);
  }

  Regions regions;

private:
  static bool isShared(const llvm::GlobalValue &global) {
    return global.getAddressSpace() == llvm::NVPTXAS::ADDRESS_SPACE_SHARED;
  }
  static bool isSetByHost(const llvm::GlobalValue &global) {
    const auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(&global);
    return variable != nullptr && !isShared(global) &&
           (variable->isDeclaration() || variable->isExternallyInitialized());
  }

  uint32_t add(llvm::Value &value, RegionInfo info, bool startsInvented) {
    const auto index = static_cast<uint32_t>(regions.infos.size());
    regions.indexOf.try_emplace(&value, index);
    regions.infos.push_back(std::move(info));
    regions.startsInvented.push_back(startsInvented);
    return index;
  }

  /// A function is a region of no bytes, which gives it an address to compare.
  RegionInfo describe(const llvm::GlobalValue &global) const {
    RegionInfo info;
    info.name = sourceNameOf(global);
    if (llvm::isa<llvm::GlobalVariable>(global) && global.getValueType()->isSized())
      info.bytes = layout.getTypeAllocSize(global.getValueType());
    if (isShared(global)) {
      info.storage = Storage::PerBlock;
      info.startsUnset = true;
      if (global.isDeclaration())
        info.bytes = replay.dynamicSharedBytes;
    } else if (global.isDeclaration() && info.bytes == 0) {
      info.sizing = Replay::Sizing::Unknown;
    }
    return info;
  }

  uint32_t regionOf(llvm::GlobalValue &global) {
    if (const auto known = regions.indexOf.find(&global); known != regions.indexOf.end())
      return known->second;
    const bool isDynamicShared = isShared(global) && global.isDeclaration();
    if (isDynamicShared && dynamicShared)
      return regions.indexOf[&global] = *dynamicShared;
    const uint32_t index =
        add(global, describe(global),
            isSetByHost(global) && (global.isDeclaration() || !replay.keepsInitialisers));
    if (isDynamicShared)
      dynamicShared = index;
    if (auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(&global))
      addInitialiser(index, *variable);
    return index;
  }

  void addInitialiser(uint32_t region, llvm::GlobalVariable &variable) {
    if (variable.hasInitializer() && !isShared(variable))
      addDefaults(region, *variable.getInitializer(), 0);
  }

  void addDefaults(uint32_t region, llvm::Constant &value, uint64_t offset) {
    llvm::Type *type = value.getType();
    if (value.isNullValue() || llvm::isa<llvm::UndefValue>(value))
      return;
    if (type->isAggregateType() || type->isVectorTy()) {
      auto *record = llvm::dyn_cast<llvm::StructType>(type);
      for (unsigned index = 0; llvm::Constant *part = value.getAggregateElement(index); ++index)
        addDefaults(region, *part,
                    offset + (record != nullptr
                                  ? layout.getStructLayout(record)->getElementOffset(index)
                                  : index * layout.getTypeAllocSize(part->getType())));
      return;
    }
    if (const std::optional<Replay::Scalar> scalar = scalarOf(value, offset))
      regions.infos[region].defaults.push_back(*scalar);
    else
      regions.startsInvented[region] = true;
  }

  std::optional<Replay::Scalar> scalarOf(llvm::Constant &value, uint64_t offset) {
    Replay::Scalar scalar;
    scalar.offset = offset;
    const uint64_t bytes = layout.getTypeStoreSize(value.getType());
    if (bytes > sizeof scalar.bits)
      return std::nullopt;
    scalar.bytes = static_cast<uint8_t>(bytes);
    if (const auto *integer = llvm::dyn_cast<llvm::ConstantInt>(&value)) {
      scalar.bits = integer->getZExtValue();
    } else if (const auto *real = llvm::dyn_cast<llvm::ConstantFP>(&value)) {
      scalar.bits = real->getValueAPF().bitcastToAPInt().getZExtValue();
    } else {
      llvm::APInt within(64, 0);
      auto *target = value.getType()->isPointerTy()
                         ? llvm::dyn_cast<llvm::GlobalValue>(
                               value.stripAndAccumulateConstantOffsets(layout, within, true))
                         : nullptr;
      if (target == nullptr)
        return std::nullopt;
      scalar.bits = within.getZExtValue();
      scalar.buffer = regionOf(*target);
    }
    return scalar;
  }

  const llvm::DataLayout &layout;
  const Replay &replay;
  /// All `extern __shared__` arrays are this one.
  std::optional<uint32_t> dynamicShared;
};

} // namespace

llvm::Expected<Regions> findRegions(const ThreadBody &body, const Replay &replay,
                                    llvm::ArrayRef<llvm::GlobalVariable *> buffers) {
  RegionFinder finder(body.module().getDataLayout(), replay);
  if (llvm::Error error = finder.addBuffers(buffers))
    return error;
  for (llvm::Instruction *instruction : instructionsOf<llvm::Instruction>(body.function())) {
    if (auto *local = llvm::dyn_cast<llvm::AllocaInst>(instruction))
      finder.addLocal(*local);
    auto *call = llvm::dyn_cast<llvm::CallInst>(instruction);
    for (llvm::Value *operand : call != nullptr ? call->args() : instruction->operands())
      if (auto *constant = llvm::dyn_cast<llvm::Constant>(operand))
        finder.addGlobalsIn(*constant);
  }
  if (finder.regions.infos.size() >= monitor::kMaxRegions)
    return llvm::createStringError("the kernel has too many variables to instrument");
  return std::move(finder.regions);
}

} // namespace indexlint::runtime
