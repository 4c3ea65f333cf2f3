#include "runtime-verify/Verifier.h"

#include "checks/support/bytes/Serialize.h"
#include "checks/support/process/ChildProcess.h"
#include "runtime-verify/Judge.h"
#include "runtime-verify/TrialServer.h"
#include "runtime-verify/execute/Driver.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/Process.h"

#include <cstdlib>
#include <fcntl.h>
#include <unistd.h>

namespace indexlint::runtime {
namespace {

llvm::Error gpuError(const llvm::Twine &reason) {
  return llvm::createStringError("cannot verify on a GPU: " + reason);
}

/// Whatever befalls the child must not show in the parent's output or leave files behind.
void isolateChild() {
  llvm::sys::Process::PreventCoreFiles();
  const int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    dup2(nowhere, stream);
}

/// The child's next message. Fails, with the reason, if it ends or passes a limit first.
llvm::Expected<std::string> receive(support::ChildProcess &child,
                                    std::chrono::steady_clock::time_point deadline,
                                    uint64_t memoryLimitBytes) {
  do {
    if (child.residentBytes() > memoryLimitBytes)
      return llvm::createStringError("the run needs more than " +
                                     llvm::Twine(memoryLimitBytes >> 20) + " MiB of memory");
    if (std::chrono::steady_clock::now() > deadline)
      return llvm::createStringError("the run passed its time limit");
  } while (!child.channel.waitForNews(support::ChildProcess::kWatchInterval));
  if (std::optional<std::string> message = child.channel.receive())
    return std::move(*message);
  return llvm::createStringError("the process of the run " + child.end().describe());
}

llvm::SmallVector<size_t> orderByUnit(llvm::ArrayRef<Trial> trials) {
  auto order = llvm::to_vector_of<size_t>(llvm::seq(trials.size()));
  std::ranges::stable_sort(
      order, {}, [&](size_t index) -> const std::string & { return trials[index].replay.unit; });
  return order;
}

Batch batchOf(llvm::ArrayRef<Trial> trials, llvm::ArrayRef<size_t> chosen,
              llvm::ArrayRef<UnitReading> readings, bool isCautious) {
  Batch batch{{}, readings, isCautious || chosen.size() == 1};
  for (const size_t index : chosen)
    batch.trials.push_back(trials[index]);
  return batch;
}

class ForkingVerifier : public Verifier {
public:
  ForkingVerifier(VerifyOptions options, CompilationLookup lookup)
      : options(options), lookup(std::move(lookup)) {}

  ~ForkingVerifier() override {
    // The driver takes longer to clear a context away than most runs take.
    if (child && opened && opened->backend == Backend::Gpu)
      child->abandon();
  }

  llvm::Error startChild() {
    const auto work = [this](const support::Channel &channel) {
      isolateChild();
      if (!options.cachesKernels)
        setenv("CUDA_CACHE_DISABLE", "1", /*overwrite=*/0);
      // A context with one queue opens sooner.
      setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", /*overwrite=*/0);
      serveTrials(channel, options, lookup);
    };
    if (llvm::Error error = support::ChildProcess::start(work).moveInto(child))
      return llvm::createStringError("cannot start a process: " + toString(std::move(error)));
    return llvm::Error::success();
  }

  void expect(llvm::ArrayRef<Trial> trials, llvm::ArrayRef<UnitReading> readings) override {
    std::string batch = support::serialize(batchOf(trials, orderByUnit(trials), readings, false));
    if (!trials.empty() && !llvm::errorToBool(send(batch)))
      expected = std::move(batch);
  }

  llvm::Expected<std::vector<Verification>> verify(llvm::ArrayRef<Trial> trials,
                                                   llvm::ArrayRef<UnitReading> readings) override {
    const auto order = orderByUnit(trials);
    std::vector<Verification> results(trials.size());
    // The trials that a child was working on when it failed, of which it is not known which did it.
    size_t suspects = 0;
    for (llvm::ArrayRef<size_t> rest = order; !rest.empty();) {
      const Batch batch = batchOf(trials, suspects != 0 ? rest.take_front(suspects) : rest,
                                  readings, suspects != 0);
      if (llvm::Error error = send(support::serialize(batch)))
        return error;
      for (size_t left = batch.trials.size(); child && left != 0; --left) {
        Reply reply = awaitResult();
        if (reply.kind == Reply::Kind::NoGpu) {
          if (options.backend == Backend::Gpu)
            return gpuError(reply.verification.message);
          options.backend = Backend::Cpu;
        } else if (reply.kind == Reply::Kind::FinalResult && !batch.isCautious) {
          suspects = kTrialsAtOnce;
        } else {
          results[rest.consume_front()] = std::move(reply.verification);
          suspects -= suspects != 0 ? 1 : 0;
        }
      }
    }
    // A demand for a GPU that is not there fails even when there is nothing to run.
    if (options.backend == Backend::Gpu && child && !opened)
      if (const Reply reply = awaitReply(deadline()); reply.kind != Reply::Kind::Opened)
        return gpuError(reply.verification.message);

    for (Verification &result : results) {
      result.backend = opened ? opened->backend : options.backend.value_or(Backend::Cpu);
      result.device = opened ? opened->device : "no device";
    }
    return results;
  }

private:
  llvm::Error send(const std::string &batch) {
    if (const std::optional<std::string> begun = std::exchange(expected, std::nullopt)) {
      if (*begun == batch)
        return llvm::Error::success();
      child.reset();
    }
    if (!child)
      if (llvm::Error error = startChild())
        return error;
    // A child that is gone shows in the wait for its reply.
    child->channel.send(batch);
    return llvm::Error::success();
  }

  std::chrono::steady_clock::time_point deadline() const {
    return std::chrono::steady_clock::now() + options.timeLimit;
  }

  Reply awaitReply(std::chrono::steady_clock::time_point until) {
    llvm::Expected<std::string> message = receive(*child, until, options.memoryLimitBytes);
    Reply reply =
        message
            ? support::deserialize<Reply>(*message).value_or(
                  Reply{Reply::Kind::FinalResult, inconclusive("the run's reply is garbled")})
            : Reply{Reply::Kind::FinalResult, inconclusive(llvm::toString(message.takeError()))};
    if (reply.kind == Reply::Kind::Opened)
      opened = reply.verification;
    else if (reply.kind != Reply::Kind::Result)
      child.reset();
    return reply;
  }

  Reply awaitResult() {
    const auto until = deadline();
    Reply reply = awaitReply(until);
    return reply.kind == Reply::Kind::Opened ? awaitReply(until) : reply;
  }

  VerifyOptions options;
  CompilationLookup lookup;
  std::unique_ptr<support::ChildProcess> child;
  /// The batch that the child is working on ahead of time.
  std::optional<std::string> expected;
  /// The back end and the device, once a child has said which they are.
  std::optional<Verification> opened;
};

} // namespace

llvm::Expected<std::unique_ptr<Verifier>> Verifier::start(VerifyOptions options,
                                                          CompilationLookup lookup) {
  if (options.backend == Backend::Gpu)
    if (llvm::Expected<Driver> driver = Driver::load(); !driver)
      return gpuError(llvm::toString(driver.takeError()));
  auto verifier = std::make_unique<ForkingVerifier>(options, std::move(lookup));
  if (llvm::Error error = verifier->startChild())
    return error;
  return verifier;
}

} // namespace indexlint::runtime
