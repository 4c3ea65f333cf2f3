// Numbers and describes the sites, then rewrites each into a call of the monitor.

#include "checks/support/files/Paths.h"
#include "runtime-verify/instrument/Provenance.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"

namespace indexlint::runtime {
namespace {

using monitor::Action;

Action actionOf(const llvm::CallInst &monitorCall) {
  const llvm::StringRef name = monitorCall.getCalledOperand()->getName();
  if (name == "monitorHalt")
    return Action::Halt;
  if (name == "monitorLoop")
    return Action::Loop;
  if (name == "monitorFence" || name == "monitorGate")
    return name == "monitorFence" ? Action::Fence : Action::Gate;
  if (name == "monitorWideBarrier")
    return Action::WideBarrier;
  return name == "monitorBarrier" ? Action::Barrier : Action::Warp;
}

/// Whether it can be made in place, as one instruction.
bool isNatural(const llvm::Instruction &instruction, const MemoryAccess &access) {
  return llvm::isPowerOf2_32(access.bytes) && access.bytes <= monitor::kMaxDirectBytes &&
         (access.alignment >= access.bytes || instruction.isAtomic());
}

/// Only where its operands show that it does.
bool takesLock(const llvm::Instruction &instruction, const MemoryAccess &access) {
  const auto *swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction);
  const auto *update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction);
  const auto *stored = llvm::dyn_cast_or_null<llvm::ConstantInt>(access.stored);
  if (stored == nullptr || stored->isZero())
    return false;
  if (swap == nullptr)
    return update != nullptr && update->getOperation() == llvm::AtomicRMWInst::Xchg;
  const auto *expected = llvm::dyn_cast<llvm::ConstantInt>(swap->getCompareOperand());
  return expected != nullptr && expected->isZero();
}

class SiteSurvey {
public:
  SiteSurvey(llvm::Function &function, Regions &regions)
      : regions(regions), provenance(function, regions) {
    // In this order a site has a higher number than those that can only come before it.
    for (llvm::BasicBlock *block : llvm::ReversePostOrderTraversal(&function))
      for (llvm::Instruction &instruction : *block) {
        if (const std::optional<MemoryAccess> access = MemoryAccess::of(instruction))
          addAccess(instruction, *access);
        else if (ThreadBody::isMonitorCall(instruction))
          addCall(llvm::cast<llvm::CallInst>(instruction));
        else if (instruction.isTerminator() && instruction.getNumSuccessors() > 1)
          noteSteering(*instruction.getOperand(0));
        else if (llvm::isa<llvm::ICmpInst>(instruction) ||
                 instruction.getOpcode() == llvm::Instruction::Sub)
          noteComparison(instruction);
      }
    for (const auto &[index, info] : llvm::enumerate(sites))
      if (const llvm::BasicBlock *home = instructions[index]->getParent();
          info.site.action == Action::Barrier) {
        info.isInLoop = blocksAfter(*home).contains(home);
        info.laterSites = sitesAfter(index);
      }
  }

  std::vector<SiteInfo> sites;
  std::vector<llvm::Instruction *> instructions;
  bool ordersByHand = false;
  bool spins = false;

private:
  void addPlaces(std::vector<Place> &places, const llvm::DILocation *location) {
    for (; location != nullptr; location = location->getInlinedAt()) {
      std::string &path = paths[location->getFile()];
      if (path.empty())
        path = support::canonicalPath(
            support::joinPath(location->getDirectory(), location->getFilename()));
      if (location->getLine() != 0)
        places.push_back({path, location->getLine(), location->getColumn(), 1});
    }
  }

  SiteInfo &add(llvm::Instruction &instruction, Action action) {
    instructions.push_back(&instruction);
    SiteInfo &info = sites.emplace_back();
    info.site.action = action;
    addPlaces(info.places, instruction.getDebugLoc());
    info.dependsOnInvented = info.isReachedByInvention =
        provenance.isReachedByInvention(*instruction.getParent());
    info.followsBlindWait = provenance.followsBlindWait(*instruction.getParent());
    ordersByHand |= action == Action::Fence || action == Action::Gate;
    info.isKept = action == Action::Warp && provenance.isSurelyKept(instruction);
    info.haltCause = ThreadBody::haltCauseOf(instruction);
    return info;
  }

  void noteSteering(const llvm::SmallBitVector &sources) {
    for (const unsigned index : sources.set_bits())
      regions.infos[index].steers = true;
  }
  void noteSteering(llvm::Value &value) { noteSteering(provenance.originOf(value).sources); }

  void addCall(llvm::CallInst &call) {
    // What a shuffle or a reduction passes on goes into its result.
    constexpr unsigned kValueOperand = kSiteOperand + 3;
    const Action action = add(call, actionOf(call)).site.action;
    for (const llvm::Use &argument : call.args())
      if (action != Action::Warp || argument.getOperandNo() != kValueOperand)
        noteSteering(*argument);
    // The monitor reads a barrier in memory by itself.
    if (action == Action::Gate)
      for (llvm::Value *argument : call.args())
        noteSteering(provenance.originOf(*argument).regions);
  }

