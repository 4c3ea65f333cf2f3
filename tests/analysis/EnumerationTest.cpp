#include "tests/analysis/Harness.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

#include <functional>
#include <random>
#include <set>

// Small launches go through the whole analyser, and the truth comes from running every thread.

namespace indexlint {
namespace {

struct Thread {
  Triple grid;
  Triple block;
  ThreadId id;
};

struct Formula {
  std::string text;
  std::function<int64_t(const Thread &)> value;
};

/// `cells[index] += 1` under `guard < limit`, on a buffer of `size` ints.
struct Trial {
  Triple grid;
  Triple block;
  Formula index;
  Formula guard;
  int64_t limit;
  int64_t size;

  std::optional<int64_t> elementOf(const ThreadId &id) const {
    for (size_t axis = 0; axis < 3; ++axis) {
      if (id.blockIdx[axis] >= grid[axis] || id.threadIdx[axis] >= block[axis])
        return std::nullopt;
    }
    const Thread thread{grid, block, id};
    return guard.value(thread) < limit ? std::optional(index.value(thread)) : std::nullopt;
  }

  bool isOutside(int64_t element) const { return element < 0 || element >= size; }

  std::multiset<int64_t> elements() const {
    const auto positions = [](const Triple &extents) {
      std::vector<Triple> all;
      all.reserve(extents[0] * extents[1] * extents[2]);
      for (int64_t at = 0; at < extents[0] * extents[1] * extents[2]; ++at)
        all.push_back(
            {at % extents[0], at / extents[0] % extents[1], at / extents[0] / extents[1]});
      return all;
    };
    std::multiset<int64_t> written;
    for (const Triple &blockIdx : positions(grid))
      for (const Triple &threadIdx : positions(block))
        if (const auto element = elementOf({blockIdx, threadIdx}))
          written.insert(*element);
    return written;
  }
};

Formula number(int64_t value) {
  return {std::to_string(value), [value](const Thread &) { return value; }};
}

/// 0 to 3 for threadIdx, blockIdx, blockDim and gridDim.
Formula builtin(size_t which, size_t axis) {
  constexpr std::array kNames{"threadIdx", "blockIdx", "blockDim", "gridDim"};
  return {llvm::formatv("int({0}.{1})", kNames[which], "xyz"[axis]), [=](const Thread &thread) {
            return std::array{thread.id.threadIdx, thread.id.blockIdx, thread.block,
                              thread.grid}[which][axis];
          }};
}

template <typename Operation>
Formula join(const Formula &a, const char *sign, const Formula &b, Operation operation) {
  return {"(" + a.text + sign + b.text + ")",
          [=](const Thread &thread) { return operation(a.value(thread), b.value(thread)); }};
}
Formula operator+(const Formula &a, const Formula &b) { return join(a, "+", b, std::plus{}); }
Formula operator*(const Formula &a, const Formula &b) { return join(a, "*", b, std::multiplies{}); }

/// The textbook index for a grid and a block of so many dimensions.
Formula flattening(size_t gridAxes, size_t blockAxes) {
  Formula index = number(0);
  for (size_t axis = gridAxes; axis-- > 0;)
    index = index * builtin(3, axis) + builtin(1, axis);
  for (size_t axis = blockAxes; axis-- > 0;)
    index = index * builtin(2, axis) + builtin(0, axis);
  return index;
}

Triple shape(size_t axes, const Triple &full) {
  return {full[0], axes > 1 ? full[1] : 1, axes > 2 ? full[2] : 1};
}

int64_t volume(const Triple &extents) { return extents[0] * extents[1] * extents[2]; }

/// Trial `i` is on line `i + 1`.
std::string sourceOf(const std::vector<Trial> &trials) {
  std::string source;
  for (const auto [at, trial] : llvm::enumerate(trials))
    source += llvm::formatv("__global__ void k{0}(int *cells) {{ if ({1} < {2}) cells[{3}] += 1; } "
                            "void run{0}() {{ int "
                            "*cells; cudaMalloc(&cells, {4} * sizeof(int)); k{0}<<<dim3({5:$[,]}), "
                            "dim3({6:$[,]})>>>(cells); }\n",
                            at, trial.guard.text, trial.limit, trial.index.text, trial.size,
                            llvm::make_range(trial.grid.begin(), trial.grid.end()),
                            llvm::make_range(trial.block.begin(), trial.block.end()));
  return source;
}

void expectTrueWitness(const Trial &trial, const Finding &finding) {
  const std::vector<ThreadId> &threads = finding.witness.threads;
  if (finding.replay.fault == Replay::Fault::Unwritten) {
    EXPECT_EQ(trial.elements().count(finding.replay.offset / 4), 0U);
    return;
  }
  if (finding.replay.fault == Replay::Fault::None && threads.empty()) {
    EXPECT_TRUE(finding.doubts.has(Doubt::GuessedIntent));
    return;
  }
  ASSERT_FALSE(threads.empty());
  const std::optional<int64_t> element = trial.elementOf(threads.front());
  ASSERT_TRUE(element.has_value());
  if (finding.replay.fault == Replay::Fault::OutOfBounds) {
    EXPECT_TRUE(trial.isOutside(element.value_or(0)));
    return;
  }
  ASSERT_EQ(threads.size(), 2U);
  EXPECT_EQ(trial.elementOf(threads.back()), element);
  EXPECT_TRUE(threads[0].blockIdx != threads[1].blockIdx ||
              threads[0].threadIdx != threads[1].threadIdx);
}

/// Returns how many of the trials are faulty.
size_t expectAgreement(const std::vector<Trial> &trials) {
  const engine::UnitReport report = analyseSources({{"trials.cu", sourceOf(trials)}});
  EXPECT_EQ(report.launches.size(), trials.size());
  size_t faulty = 0;
  for (const engine::LaunchTally &launch : report.launches) {
    const Trial &trial = trials[launch.place.line - 1];
    SCOPED_TRACE(sourceOf({trial}));
    const std::multiset<int64_t> elements = trial.elements();
    const bool overruns =
        llvm::any_of(elements, [&](int64_t each) { return trial.isOutside(each); });
    const bool overlaps = std::ranges::adjacent_find(elements) != elements.end();
    faulty += overruns || overlaps ? 1 : 0;
    EXPECT_TRUE(launch.undecided.empty());
    EXPECT_EQ(launch.refuted > 0, overruns);
    bool isReported = false;
    for (const Finding &finding : report.findings) {
      if (finding.place.line != launch.place.line)
        continue;
      expectTrueWitness(trial, finding);
      // A missing axis speaks before the overlap that comes with it.
      isReported |= overlaps || (finding.replay.fault != Replay::Fault::Unwritten &&
                                 finding.replay.fault != Replay::Fault::None);
    }
    EXPECT_EQ(isReported, overruns || overlaps);
  }
  return faulty;
}

TEST(Enumeration, NineFlatteningsOnNineShapes) {
  std::vector<Trial> trials;
  for (size_t formula = 0; formula < 9; ++formula) {
    for (size_t launch = 0; launch < 9; ++launch) {
      const Triple grid = shape(1 + (launch / 3), {3, 2, 4});
      const Triple block = shape(1 + (launch % 3), {5, 3, 2});
      trials.push_back({grid, block, flattening(1 + (formula / 3), 1 + (formula % 3)), number(0), 1,
                        volume(grid) * volume(block)});
    }
  }
  // A formula is right for the launches that have no more dimensions than it has: 6 * 6 of them.
  EXPECT_EQ(expectAgreement(trials), 81U - 36U);
}

class RandomTrials {
public:
  Trial next() {
    const Triple grid = shape(1 + below(3), {1 + below(4), 1 + below(3), 1 + below(3)});
    const Triple block = shape(1 + below(3), {1 + below(8), 1 + below(4), 1 + below(3)});
    const int64_t threads = volume(grid) * volume(block);
    const Formula index = below(3) == 0 ? formula(3) : altered(flattening(3 - (below(5) / 4), 3));
    const int64_t size = std::max<int64_t>(1, threads + below(7) - 3);
    return {grid, block, index, below(2) == 0 ? index : formula(1), size + below(2), size};
  }

private:
  int64_t below(int64_t limit) { return static_cast<int64_t>(random()) % limit; }

