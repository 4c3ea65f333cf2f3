#include "runtime-verify/Runner.h"

#include "runtime-verify/Judge.h"
#include "runtime-verify/execute/LaunchLimits.h"
#include "runtime-verify/execute/Screening.h"

namespace indexlint::runtime {
namespace {

/// Empty if a run can show what the trial is about.
llvm::StringRef whyNotRun(const Trial &trial) {
  if (!trial.replay.obstacle.empty())
    return trial.replay.obstacle;
  if (trial.replay.kernelLinkName.empty())
    return "it is in the host's code or in a library's own kernel, which cannot be run alone";
  if (trial.replay.fault == Replay::Fault::OutOfPart)
    return "the access stays within its allocation, whose parts a run does not tell apart";
  return !trial.isQuiet && trial.replay.fault == Replay::Fault::None && !followsWrap(trial)
             ? "there is nothing to observe: the finding predicts neither a refused launch nor a "
               "bad access"
             : "";
}

} // namespace

bool needsKernel(const Trial &trial) { return whyNotRun(trial).empty(); }

Runner::Runner(const Trial &trial, Device &device, std::string problem)
    : trial(trial), device(device), problem(std::move(problem)) {}

Runner::Runner(const Trial &trial, Device &device, Builder &builder, const KernelImage &image)
    : trial(trial), device(device), builder(&builder), image(&image), demands(image.demands) {
  demands.cluster = trial.replay.cluster;
  demands.allowsLargeClusters = trial.replay.allowsLargeClusters;
  broken = brokenLimit(trial.replay, demands);
  if (broken || trial.replay.fault == Replay::Fault::RefusedLaunch)
    return;
  if (trial.isQuiet && trial.replay.fault == Replay::Fault::None)
    screened = builder.forScreen(image, trial);
  else
    monitored = builder.forMonitor(image, trial);
}

void Runner::take(Step step) {
  verification = step ? std::move(*step) : inconclusive(llvm::toString(step.takeError()));
}

void Runner::begin(Contents &contents) {
  take(image != nullptr ? tryLaunch() : withoutKernel());
  if (!hasEnded() && screened.valid())
    take(screen(contents));
}

Verification Runner::end(Contents &contents) {
  if (!hasEnded())
    take(monitor(contents));
  return std::move(*verification);
}

Runner::Step Runner::withoutKernel() const {
  const Replay &replay = trial.replay;
  if (needsKernel(trial))
    return inconclusive(problem);
  if (replay.fault != Replay::Fault::CopyOverrun || !replay.buffer)
    return inconclusive(whyNotRun(trial).str());
  llvm::Expected<std::optional<std::string>> refusal =
      device.refusalOfCopy(replay.buffers[*replay.buffer].bytes, replay.offset, replay.copiedBytes);
  if (!refusal)
    return refusal.takeError();
  return judgeCopy(replay, std::move(*refusal));
}

Runner::Step Runner::tryLaunch() const {
  const Replay &replay = trial.replay;
  // A driver has had its say on a recorded launch.
  if (trial.recorded && !broken)
    return std::nullopt;
  llvm::Expected<std::optional<std::string>> refusal = device.refusalOf(replay, demands);
  if (!refusal)
    return refusal.takeError();
  // This GPU may grant more than the one that the file is compiled for.
  if (!*refusal && broken && replay.target.grantsLessThanOthers())
    return inconclusive("this GPU accepts the launch, but on the file's architecture " + *broken);
  if (!*refusal && trial.isQuiet && !trial.recorded && !demands.maxThreads) {
    llvm::Expected<CompiledKernel> kernel = image->load();
    if (!kernel)
      return kernel.takeError();
    *refusal = device.shortageOfRegisters(*kernel, builder->libdevice,
                                          replay.block[0] * replay.block[1] * replay.block[2]);
  }
  if (*refusal || replay.fault == Replay::Fault::RefusedLaunch)
    return judgeRefusal(trial, device.backend(), std::move(*refusal));
  // The monitor relies on the table's limits, whatever a driver accepts.
  if (broken)
    return inconclusive("the driver accepts a launch that cannot be checked: " + *broken);
  return std::nullopt;
}

// Whatever keeps a launch from the screen, the monitor finds it too or gets past it.
Runner::Step Runner::screen(Contents &contents) {
  if (const ScreenBuild *build = screened.get().value.get()) {
    contents.prepare(trial, build->map);
    if (ScreenedKernel *kernel = build->kernel.get().value.get()) {
      llvm::Expected<bool> isClean =
          passesScreen(device, contents, *kernel, trial, build->map, build->plans);
      if (!isClean && !device.isUsable())
        return isClean.takeError();
      if (llvm::expectedToOptional(std::move(isClean)).value_or(false)) {
        const KernelMap &map = build->exactMap ? *build->exactMap : build->map;
        Verification clean = judgeRun(trial, map, cleanExecution(trial.replay, map));
        clean.hasPassedScreen = true;
        return clean;
      }
    }
  }
  monitored = builder->forMonitor(*image, trial);
  return std::nullopt;
}

Runner::Step Runner::monitor(Contents &contents) const {
  llvm::Expected<MonitorBuild &> build = await(monitored);
  if (!build)
    return build.takeError();
  contents.prepare(trial, build->map);
  llvm::Expected<MonitoredKernel &> kernel = await(build->kernel);
  llvm::Expected<Execution> execution =
      kernel ? execute(device, contents, *kernel, trial, build->map) : kernel.takeError();
  if (!execution)
    return execution.takeError();
  return judgeRun(trial, build->map, *execution);
}

} // namespace indexlint::runtime