  void addAccess(llvm::Instruction &instruction, const MemoryAccess &access) {
    SiteInfo &info = add(instruction, access.action);
    info.site.bytes = access.bytes;
    info.site.alignment =
        isNatural(instruction, access)
            ? access.bytes
            : std::min<uint64_t>(llvm::commonAlignment(access.alignment, access.bytes).value(),
                                 monitor::kMaxDirectBytes);
    const llvm::BasicBlock &home = *instruction.getParent();
    info.site.polls = provenance.polls(instruction);
    info.site.takesLock = takesLock(instruction, access);
    info.site.isStrong =
        access.stored != nullptr && (instruction.isAtomic() || instruction.isVolatile() ||
                                     ordersByHand || provenance.followsPoll(home));
    info.site.scope = llvm::getAtomicSyncScopeID(&instruction) ==
                              instruction.getContext().getOrInsertSyncScopeID("block")
                          ? Scope::Block
                          : Scope::Grid;
    spins = spins || (info.site.polls && blocksAfter(home).contains(&home));
    const auto *update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction);
    info.isKept = (update != nullptr && update->getOperation() != llvm::AtomicRMWInst::Xchg) ||
                  provenance.isSurelyKept(instruction);
    // An assignment is located at its `=`, which may be lines away from the element.
    if (const auto *element = llvm::dyn_cast<llvm::GetElementPtrInst>(access.pointer->get()))
      addPlaces(info.places, element->getDebugLoc());
    if (auto *constant = llvm::dyn_cast_or_null<llvm::Constant>(access.stored);
        constant != nullptr && access.action == Action::Write)
      info.site.constant = constants.try_emplace(constant, constants.size() + 1).first->second;

    const Origin address = provenance.originOf(*access.pointer->get());
    info.dependsOnInvented |= address.isInvented;
    info.regions = address.regions;
    noteSteering(*access.pointer->get());
    const uint64_t unit = llvm::commonAlignment(access.alignment, access.bytes).value();
    for (const unsigned index : address.regions.set_bits()) {
      RegionInfo &region = regions.infos[index];
      region.granuleBytes = std::min<uint64_t>(region.granuleBytes, unit);
      region.mayBeRead |= access.action == Action::Read;
      if (access.stored != nullptr) {
        region.mayBeWritten = true;
        region.hasInventedWriters |= info.dependsOnInvented;
      }
    }
  }

  void noteComparison(llvm::Instruction &instruction) {
    Origin both = provenance.originOf(*instruction.getOperand(0));
    both.include(provenance.originOf(*instruction.getOperand(1)));
    for (const unsigned index : both.regions.set_bits())
      regions.infos[index].isCompared |= both.regions.count() > 1;
  }

  llvm::BitVector sitesAfter(size_t barrier) const {
    const llvm::BasicBlock *home = instructions[barrier]->getParent();
    auto after = blocksAfter(*home);
    after.insert(home);
    llvm::BitVector later(sites.size());
    llvm::DenseMap<const llvm::BasicBlock *, bool> leadsBack;
    for (size_t index = barrier + 1; index < sites.size(); ++index) {
      const llvm::BasicBlock *block = instructions[index]->getParent();
      const auto [entry, isNew] = leadsBack.try_emplace(block, false);
      if (isNew && sites[barrier].isInLoop)
        entry->second = blocksAfter(*block).contains(home);
      later[index] = after.contains(block) && !entry->second;
    }
    return later;
  }

  Regions &regions;
  Provenance provenance;
  llvm::DenseMap<llvm::Constant *, uint16_t> constants;
  llvm::DenseMap<const llvm::DIFile *, std::string> paths;
};

/// Calls the monitor at the head of every cycle. The result is acted on only after the file,
/// which would otherwise take all code after a loop to depend on it.
void markLoops(const ThreadBody &body) {
  llvm::SmallVector<std::pair<const llvm::BasicBlock *, const llvm::BasicBlock *>> backEdges;
  llvm::FindFunctionBackedges(body.function(), backEdges);
  llvm::DenseSet<const llvm::BasicBlock *> heads;
  heads.insert_range(llvm::make_second_range(backEdges));
  for (llvm::BasicBlock &block : body.function()) {
    if (!heads.contains(&block))
      continue;
    llvm::IRBuilder<> builder(&block, block.getFirstInsertionPt());
    builder.SetCurrentDebugLocation(block.getTerminator()->getDebugLoc());
    body.callMonitor(builder, "monitorLoop", builder.getInt32Ty());
  }
}

