#pragma once

#include "runtime-verify/monitor/Layout.h"

#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Instructions.h"

#include <optional>

namespace indexlint::runtime {

/// A load, store or atomic instruction, seen alike.
struct MemoryAccess {
  llvm::Use *pointer = nullptr;
  /// Null for a load.
  llvm::Value *stored = nullptr;
  llvm::Type *type = nullptr;
  uint32_t bytes = 0;
  llvm::Align alignment;
  monitor::Action action = monitor::Action::Read;

  static std::optional<MemoryAccess> of(llvm::Instruction &instruction) {
    using monitor::Action;
    const auto describe = [](auto *access, llvm::Value *stored, Action action) {
      llvm::Type *type = stored != nullptr ? stored->getType() : access->getType();
      const auto bytes = static_cast<uint32_t>(access->getDataLayout().getTypeStoreSize(type));
      llvm::Use *pointer = &access->getOperandUse(access->getPointerOperandIndex());
      return MemoryAccess{pointer, stored, type, bytes, access->getAlign(), action};
    };
    if (auto *load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
      return describe(load, nullptr, load->isAtomic() ? Action::AtomicRead : Action::Read);
    if (auto *store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
      return describe(store, store->getValueOperand(),
                      store->isAtomic() ? Action::AtomicUpdate : Action::Write);
    if (auto *update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction))
      return describe(update, update->getValOperand(), Action::AtomicUpdate);
    if (auto *swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction))
      return describe(swap, swap->getNewValOperand(), Action::AtomicUpdate);
    return std::nullopt;
  }
};

} // namespace indexlint::runtime
