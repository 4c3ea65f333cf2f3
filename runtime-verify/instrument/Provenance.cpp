#include "runtime-verify/instrument/Provenance.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"

namespace indexlint::runtime {

bool Origin::include(const Origin &other) {
  const bool isNew = other.regions.test(regions) || other.sources.test(sources) ||
                     (other.isInvented && !isInvented) || (other.isPolled && !isPolled);
  regions |= other.regions;
  sources |= other.sources;
  isInvented |= other.isInvented;
  isPolled |= other.isPolled;
  return isNew;
}

llvm::DenseSet<const llvm::BasicBlock *> blocksAfter(const llvm::BasicBlock &from,
                                                     const llvm::BasicBlock *limit) {
  llvm::DenseSet<const llvm::BasicBlock *> seen;
  llvm::SmallVector<const llvm::BasicBlock *> pending(llvm::successors(&from));
  while (!pending.empty())
    if (const llvm::BasicBlock *block = pending.pop_back_val();
        block != limit && seen.insert(block).second)
      llvm::append_range(pending, llvm::successors(block));
  return seen;
}

Provenance::Provenance(llvm::Function &function, const Regions &regions)
    : regions(regions), layout(function.getDataLayout()), postDominators(function) {
  for (const RegionInfo &info : regions.infos) {
    knownStart.emplace_back(info.contents);
    llvm::SmallBitVector &targets = held.emplace_back().regions;
    held.back().sources.resize(held.size());
    held.back().sources.set(held.size() - 1);
    targets.resize(regions.infos.size());
    for (const auto &scalar : llvm::concat<const Replay::Scalar>(info.defaults, info.contents))
      if (scalar.buffer)
        targets.set(*scalar.buffer);
  }
  const llvm::ReversePostOrderTraversal order(&function);
  for (bool hasChanged = true; std::exchange(hasChanged, false);)
    for (llvm::BasicBlock *block : order)
      for (llvm::Instruction &instruction : *block)
        hasChanged |= update(instruction);
}

Origin Provenance::originOf(llvm::Value &value) const {
  Origin origin;
  if (const auto region = regions.indexOf.find(&value); region != regions.indexOf.end()) {
    origin.regions.resize(regions.infos.size());
    origin.regions.set(region->second);
  } else if (llvm::isa<llvm::ConstantExpr, llvm::ConstantAggregate>(value)) {
    for (llvm::Value *operand : llvm::cast<llvm::Constant>(value).operand_values())
      origin.include(originOf(*operand));
  } else {
    origin = origins.lookup(&value);
  }
  return origin;
}

bool Provenance::update(llvm::Instruction &instruction) {
  if (instruction.isTerminator())
    return instruction.getNumSuccessors() > 1 && updateBranch(instruction);
  if (const std::optional<MemoryAccess> access = MemoryAccess::of(instruction))
    return updateAccess(instruction, *access);

  Origin origin = originOfOperands(instruction);
  if (llvm::isa<llvm::CmpInst>(instruction))
    origin.regions.reset();
  origin.isInvented |= ThreadBody::isInvention(instruction);
  // The result of a vote depends on who takes part.
  if (ThreadBody::isMonitorCall(instruction))
    origin.isInvented |= isReachedByInvention(*instruction.getParent());
  if (const auto *phi = llvm::dyn_cast<llvm::PHINode>(&instruction))
    for (const llvm::BasicBlock *from : phi->blocks())
      origin.isInvented |= isReachedByInvention(*from) || inventedBranches.contains(from);
  return origins[&instruction].include(origin);
}

Origin Provenance::originOfOperands(llvm::Instruction &instruction) const {
  Origin origin;
  auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  for (llvm::Value *operand : call != nullptr ? call->args() : instruction.operands())
    origin.include(originOf(*operand));
  return origin;
}

bool Provenance::updateAccess(llvm::Instruction &instruction, const MemoryAccess &access) {
  const Origin address = originOf(*access.pointer->get());
  const Origin operands = originOfOperands(instruction);
  Origin read;
  read.isInvented = operands.isInvented;
  read.sources = operands.sources;
  read.isPolled = instruction.isAtomic() || instruction.isVolatile();
  Origin written;
  if (access.stored != nullptr)
    written = originOf(*access.stored);
  written.sources = operands.sources;
  written.isInvented = operands.isInvented || isReachedByInvention(*instruction.getParent());

  bool hasChanged = false;
  for (const unsigned region : address.regions.set_bits()) {
    read.include(held[region]);
    read.isInvented |= readsUnknownStart(access, region);
    if (access.stored != nullptr)
      hasChanged |= held[region].include(written);
  }
  return origins[&instruction].include(read) || hasChanged;
}

bool Provenance::readsUnknownStart(const MemoryAccess &access, uint32_t region) const {
  if (!regions.startsInvented[region] || knownStart[region].covers(0, regions.infos[region].bytes))
    return false;
  llvm::APInt offset(64, 0);
  llvm::Value *base =
      access.pointer->get()->stripAndAccumulateConstantOffsets(layout, offset, true);
  return !regions.indexOf.contains(base) ||
         !knownStart[region].covers(offset.getZExtValue(), access.bytes);
}

bool Provenance::isGlobal(const MemoryAccess &access) const {
  const Origin address = originOf(*access.pointer->get());
  return llvm::any_of(address.regions.set_bits(), [&](unsigned region) {
    return regions.infos[region].storage == monitor::Storage::Paged;
  });
}

// A volatile read of shared memory is mostly of data, in code from before `__syncwarp()`.
bool Provenance::polls(llvm::Instruction &read) const {
  const std::optional<MemoryAccess> own = MemoryAccess::of(read);
  if (read.isAtomic() || !read.isVolatile() || !own)
    return read.isAtomic() && !read.use_empty();
  bool isTested = false;
  bool isPassedOn = false;
  bool isStored = false;
  llvm::SmallSetVector<llvm::Instruction *, 16> carriers;
  carriers.insert(&read);
  for (size_t next = 0; next < carriers.size(); ++next)
    for (llvm::User *each : carriers[next]->users()) {
      auto *user = llvm::cast<llvm::Instruction>(each);
      if (const std::optional<MemoryAccess> access = MemoryAccess::of(*user)) {
        isStored = true;
        isPassedOn |= !isGlobal(*access) && llvm::isa<llvm::Constant>(access->pointer->get());
        continue;
      }
      isTested |= user->isTerminator();
      isPassedOn |= ThreadBody::isMonitorCall(*user);
      carriers.insert(user);
    }
  return isGlobal(*own)
             ? isTested || isPassedOn
             : isTested && !isStored && blocksAfter(*read.getParent()).contains(read.getParent());
}

bool Provenance::isSurelyKept(llvm::Instruction &value) const {
  llvm::SmallSetVector<llvm::Instruction *, 16> carriers;
  carriers.insert(&value);
  for (size_t next = 0; next < carriers.size(); ++next)
    for (const llvm::Use &use : carriers[next]->uses()) {
      auto *user = llvm::cast<llvm::Instruction>(use.getUser());
      const auto *phi = llvm::dyn_cast<llvm::PHINode>(user);
      const llvm::BasicBlock *place =
          phi != nullptr ? phi->getIncomingBlock(use) : user->getParent();
      if (!postDominators.dominates(place, value.getParent()) ||
          (phi != nullptr && place->getSingleSuccessor() == nullptr))
        continue;
      if (const std::optional<MemoryAccess> access = MemoryAccess::of(*user)) {
        if (access->stored == use.get() && isGlobal(*access))
          return true;
      } else if (!llvm::isa<llvm::SelectInst, llvm::CallInst, llvm::CmpInst>(user)) {
        carriers.insert(user);
      }
    }
  return false;
}

Provenance::Blocks Provenance::blocksDecidedBy(const llvm::BasicBlock &block) const {
  const llvm::DomTreeNode *join = postDominators.getNode(&block)->getIDom();
  return blocksAfter(block, join != nullptr ? join->getBlock() : nullptr);
}

bool Provenance::updateBranch(llvm::Instruction &branch) {
  const Origin condition = originOf(*branch.getOperand(0));
  const llvm::BasicBlock &block = *branch.getParent();
  if (condition.isPolled && polledBranches.insert(&block).second)
    afterPoll.insert_range(blocksAfter(block));
  if (condition.isPolled && condition.isInvented && !afterBlindWait.contains(&block) &&
      blocksDecidedBy(block).contains(&block))
    afterBlindWait.insert_range(blocksAfter(block));
  if (!condition.isInvented || !inventedBranches.insert(&block).second)
    return false;
  reachedByInvention.insert_range(blocksDecidedBy(block));
  return true;
}

} // namespace indexlint::runtime