void leaveUnlessAllowed(llvm::CallInst &loopCheck, llvm::BasicBlock &exit) {
  llvm::BasicBlock *head = loopCheck.getParent();
  llvm::BasicBlock *rest = head->splitBasicBlock(loopCheck.getNextNode());
  head->getTerminator()->eraseFromParent();
  llvm::IRBuilder<> builder(head);
  builder.CreateCondBr(builder.CreateIsNotNull(&loopCheck), rest, &exit);
}

/// CUDA's atomics order nothing else, though Clang marks them as if they did.
void relaxAtomic(llvm::Instruction &instruction) {
  if (instruction.isAtomic())
    llvm::setAtomicSyncScopeID(&instruction, llvm::SyncScope::System);
  if (auto *update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction))
    update->setOrdering(llvm::AtomicOrdering::Monotonic);
  if (auto *swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction)) {
    swap->setSuccessOrdering(llvm::AtomicOrdering::Monotonic);
    swap->setFailureOrdering(llvm::AtomicOrdering::Monotonic);
  }
}

llvm::CallInst *checkAccess(const ThreadBody &body, llvm::Instruction &instruction,
                            const MemoryAccess &access) {
  llvm::IRBuilder<> builder(&instruction);
  llvm::Value *standIn =
      builder.CreateFreeze(builder.CreatePtrToInt(access.pointer->get(), builder.getInt64Ty()));
  const bool isInPlace = isNatural(instruction, access);
  const llvm::Align alignment(isInPlace ? access.bytes : 1);
  if (auto *load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
    load->setAlignment(alignment);
  if (auto *store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
    store->setAlignment(alignment);
  relaxAtomic(instruction);
  if (isInPlace) {
    llvm::CallInst *real = body.callMonitor(builder, "monitorAccess", builder.getPtrTy(), standIn);
    access.pointer->set(real);
    return real;
  }
  llvm::BasicBlock &entry = body.function().getEntryBlock();
  llvm::Value *copy = llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(access.type);
  access.pointer->set(copy);
  if (access.stored != nullptr)
    builder.SetInsertPoint(instruction.getNextNode());
  return body.callMonitor(builder, "monitorTransfer", builder.getVoidTy(), {standIn, copy});
}

void useStandInAddresses(llvm::Function &function, const Regions &regions) {
  llvm::IRBuilder<> builder(function.getContext());
  llvm::SmallVector<llvm::Constant *> globals;
  for (llvm::Value *value : llvm::make_first_range(regions.indexOf))
    if (auto *global = llvm::dyn_cast<llvm::Constant>(value))
      globals.push_back(global);
  llvm::convertUsersOfConstantsToInstructions(globals, &function);
  // A stand-in address is the same number in every address space.
  for (llvm::AddrSpaceCastInst *cast : instructionsOf<llvm::AddrSpaceCastInst>(function)) {
    builder.SetInsertPoint(cast);
    llvm::Value *number = builder.CreatePtrToInt(cast->getOperand(0), builder.getInt64Ty());
    replaceInstruction(*cast, builder.CreateIntToPtr(number, cast->getType()));
  }
  for (const auto &[value, region] : regions.indexOf) {
    value->replaceAllUsesWith(llvm::ConstantExpr::getIntToPtr(
        builder.getInt64(monitor::standInAddress(region)), value->getType()));
    if (auto *local = llvm::dyn_cast<llvm::AllocaInst>(value))
      local->eraseFromParent();
  }
}

} // namespace

llvm::Expected<KernelMap> insertChecks(const ThreadBody &body, Regions regions) {
  llvm::Function &function = body.function();
  markLoops(body);
  SiteSurvey file(function, regions);
  if (file.sites.size() > monitor::kMaxSites)
    return llvm::createStringError("the kernel is too large to instrument");

  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(function.getContext(), "", &function));
  llvm::BasicBlock &exit = *builder.CreateRetVoid()->getParent();
  for (const auto [site, instruction] : llvm::enumerate(file.instructions)) {
    const std::optional<MemoryAccess> access = MemoryAccess::of(*instruction);
    llvm::CallInst *call =
        access ? checkAccess(body, *instruction, *access) : llvm::cast<llvm::CallInst>(instruction);
    call->setArgOperand(kSiteOperand, builder.getInt32(site));
    if (file.ordersByHand && file.sites[site].site.polls) {
      builder.SetInsertPoint(instruction->getNextNode());
      body.callMonitor(builder, "monitorPoll", builder.getVoidTy(),
                       call->getArgOperand(kSiteOperand + 1))
          ->setArgOperand(kSiteOperand, builder.getInt32(site));
    }
    if (file.sites[site].site.action == Action::Loop)
      leaveUnlessAllowed(*call, exit);
  }
  for (llvm::CallInst *call : instructionsOf<llvm::CallInst>(function))
    if (ThreadBody::isInvention(*call))
      replaceInstruction(*call, nullptr);
  useStandInAddresses(function, regions);
  return KernelMap{std::move(regions.infos), std::move(file.sites), WideScope::None,
                   file.ordersByHand, file.spins};
}

} // namespace indexlint::runtime
