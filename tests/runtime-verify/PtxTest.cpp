#include "runtime-verify/execute/Ptx.h"

#include "tests/runtime-verify/Harness.h"

#include "llvm/Support/TargetSelect.h"

namespace indexlint::runtime {
namespace {

std::vector<std::string> monitoredPartsOf(llvm::StringRef source) {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  Case given(Replay::Fault::OutOfBounds, source, {1, 1, 1}, {32, 1, 1});
  const Replay &replay = given.buffer("cells", 4).replay();
  std::vector<std::string> parts;
  llvm::cantFail(withDeviceCode(compilationOf(replay.unit), [&](KernelCompiler compile) {
    CompiledKernel kernel = llvm::cantFail(compile(replay.kernelLinkName));
    llvm::cantFail(instrument(kernel, replay, Abilities::Ptx, Binding::Constants));
    parts = llvm::cantFail(ptxWithMonitor({std::move(kernel.code), "kernel", ""}, {}, 90)).parts;
  }));
  return parts;
}

TEST(Ptx, TheMonitorsPartsAreTheSameForEveryKernel) {
  const std::vector<std::string> plain = monitoredPartsOf("\nKERNEL(int *cells) { *cells = 1; }");
  const std::vector<std::string> looping = monitoredPartsOf(R"(
KERNEL(int *cells) {
  for (int at = 0; at < cells[0]; ++at) cells[at] = __shfl_down_sync(~0U, cells[at + 1], 1);
})");
  ASSERT_GT(plain.size(), 1U);
  EXPECT_NE(plain.front(), looping.front());
  EXPECT_GT(looping.size(), plain.size());
  EXPECT_THAT(llvm::ArrayRef(plain).drop_front().vec(), testing::IsSubsetOf(looping));
}

} // namespace
} // namespace indexlint::runtime
