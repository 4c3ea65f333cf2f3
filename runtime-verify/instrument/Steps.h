#pragma once

#include "checks/model/program/Ptx.h"
#include "runtime-verify/compile/DeviceCode.h"
#include "runtime-verify/instrument/KernelMap.h"
#include "runtime-verify/instrument/ThreadBody.h"

#include "llvm/ADT/DenseMap.h"

// The steps of `instrument`, in their order.

namespace indexlint::runtime {

/// A global for each of the replay's buffers: the variable that it names, or a new one.
std::vector<llvm::GlobalVariable *> declareBuffers(llvm::Module &module, const Replay &replay);

/// Fills the body with a call of the kernel on the replay's arguments.
llvm::Error callKernel(const ThreadBody &body, llvm::Function &kernel, const Replay &replay,
                       llvm::ArrayRef<llvm::GlobalVariable *> buffers);

/// Takes away the bodies of the library's functions that later steps replace whole.
void hideLibraryBodies(llvm::Module &module);

/// Inlines every call, and drops all that would let LLVM assume the code to be right.
llvm::Error flatten(const ThreadBody &body);

/// Replaces the calls about grids and clusters.
WideScope lowerGroupCalls(const ThreadBody &body, const Replay &replay);

/// Replaces the calls that are left by plain IR, calls of the monitor and known maths.
void lowerCalls(const ThreadBody &body, Abilities abilities);
void lowerInlinePtx(const ThreadBody &body, llvm::CallInst &call, Abilities abilities);
/// False unless the statement is one barrier that is followed.
bool lowerInlineGate(const ThreadBody &body, llvm::CallInst &call,
                     llvm::ArrayRef<ptx::Instruction> instructions);
void callFence(const ThreadBody &body, llvm::IRBuilderBase &builder, Strength strength);
llvm::Value *callGate(const ThreadBody &body, llvm::IRBuilderBase &builder, monitor::GateStep step,
                      llvm::Value *gate, llvm::Value *number);
/// The pointer that an address in shared memory was made from, before it was cut to 32 bits.
llvm::Value *pointerBehind(llvm::IRBuilder<> &builder, llvm::Value *address);
/// Makes an asynchronous copy where it is asked for. What lies past `validBytes`, if given, is
/// zeroed.
void copyAtOnce(llvm::IRBuilderBase &builder, llvm::Value *to, llvm::Value *from, uint64_t bytes,
                llvm::Value *validBytes);
/// False if the callee is no WMMA function.
bool lowerMatrixCall(const ThreadBody &body, llvm::CallInst &call);
/// False if the callee is no function of CUDA's maths library.
bool lowerMaths(const ThreadBody &body, llvm::CallInst &call, Abilities abilities);

/// Leaves only arrays in local memory, and only loads, stores and atomics to reach any memory.
void simplifyMemory(const ThreadBody &body);

struct Regions {
  std::vector<RegionInfo> infos;
  /// By region: no one has said what it holds at the start, beyond its `contents`.
  std::vector<bool> startsInvented;
  /// For globals and allocas.
  llvm::DenseMap<llvm::Value *, uint32_t> indexOf;
};

llvm::Expected<Regions> findRegions(const ThreadBody &body, const Replay &replay,
                                    llvm::ArrayRef<llvm::GlobalVariable *> buffers);

/// Sends every access and loop through the monitor, and gives the regions their stand-in addresses.
llvm::Expected<KernelMap> insertChecks(const ThreadBody &body, Regions regions);

} // namespace indexlint::runtime
