// Lowers NVVM intrinsics and the calls that could not be inlined.

#include "runtime-verify/instrument/Steps.h"
#include "runtime-verify/monitor/Monitor.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/IntrinsicInst.h"

namespace indexlint::runtime {
namespace {

using monitor::Combination;
using monitor::Shuffle;

class CallLowering {
public:
  CallLowering(const ThreadBody &body, llvm::CallInst &call, Abilities abilities)
      : body(body), call(call), builder(&call), abilities(abilities) {}

  void run() {
    const llvm::Function *callee = call.getCalledFunction();
    if (call.isInlineAsm())
      return lowerInlinePtx(body, call, abilities);
    if (callee == nullptr)
      return halt("calls through a function pointer that the witness does not give");
    if (!callee->isDeclaration())
      return halt("recurses too deeply in '" + llvm::demangle(callee->getName()) + "'");
    if (lowerMaths(body, call, abilities) || lowerMatrixCall(body, call))
      return;
    if (llvm::StringRef name = callee->getName(); name.consume_front("llvm.nvvm."))
      return lowerNvvm(name);
    if (callee->isIntrinsic())
      return lowerGenericIntrinsic(callee->getName());
    lowerLibraryCall(callee->getName());
  }

private:
  void replaceBy(llvm::Value *value) { replaceInstruction(call, value); }
  void invent() { replaceBy(body.invent(builder, call.getType())); }
  void halt(const llvm::Twine &cause) {
    body.halt(builder, cause);
    replaceBy(nullptr);
  }
  void haltUnsupported() {
    halt("uses '" + call.getCalledFunction()->getName() + "', which cannot be checked");
  }
  llvm::Value *argument(unsigned index) const { return call.getArgOperand(index); }
  bool takesPointers() const {
    return llvm::any_of(call.args(),
                        [](const llvm::Use &use) { return use->getType()->isPtrOrPtrVectorTy(); });
  }

  void lowerLibraryCall(llvm::StringRef name) {
    if (name == "vprintf" || name == "printf")
      return invent();
    if (name.starts_with("__assert"))
      return halt("fails an assertion");
    if (name.contains("cuda") &&
        (name.contains("LaunchDevice") || name.contains("GetParameterBuffer")))
      return halt("launches another kernel");
    halt("calls '" + llvm::demangle(name) + "', which has no usable definition in this file");
  }

  void lowerGenericIntrinsic(llvm::StringRef name) {
    switch (call.getIntrinsicID()) {
    case llvm::Intrinsic::trap:
    case llvm::Intrinsic::debugtrap:
      return halt("traps");
    case llvm::Intrinsic::expect:
    case llvm::Intrinsic::expect_with_probability:
      return replaceBy(argument(0));
    case llvm::Intrinsic::assume:
    case llvm::Intrinsic::experimental_noalias_scope_decl:
    case llvm::Intrinsic::invariant_start:
    case llvm::Intrinsic::is_constant:
    case llvm::Intrinsic::lifetime_start:
    case llvm::Intrinsic::lifetime_end:
    case llvm::Intrinsic::prefetch:
    case llvm::Intrinsic::stacksave:
    case llvm::Intrinsic::stackrestore:
      return replaceBy(nullptr);
    default:
      break;
    }
    if (llvm::isa<llvm::MemIntrinsic>(call) || name.starts_with("llvm.ptrmask"))
      return;
    if (!call.doesNotAccessMemory() || takesPointers())
      haltUnsupported();
  }

