#pragma once

#include "runtime-verify/Builder.h"
#include "runtime-verify/execute/Contents.h"

namespace indexlint::runtime {

/// Whether a run of its kernel can show what the trial is about.
bool needsKernel(const Trial &trial);

/// Takes one trial to its verdict, in steps between which other trials may take theirs. Its code is
/// compiled meanwhile.
class Runner {
public:
  /// For a trial that needs no kernel, or whose kernel cannot be had for the given reason.
  Runner(const Trial &trial, Device &device, std::string problem);
  Runner(const Trial &trial, Device &device, Builder &builder, const KernelImage &image);

  /// Tries all that is quicker than the monitor.
  void begin(Contents &contents);
  bool hasEnded() const { return verification.has_value(); }
  Verification end(Contents &contents);

private:
  using Step = llvm::Expected<std::optional<Verification>>;

  void take(Step step);
  Step withoutKernel() const;
  Step tryLaunch() const;
  Step screen(Contents &contents);
  Step monitor(Contents &contents) const;

  const Trial &trial;
  Device &device;
  std::string problem;
  Builder *builder = nullptr;
  const KernelImage *image = nullptr;
  KernelDemands demands;
  /// Why a table of CUDA's limits refuses the launch.
  std::optional<std::string> broken;
  Pending<ScreenBuild> screened;
  Pending<MonitorBuild> monitored;
  std::optional<Verification> verification;
};

} // namespace indexlint::runtime