  Formula altered(const Formula &index) {
    const Formula by = number(1 + below(5));
    switch (below(9)) {
    case 0:
      return join(index, "/", by, std::divides{});
    case 1:
      return join(index, "%", by, std::modulus{});
    case 2:
      return join(index, "-", by, std::minus{});
    case 3:
      return join(index, "^", by, std::bit_xor{});
    case 4:
      return join(index, "&~", by, [](int64_t a, int64_t b) { return a & ~b; });
    case 5:
      return index * by;
    default:
      return index;
    }
  }

  Formula formula(unsigned depth) {
    if (depth == 0)
      return below(4) == 0 ? number(below(6)) : builtin(below(4), below(3));
    const Formula left = formula(depth - 1);
    const Formula right = formula(depth - 1);
    return altered(below(3) == 0 ? left * right : left + right);
  }

  std::mt19937 random{7}; // NOLINT(bugprone-random-generator-seed): runs must repeat.
};

TEST(Enumeration, RandomLaunchesAndFormulas) {
  RandomTrials source;
  std::vector<Trial> trials(400);
  std::ranges::generate(trials, [&] { return source.next(); });
  const size_t faulty = expectAgreement(trials);
  EXPECT_GT(faulty, trials.size() / 5);
  EXPECT_LT(faulty, trials.size() * 4 / 5);
}

} // namespace
} // namespace indexlint