  void lowerNvvm(llvm::StringRef name) {
    if (name.consume_front("read.ptx.sreg.")) {
      llvm::Value *value = body.readRegister(builder, name);
      return value != nullptr ? replaceBy(value) : invent();
    }
    if (name.starts_with("barrier.cta.") && name.ends_with(".all"))
      return lowerBarrier(name);
    if (name.starts_with("barrier.cta.") && name.ends_with(".count") && !name.contains(".red.")) {
      callGate(body, builder,
               name.contains(".arrive") ? monitor::GateStep::NamedArrive
                                        : monitor::GateStep::NamedSync,
               argument(0), argument(1));
      return replaceBy(nullptr);
    }
    if (name == "bar.warp.sync")
      return replaceBy(
          body.callMonitor(builder, "monitorSyncWarp", builder.getVoidTy(), {argument(0)}));
    if (name.consume_front("shfl.sync."))
      return lowerShuffle(name);
    if (name.starts_with("vote.") && name.ends_with(".sync"))
      return lowerVote(name.split('.').second.split('.').first);
    if (name.starts_with("match.any.sync"))
      return replaceBy(combine(Combination::Match, argument(0), argument(1)));
    if (name.consume_front("redux.sync."))
      return lowerReduction(name);
    if (name.consume_front("atomic."))
      return lowerScopedAtomic(name);
    if (name.consume_front("cp.async."))
      return lowerAsynchronousCopy(name);
    if (name.starts_with("membar.")) {
      callFence(body, builder,
                {name == "membar.cta" ? Scope::Block : Scope::Grid, Ordering::AcquireRelease});
      return replaceBy(nullptr);
    }
    if (name == "activemask") {
      // Which lanes run together is chance. A lane on its own is always possible.
      return replaceBy(builder.CreateOr(body.readRegister(builder, "lanemask.eq"),
                                        body.invent(builder, call.getType())));
    }
    const auto isOneOf = [&](std::initializer_list<llvm::StringRef> stems) {
      return llvm::any_of(stems, [&](llvm::StringRef stem) { return name.starts_with(stem); });
    };
    if (isOneOf({"nanosleep", "prefetch", "griddepcontrol", "isspacep", "tex.", "tld4.", "mma.",
                 "match.all", "reflect"}))
      return invent();
    if (!call.doesNotAccessMemory() || takesPointers())
      return haltUnsupported();
    if (abilities == Abilities::HostMaths || call.getCalledFunction()->isConvergent())
      invent();
  }

  void lowerAsynchronousCopy(llvm::StringRef name) {
    if (name.starts_with("commit") || name.starts_with("wait"))
      return replaceBy(nullptr);
    unsigned bytes = 0;
    if ((!name.consume_front("ca.shared.global.") && !name.consume_front("cg.shared.global.")) ||
        name.consumeInteger(10, bytes))
      return haltUnsupported();
    copyAtOnce(builder, argument(0), argument(1), bytes,
               call.arg_size() > 2 ? argument(2) : nullptr);
    replaceBy(nullptr);
  }

  void lowerBarrier(llvm::StringRef name) {
    const bool isVoting = name.contains(".red.");
    llvm::Value *result = body.callMonitor(
        builder, "monitorBarrier", builder.getInt32Ty(),
        {isVoting ? builder.CreateZExt(argument(1), builder.getInt32Ty()) : builder.getInt32(0)});
    if (!isVoting)
      return replaceBy(nullptr);
    llvm::Value *votes = builder.CreateAnd(result, 0xffff);
    if (name.contains(".and."))
      return replaceBy(builder.CreateICmpEQ(votes, builder.CreateLShr(result, 16)));
    replaceBy(name.contains(".or.") ? builder.CreateIsNotNull(votes) : votes);
  }

  void lowerShuffle(llvm::StringRef name) {
    if (call.getType()->isStructTy())
      return invent();
    const Shuffle mode = llvm::StringSwitch<Shuffle>(name)
                             .StartsWith("up", Shuffle::Up)
                             .StartsWith("down", Shuffle::Down)
                             .StartsWith("bfly", Shuffle::Butterfly)
                             .Default(Shuffle::Index);
    llvm::Value *result = body.callMonitor(
        builder, "monitorShuffle", builder.getInt32Ty(),
        {argument(0), builder.getInt32(static_cast<uint32_t>(mode)),
         builder.CreateBitCast(argument(1), builder.getInt32Ty()), argument(2), argument(3)});
    replaceBy(builder.CreateBitCast(result, call.getType()));
  }

  llvm::Value *combine(Combination mode, llvm::Value *mask, llvm::Value *value) {
    return body.callMonitor(builder, "monitorCombine", builder.getInt32Ty(),
                            {mask, builder.getInt32(static_cast<uint32_t>(mode)),
                             builder.CreateZExt(value, builder.getInt64Ty())});
  }

