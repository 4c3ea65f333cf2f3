#include "runtime-verify/TrialServer.h"

#include "checks/support/bytes/Serialize.h"
#include "runtime-verify/Judge.h"
#include "runtime-verify/Runner.h"

#include "llvm/Support/ErrorHandling.h"

#include <future>
#include <mutex>
#include <unistd.h>

namespace indexlint::runtime {
namespace {

class TrialServer {
public:
  TrialServer(const support::Channel &channel, const VerifyOptions &options,
              const CompilationLookup &lookup)
      : channel(channel), options(options), lookup(lookup),
        // Opening a GPU takes about as long as analysing a file and parsing it again.
        opening(std::async(std::launch::async, [this] { open(); })) {
    llvm::install_fatal_error_handler(reportFatalError, this);
  }

  void serve() {
    while (const std::optional<std::string> message = channel.receive()) {
      batch = support::deserialize<Batch>(*message).value_or(Batch());
      for (llvm::ArrayRef<Trial> rest = batch.trials; !rest.empty();) {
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

  void open() {
    const auto giveUp = [&](llvm::Error error) {
      finish(Reply::Kind::NoGpu, inconclusive(llvm::toString(std::move(error))));
    };
    if (options.backend != Backend::Cpu)
      if (llvm::Error error = openGpu().moveInto(opened))
        options.backend == Backend::Gpu ? giveUp(std::move(error))
                                        : llvm::consumeError(std::move(error));
    // The other half is for the compiler.
    if (!opened)
      opened = openCpu(options.memoryLimitBytes / 2);
    finding.set_value();
    if (llvm::Error error = opened->start())
      giveUp(std::move(error));
    Verification where;
    where.backend = opened->backend();
    where.device = opened->name();
    send(Reply::Kind::Opened, std::move(where));
  }

  /// It may not have started yet.
  Device &device() {
    found.wait();
    return *opened;
  }

  void send(Reply::Kind kind, Verification verification) {
    const std::scoped_lock lock(sending);
    if (!channel.send(support::serialize(Reply{kind, std::move(verification)})))
      _exit(0);
  }

  [[noreturn]] void finish(Reply::Kind kind, Verification verification) {
    send(kind, std::move(verification));
    _exit(0);
  }

  void answer(Verification verification) {
    if (!device().isUsable())
      finish(Reply::Kind::FinalResult, std::move(verification));
    send(Reply::Kind::Result, std::move(verification));
  }

  std::optional<frontend::Compilation> compilationOf(const std::string &unit) const {
    std::optional<frontend::Compilation> compilation = lookup(unit);
    for (const auto &[file, reading] : batch.readings)
      if (compilation && file == unit)
        reading.applyTo(*compilation);
    return compilation;
  }

  void serveUnit(llvm::ArrayRef<Trial> trials) {
    std::string problem = "it is not known how to compile the kernel's file";
    const std::optional<frontend::Compilation> compilation =
        llvm::any_of(trials, needsKernel) ? compilationOf(trials.front().replay.unit)
                                          : std::nullopt;
    if (compilation)
      problem = llvm::toString(withDeviceCode(*compilation, [&](KernelCompiler compile) {
        serveKernels(std::exchange(trials, {}), compile,
                     compilation->toolkit ? compilation->toolkit->libdevice : "");
      }));
    run(trials, [&](const Trial &trial) { return Runner(trial, device(), problem); });
  }

  Result<KernelImage> imageOf(const Replay &replay, KernelCompiler compile) const {
    llvm::Expected<CompiledKernel> kernel = compile(replay.kernelLinkName);
    if (!kernel)
      return {nullptr, llvm::toString(kernel.takeError())};
    for (const std::string &unit : replay.helperUnits)
      if (const std::optional<frontend::Compilation> other = compilationOf(unit))
        if (llvm::Error error = linkDeviceFunctions(*kernel, *other))
          return {nullptr, llvm::toString(std::move(error))};
    return {std::make_shared<KernelImage>(*kernel), ""};
  }

  void serveKernels(llvm::ArrayRef<Trial> trials, KernelCompiler compile,
                    const std::string &libdevice) {
    std::map<std::pair<std::string, std::vector<std::string>>, Result<KernelImage>> images;
    std::optional<Builder> builder;
    run(trials, [&](const Trial &trial) {
      const Replay &replay = trial.replay;
      if (!needsKernel(trial))
        return Runner(trial, device(), "");
      const auto [entry, isNew] = images.try_emplace({replay.kernelLinkName, replay.helperUnits});
      Result<KernelImage> &image = entry->second;
      if (isNew)
        image = imageOf(replay, compile);
      if (image.value == nullptr)
        return Runner(trial, device(), image.problem);
      // As late as can be, since it waits for the device.
      if (!builder)
        builder.emplace(device(), libdevice);
      return Runner(trial, device(), *builder, *image.value);
    });
  }

  void run(llvm::ArrayRef<Trial> trials, llvm::function_ref<Runner(const Trial &)> runnerOf) {
    while (!trials.empty()) {
      std::vector<Runner> runners;
      for (const Trial &trial : trials.take_front(batch.isCautious ? 1 : kTrialsAtOnce))
        runners.push_back(runnerOf(trial));
      trials = trials.drop_front(runners.size());
      opening.wait();
      // The GPU was started on another thread.
      llvm::consumeError(device().start());
      if (!contents)
        contents.emplace(device());
      auto next = runners.begin();
      for (Runner &runner : runners) {
        runner.begin(*contents);
        for (; next != runners.end() && next->hasEnded(); ++next)
          answer(next->end(*contents));
      }
      for (; next != runners.end(); ++next)
        answer(next->end(*contents));
    }
  }

  const support::Channel &channel;
  const VerifyOptions &options;
  const CompilationLookup &lookup;
  std::mutex sending;
  Batch batch;
  std::unique_ptr<Device> opened;
  std::optional<Contents> contents;
  std::promise<void> finding;
  std::future<void> found = finding.get_future();
  std::future<void> opening;
};

} // namespace

void serveTrials(const support::Channel &channel, const VerifyOptions &options,
                 const CompilationLookup &lookup) {
  TrialServer(channel, options, lookup).serve();
}

} // namespace indexlint::runtime
