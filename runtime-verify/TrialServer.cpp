#include "runtime-verify/TrialServer.h"

#include "checks/support/bytes/Serialize.h"
#include "runtime-verify/Judge.h"
#include "runtime-verify/compile/DeviceCode.h"
#include "runtime-verify/execute/LaunchLimits.h"

#include "llvm/Support/ErrorHandling.h"

#include <future>
#include <mutex>
#include <unistd.h>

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

bool hasNothingToShow(const Trial &trial) { return !whyNotRun(trial).empty(); }

llvm::Expected<Verification> runTrial(Device &device, const Trial &trial, CompiledKernel &kernel,
                                      const frontend::Compilation &compilation) {
  KernelDemands demands = demandsOf(kernel);
  demands.cluster = trial.replay.cluster;
  demands.allowsLargeClusters = trial.replay.allowsLargeClusters;
  llvm::Expected<std::optional<std::string>> refusal = device.refusalOf(trial.replay, demands);
  if (!refusal)
    return refusal.takeError();
  // This GPU may grant more than the one that the file is compiled for.
  if (!*refusal && trial.replay.target.grantsLessThanOthers())
    if (const std::optional<std::string> broken = brokenLimit(trial.replay, demands))
      return inconclusive("this GPU accepts the launch, but on the file's architecture " + *broken);
  if (const Triple &block = trial.replay.block;
      !*refusal && trial.isQuiet && !trial.recorded && !demands.maxThreads)
    *refusal = device.shortageOfRegisters(kernel, compilation, block[0] * block[1] * block[2]);
  if (*refusal || trial.replay.fault == Replay::Fault::RefusedLaunch)
    return judgeRefusal(trial, device.backend(), std::move(*refusal));
  // The monitor relies on the table's limits, whatever a driver accepts.
  if (const std::optional<std::string> broken = brokenLimit(trial.replay, demands))
    return llvm::createStringError("the driver accepts a launch that cannot be checked: " +
                                   *broken);

  llvm::Expected<KernelMap> map =
      instrument(kernel, trial.replay, device.abilitiesFor(compilation));
  if (!map)
    return map.takeError();
  if (llvm::Error error = device.load(std::move(kernel.code), compilation, needsOf(trial, *map)))
    return error;
  llvm::Expected<Execution> execution = execute(device, trial, *map);
  if (!execution)
    return execution.takeError();
  return judgeRun(trial, *map, *execution);
}

class TrialServer {
public:
  TrialServer(const support::Channel &channel, const VerifyOptions &options,
              const CompilationLookup &lookup)
      : channel(channel), options(options), lookup(lookup),
        // Opening a GPU takes about as long as analysing a file and parsing it again.
        opening(std::async(std::launch::async, [this] { return open(); })) {
    llvm::install_fatal_error_handler(reportFatalError, this);
  }

  void serve() {
    while (const std::optional<std::string> message = channel.receive()) {
      const auto trials =
          support::deserialize<std::vector<Trial>>(*message).value_or(std::vector<Trial>());
      for (llvm::ArrayRef<Trial> rest = trials; !rest.empty();) {
        const llvm::ArrayRef<Trial> ofUnit = rest.take_while(
            [&](const Trial &trial) { return trial.replay.unit == rest.front().replay.unit; });
        serveUnit(ofUnit);
        rest = rest.drop_front(ofUnit.size());
      }
    }
  }

private:
  static void reportFatalError(void *server, const char *reason, bool /*wantsCrashReport*/) {
    static_cast<TrialServer *>(server)->finish(
        Reply::Kind::FinalResult,
        inconclusive(("LLVM gave up: " + llvm::StringRef(reason).split('\n').first).str()));
  }

  std::unique_ptr<Device> open() {
    std::unique_ptr<Device> opened;
    if (options.backend != Backend::Cpu)
      if (llvm::Error error = openGpu().moveInto(opened)) {
        std::string reason = llvm::toString(std::move(error));
        if (options.backend == Backend::Gpu)
          finish(Reply::Kind::NoGpu, inconclusive(std::move(reason)));
      }
    // The other half is for the compiler.
    if (!opened)
      opened = openCpu(options.memoryLimitBytes / 2);
    Verification where;
    where.backend = opened->backend();
    where.device = opened->name();
    send(Reply::Kind::Opened, std::move(where));
    return opened;
  }

  Device &device() { return *opening.get(); }

  void send(Reply::Kind kind, Verification verification) {
    const std::scoped_lock lock(sending);
    if (!channel.send(support::serialize(Reply{kind, std::move(verification)})))
      _exit(0);
  }

  [[noreturn]] void finish(Reply::Kind kind, Verification verification) {
    send(kind, std::move(verification));
    _exit(0);
  }

  void answer(llvm::Expected<Verification> result) {
    Verification verification =
        result ? std::move(*result) : inconclusive(llvm::toString(result.takeError()));
    if (!device().isUsable())
      finish(Reply::Kind::FinalResult, std::move(verification));
    send(Reply::Kind::Result, std::move(verification));
  }

  void serveUnit(llvm::ArrayRef<Trial> trials) {
    std::string problem = "it is not known how to compile the kernel's file";
    const std::optional<frontend::Compilation> compilation =
        llvm::all_of(trials, hasNothingToShow) ? std::nullopt : lookup(trials.front().replay.unit);
    if (compilation)
      problem = llvm::toString(withDeviceCode(*compilation, [&](KernelCompiler compile) {
        for (const Trial &trial : std::exchange(trials, {}))
          answer(hasNothingToShow(trial) ? withoutKernel(trial)
                                         : run(trial, compile, *compilation));
      }));
    for (const Trial &trial : trials)
      answer(hasNothingToShow(trial) ? withoutKernel(trial) : inconclusive(problem));
  }

  llvm::Expected<Verification> withoutKernel(const Trial &trial) {
    const Replay &replay = trial.replay;
    if (replay.fault != Replay::Fault::CopyOverrun || !replay.buffer)
      return inconclusive(whyNotRun(trial).str());
    llvm::Expected<std::optional<std::string>> refusal = device().refusalOfCopy(
        replay.buffers[*replay.buffer].bytes, replay.offset, replay.copiedBytes);
    if (!refusal)
      return refusal.takeError();
    return judgeCopy(replay, std::move(*refusal));
  }

  llvm::Expected<Verification> run(const Trial &trial, KernelCompiler compile,
                                   const frontend::Compilation &compilation) {
    llvm::Expected<CompiledKernel> kernel = compile(trial.replay.kernelLinkName);
    if (!kernel)
      return kernel.takeError();
    for (const std::string &unit : trial.replay.helperUnits)
      if (const std::optional<frontend::Compilation> other = lookup(unit))
        if (llvm::Error error = linkDeviceFunctions(*kernel, *other))
          return error;
    return runTrial(device(), trial, *kernel, compilation);
  }

  const support::Channel &channel;
  const VerifyOptions &options;
  const CompilationLookup &lookup;
  std::mutex sending;
  std::shared_future<std::unique_ptr<Device>> opening;
};

} // namespace

void serveTrials(const support::Channel &channel, const VerifyOptions &options,
                 const CompilationLookup &lookup) {
  TrialServer(channel, options, lookup).serve();
}

} // namespace indexlint::runtime