  void lowerVote(llvm::StringRef kind) {
    llvm::Value *mask = argument(0);
    llvm::Value *vote = argument(1);
    if (kind == "ballot")
      return replaceBy(combine(Combination::Or, mask,
                               builder.CreateSelect(vote, body.readRegister(builder, "lanemask.eq"),
                                                    builder.getInt32(0))));
    enum Seen : uint8_t { Yes = 1, No = 2 };
    llvm::Value *seen =
        combine(Combination::Or, mask,
                builder.CreateSelect(vote, builder.getInt32(Yes), builder.getInt32(No)));
    if (kind == "all")
      return replaceBy(builder.CreateICmpEQ(seen, builder.getInt32(Yes)));
    replaceBy(builder.CreateICmpNE(seen, builder.getInt32(kind == "any" ? No : Yes | No)));
  }

  void lowerReduction(llvm::StringRef name) {
    const auto mode = llvm::StringSwitch<std::optional<Combination>>(name)
                          .Case("add", Combination::Add)
                          .Case("and", Combination::And)
                          .Case("or", Combination::Or)
                          .Case("xor", Combination::Xor)
                          .Case("min", Combination::Min)
                          .Case("max", Combination::Max)
                          .Case("umin", Combination::UnsignedMin)
                          .Case("umax", Combination::UnsignedMax)
                          .Default(std::nullopt);
    return mode ? replaceBy(combine(*mode, argument(1), argument(0))) : invent();
  }

  void lowerScopedAtomic(llvm::StringRef name) {
    using Update = llvm::AtomicRMWInst;
    constexpr auto kRelaxed = llvm::AtomicOrdering::Monotonic;
    const llvm::SyncScope::ID scope =
        call.getContext().getOrInsertSyncScopeID(name.contains(".cta") ? "block" : "device");
    if (name.starts_with("cas."))
      return replaceBy(builder.CreateExtractValue(
          builder.CreateAtomicCmpXchg(argument(0), argument(1), argument(2), {}, kRelaxed, kRelaxed,
                                      scope),
          0));
    const Update::BinOp operation =
        llvm::StringSwitch<Update::BinOp>(name.split('.').first)
            .Case("add", call.getType()->isIntegerTy() ? Update::Add : Update::FAdd)
            .Case("and", Update::And)
            .Case("or", Update::Or)
            .Case("xor", Update::Xor)
            .Case("min", Update::Min)
            .Case("max", Update::Max)
            .Case("inc", Update::UIncWrap)
            .Case("dec", Update::UDecWrap)
            .Case("exch", Update::Xchg)
            .Default(Update::BAD_BINOP);
    if (operation == Update::BAD_BINOP)
      return haltUnsupported();
    replaceBy(builder.CreateAtomicRMW(operation, argument(0), argument(1), {}, kRelaxed, scope));
  }

  const ThreadBody &body;
  llvm::CallInst &call;
  llvm::IRBuilder<> builder;
  Abilities abilities;
};

} // namespace

void lowerCalls(const ThreadBody &body, Abilities abilities) {
  for (llvm::CallInst *call : instructionsOf<llvm::CallInst>(body.function()))
    if (!ThreadBody::isInvention(*call) && !ThreadBody::isInput(*call) &&
        !ThreadBody::isMonitorCall(*call))
      CallLowering(body, *call, abilities).run();

  for (llvm::Instruction *instruction : instructionsOf<llvm::Instruction>(body.function())) {
    llvm::IRBuilder<> builder(instruction);
    const auto *local = llvm::dyn_cast<llvm::AllocaInst>(instruction);
    if (llvm::isa<llvm::UnreachableInst>(instruction)) {
      body.halt(builder, "reaches code that should be unreachable");
      builder.CreateRetVoid();
      instruction->eraseFromParent();
    } else if (llvm::isa<llvm::FenceInst>(instruction)) {
      callFence(body, builder, {Scope::Grid, Ordering::AcquireRelease});
      instruction->eraseFromParent();
    } else if (llvm::isa<llvm::VAArgInst>(instruction) ||
               (local != nullptr && !local->isStaticAlloca())) {
      body.halt(builder, "uses a stack of variable size");
      replaceInstruction(*instruction, nullptr);
    }
  }
}

} // namespace indexlint::runtime
