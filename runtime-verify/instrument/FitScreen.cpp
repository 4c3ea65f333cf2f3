#include "runtime-verify/instrument/FitScreen.h"

#include "runtime-verify/instrument/ThreadBody.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/Module.h"

namespace indexlint::runtime {
namespace {

using monitor::Action;
using monitor::Storage;
using screen::Kind;

constexpr uint64_t kMostFrameBytes = 16 << 10;

size_t siteOf(const llvm::Instruction &monitorCall) {
  return llvm::cast<llvm::ConstantInt>(monitorCall.getOperand(kSiteOperand))->getZExtValue();
}

bool isOnlyForMonitor(const KernelMap &map) {
  const auto isGuessed = [&](unsigned region) {
    return map.regions[region].sizing != Replay::Sizing::Allocated;
  };
  return map.ordersByHand || map.spins || map.wideScope != WideScope::None ||
         map.regions.size() > screen::kMostRegions || map.inputs.size() > screen::kMostInputs ||
         llvm::any_of(map.sites, [&](const SiteInfo &info) {
           return llvm::any_of(info.regions.set_bits(), isGuessed);
         });
}

Kind kindOf(const monitor::Site &site, uint8_t storages) {
  if (!monitor::isWriting(site.action))
    return Kind::Read;
  if (site.action == Action::AtomicUpdate)
    return site.scope > Scope::Block || (storages & screen::bitOf(Storage::Paged)) == 0
               ? Kind::Atomic
               : Kind::Exclusive;
  const unsigned number = static_cast<unsigned>(Kind::FirstConstant) + site.constant - 1;
  return site.constant != 0 && llvm::isUInt<screen::kKindBits>(number) ? static_cast<Kind>(number)
                                                                       : Kind::Exclusive;
}

screen::SitePlan planOf(const SiteInfo &info, const KernelMap &map) {
  const monitor::Site &site = info.site;
  uint8_t storages = 0;
  for (const unsigned region : info.regions.set_bits())
    storages |= screen::bitOf(map.regions[region].storage);
  return {.bytes = site.bytes,
          .region = static_cast<uint16_t>(std::max(info.regions.find_first(), 0)),
          .storages = storages,
          .hasOneRegion = info.regions.count() == 1,
          .alignment = site.alignment,
          .kind = kindOf(site, storages),
          .isTraced = monitor::isWriting(site.action) ||
                      (site.action == Action::Read && storages != screen::bitOf(Storage::PerBlock)),
          .needsValue = site.action == Action::Read || site.action == Action::AtomicUpdate};
}

/// The sites that a thread can reach from an instruction without passing a barrier.
std::vector<size_t> sitesUpToBarriers(const llvm::Instruction &start, const KernelMap &map) {
  std::vector<size_t> sites;
  llvm::DenseSet<const llvm::BasicBlock *> seen;
  for (llvm::SmallVector<const llvm::Instruction *> pending{&start}; !pending.empty();)
    for (const llvm::Instruction *at = pending.pop_back_val(); at != nullptr;
         at = at->getNextNode()) {
      if (ThreadBody::isMonitorCall(*at)) {
        if (map.sites[siteOf(*at)].site.action == Action::Barrier)
          break;
        sites.push_back(siteOf(*at));
      }
      if (at->isTerminator())
        for (const llvm::BasicBlock *next : llvm::successors(at))
          if (seen.insert(next).second)
            pending.push_back(&next->front());
    }
  return sites;
}

/// The screen sees to it that a block's threads pass the same barriers. So a read of shared memory
/// can only collide with the writes that follow the same one.
void traceContestedReads(const llvm::Instruction &start, const KernelMap &map,
                         llvm::MutableArrayRef<screen::SitePlan> plans) {
  const std::vector<size_t> sites = sitesUpToBarriers(start, map);
  llvm::SmallBitVector written;
  for (const size_t site : sites)
    if (monitor::isWriting(map.sites[site].site.action))
      written |= map.sites[site].regions;
  for (const size_t site : sites)
    plans[site].isTraced |=
        map.sites[site].site.action == Action::Read && map.sites[site].regions.anyCommon(written);
}

std::vector<screen::SitePlan> planSites(llvm::Function &body, const KernelMap &map) {
  std::vector<screen::SitePlan> plans;
  plans.reserve(map.sites.size());
  for (const SiteInfo &info : map.sites)
    plans.push_back(planOf(info, map));
  traceContestedReads(body.front().front(), map, plans);
  for (const llvm::CallInst *call : instructionsOf<llvm::CallInst>(body))
    if (ThreadBody::isMonitorCall(*call) &&
        map.sites[siteOf(*call)].site.action == Action::Barrier) {
      plans[siteOf(*call)].isTraced = !call->use_empty();
      traceContestedReads(*call->getNextNode(), map, plans);
    }
  return plans;
}

template <typename Plan>
void define(llvm::Module &module, llvm::StringRef name, llvm::ArrayRef<Plan> plans) {
  static_assert(std::has_unique_object_representations_v<Plan>);
  llvm::Constant *bytes = llvm::ConstantDataArray::get(
      module.getContext(),
      llvm::ArrayRef(reinterpret_cast<const uint8_t *>(plans.data()), plans.size() * sizeof(Plan)));
  auto *global = llvm::cast<llvm::GlobalVariable>(module.getOrInsertGlobal(name, bytes->getType()));
  global->setInitializer(bytes);
  global->setConstant(true);
  global->setAlignment(llvm::Align::Of<Plan>());
}

void addFrame(llvm::Function &body, uint32_t bytes) {
  llvm::IRBuilder<> builder(&body.front(), body.front().begin());
  llvm::AllocaInst *frame = builder.CreateAlloca(llvm::ArrayType::get(builder.getInt8Ty(), bytes));
  frame->setAlignment(llvm::Align(monitor::kMaxDirectBytes));
  builder.SetInsertPointPastAllocas(&body);
  builder.CreateCall(body.getParent()->getOrInsertFunction("screenFrame", builder.getVoidTy(),
                                                           builder.getPtrTy(), builder.getPtrTy(),
                                                           builder.getInt32Ty()),
                     {body.getArg(0), frame, builder.getInt32(bytes)});
}

} // namespace

std::optional<ScreenPlans> fitScreen(llvm::Module &module, const KernelMap &map) {
  if (isOnlyForMonitor(map))
    return std::nullopt;
  ScreenPlans plans;
  uint64_t frameBytes = 0;
  for (const RegionInfo &info : map.regions) {
    const bool isLocal = info.storage == Storage::PerThread;
    const bool isShared = info.storage == Storage::PerBlock;
    plans.regions.push_back({.frameOffset = static_cast<uint32_t>(isLocal ? frameBytes : 0),
                             .frameBytes = static_cast<uint32_t>(isLocal ? info.bytes : 0),
                             .storage = info.storage,
                             .granuleShift = static_cast<uint8_t>(llvm::Log2_32(info.granuleBytes)),
                             .hasShadow = !isLocal && (info.mayBeWritten || info.startsUnset),
                             .startsUnset = info.startsUnset});
    if (isLocal)
      frameBytes += llvm::alignTo(std::max<uint64_t>(info.bytes, 1), monitor::kMaxDirectBytes);
    if (frameBytes > kMostFrameBytes)
      return std::nullopt;
    plans.kernel.hasBlockMemory |= isShared;
  }
  for (const SiteInfo &info : map.sites) {
    plans.kernel.hasBarriers |= info.site.action == Action::Barrier;
    plans.synchronises |= monitor::isSynchronising(info.site.action);
  }
  plans.kernel.hasBlockMemory |= plans.synchronises;
  plans.kernel.regionCount = map.regions.size();

  llvm::Function &body = *module.getFunction(kBodyName);
  define<screen::SitePlan>(module, "screenSites", planSites(body, map));
  define<screen::RegionPlan>(module, "screenRegions", plans.regions);
  define<screen::KernelPlan>(module, "screenPlan", plans.kernel);
  if (frameBytes != 0)
    addFrame(body, frameBytes);
  for (llvm::Function &function : module)
    if (llvm::StringRef name = function.getName(); name.consume_front("monitor"))
      function.setName(("screen" + name).str());
  return plans;
}

} // namespace indexlint::runtime
