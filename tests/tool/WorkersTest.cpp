#include "tool/engine/workers/Workers.h"

#include "llvm/Support/ErrorHandling.h"

#include <gmock/gmock.h>

#include <csignal>
#include <stdexcept>

#include <unistd.h>

namespace indexlint {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> resultsOf(size_t count, const engine::WorkerLimits &limits,
                                   engine::Task task) {
  std::vector<std::string> results(count);
  engine::runInWorkers(count, limits, task, [&](size_t index, llvm::Expected<std::string> result) {
    results[index] += result ? *result : "failed: " + llvm::toString(result.takeError());
  });
  return results;
}

/// The result of a task that misbehaves, checking that its neighbours are unharmed.
std::string outcomeOf(llvm::function_ref<void()> misbehave, engine::WorkerLimits limits = {}) {
  limits.jobs = 2;
  const std::vector<std::string> results = resultsOf(3, limits, [&](size_t index) {
    if (index == 1)
      misbehave();
    return std::string("fine");
  });
  EXPECT_THAT(results, ElementsAre("fine", testing::_, "fine"));
  return results[1];
}

[[noreturn]] void hang() {
  while (true)
    ::pause();
}

TEST(Workers, DeliverEachResultOnceAndWhole) {
  const auto payload = [](size_t index) { return std::string(index * 100'000, 'a' + index); };
  const std::vector<std::string> results = resultsOf(9, {.jobs = 4}, payload);
  for (size_t index = 0; index < results.size(); ++index)
    EXPECT_TRUE(results[index] == payload(index)) << index;
}

TEST(Workers, PassOnATasksOwnError) {
  EXPECT_THAT(resultsOf(1, {}, [](size_t) { return llvm::createStringError("no luck"); }),
              ElementsAre("failed: no luck"));
}

TEST(Workers, SurviveEveryWayOfDying) {
  EXPECT_THAT(outcomeOf([] { std::raise(SIGSEGV); }), HasSubstr("crashed (Segmentation fault)"));
  EXPECT_THAT(outcomeOf([] { std::raise(SIGKILL); }), HasSubstr("the system killed its worker"));
  EXPECT_THAT(outcomeOf([] { ::_exit(0); }), HasSubstr("exited with status 0"));
  EXPECT_EQ(outcomeOf([] { llvm::report_fatal_error("odd"); }), "failed: internal error: odd");
  EXPECT_EQ(outcomeOf([] { throw std::logic_error("odd"); }), "failed: internal error: odd");
  EXPECT_EQ(outcomeOf([] { llvm::report_bad_alloc_error("full"); }),
            "failed: the machine ran out of memory");
}

TEST(Workers, StopAHang) {
  EXPECT_THAT(
      resultsOf(1, {.time = std::chrono::seconds(1)}, [](size_t) -> std::string { hang(); }),
      ElementsAre("failed: it passed the time limit of 1 s (--time-limit)"));
}

TEST(Workers, StopGrowth) {
  const auto grow = [] {
    static std::string ballast;
    ballast.assign(128 << 20, 'x');
    hang();
  };
  EXPECT_EQ(outcomeOf(grow, {.memoryMiB = 64}),
            "failed: it passed the memory limit of 64 MiB (--memory-limit)");
}

size_t countFrames(size_t depth) {
  std::array<volatile char, 1 << 16> frame{};
  frame.back() = 1;
  return depth == 0 ? 0 : countFrames(depth - 1) + frame.back();
}

TEST(Workers, HaveADeepStack) {
  EXPECT_THAT(resultsOf(1, {}, [](size_t) { return std::to_string(countFrames(1000)); }),
              ElementsAre("1000"));
}

} // namespace
} // namespace indexlint
