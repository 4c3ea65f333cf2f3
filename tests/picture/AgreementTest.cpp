// Each cell of a picture, against the accesses that the runtime mode sees the compiled kernel make.

#include "checks/picture/draw/Picture.h"
#include "checks/support/bytes/Serialize.h"
#include "runtime-verify/execute/Execution.h"
#include "runtime-verify/monitor/Monitor.h"
#include "tests/tool/ScratchFolder.h"
#include "tool/cli/Lint.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>

namespace indexlint {
namespace {

struct SeenAccess {
  uint32_t site;
  uint64_t standIn;
  int64_t thread;
};

std::vector<SeenAccess> seenAccesses;

} // namespace

void *realAccess(monitor::Thread *thread, uint32_t site,
                 uint64_t standIn) asm("__real_monitorAccess");
void *spyOnAccess(monitor::Thread *thread, uint32_t site,
                  uint64_t standIn) asm("__wrap_monitorAccess");

void *spyOnAccess(monitor::Thread *thread, uint32_t site, uint64_t standIn) {
  const uint64_t number = (thread->blockNumber * thread->run->threadsPerBlock) + thread->rank;
  seenAccesses.push_back({site, standIn, static_cast<int64_t>(number)});
  return realAccess(thread, site, standIn);
}

namespace {

using ThreadsByElement = std::map<int64_t, std::set<int64_t>>;

/// The kernels here have at most one place that reads the buffer of their finding.
ThreadsByElement observe(const Finding &finding, const picture::Picture &picture,
                         runtime::KernelCompiler compile) {
  const runtime::Trial trial = runtime::Trial::ofFinding(finding);
  const std::unique_ptr<runtime::Device> cpu = runtime::openCpu(uint64_t{1} << 30);
  runtime::CompiledKernel kernel = llvm::cantFail(compile(trial.replay.kernelLinkName));
  const runtime::KernelMap map = llvm::cantFail(runtime::instrument(
      kernel, trial.replay, runtime::Abilities::HostMaths, runtime::Binding::Constants));
  const auto code = llvm::cantFail(
      cpu->withMonitor({std::move(kernel.code), "", ""}, runtime::needsOf(trial, map)));
  runtime::Contents contents(*cpu);
  seenAccesses.clear();
  EXPECT_TRUE(llvm::cantFail(runtime::execute(*cpu, contents, *code, trial, map)).isComplete());

  ThreadsByElement threads;
  const std::string &participle = picture.legend.participle;
  for (const auto &[site, standIn, thread] : seenAccesses) {
    const uint32_t index = monitor::regionAt(standIn);
    const monitor::Site &access = map.sites[site].site;
    const bool isOwnBuffer = trial.replay.buffer ? index == *trial.replay.buffer
                                                 : map.regions[index].name == picture.legend.name;
    const bool isOwnBlock = trial.replay.buffer || picture.shape.threadAt(thread).blockIdx ==
                                                       finding.witness.threads.front().blockIdx;
    const bool isOwnKind =
        participle == "touched" || monitor::isWriting(access.action) == (participle != "read");
    if (isOwnBuffer && isOwnBlock && isOwnKind)
      threads[monitor::offsetAt(standIn) / access.bytes].insert(thread);
  }
  return threads;
}

picture::CellState stateOf(const picture::Picture &picture, int64_t element, size_t threads) {
  const bool isInside = element >= 0 && element < picture.size;
  if (threads == 0)
    return isInside ? picture::CellState::Never : picture::CellState::Beyond;
  if (!isInside)
    return picture::CellState::Outside;
  return threads > 1 && picture.legend.participle != "read" ? picture::CellState::Many
                                                            : picture::CellState::Once;
}

struct Coverage {
  std::map<picture::CellState, int> cells;
  std::set<picture::Raster::Detail> details;
  std::set<std::string> kernels;
};

void compare(const picture::Picture &picture, const picture::Raster &raster, ThreadsByElement &seen,
             Coverage &coverage) {
  coverage.details.insert(raster.detail);
  for (const picture::PictureCell &cell : raster.cells) {
    SCOPED_TRACE(cell.element);
    ++coverage.cells[cell.state];
    const std::set<int64_t> &threads = seen[cell.element];
    ASSERT_LE(cell.threads, std::ssize(threads));
    ASSERT_TRUE(cell.threads == 0 ||
                (threads.contains(cell.firstThread) && threads.contains(cell.lastThread)));
    if (cell.state != picture::CellState::Unknown)
      ASSERT_EQ(cell.state, stateOf(picture, cell.element, threads.size()));
    if (cell.crowd == picture::Crowd::AtLeast)
      continue;
    ASSERT_EQ(cell.threads, std::ssize(threads));
    if (cell.crowd == picture::Crowd::Box && cell.threads > 0) {
      const sweep::ThreadBox box =
          hull(sweep::ThreadBox::of(picture.shape.threadAt(cell.firstThread)),
               sweep::ThreadBox::of(picture.shape.threadAt(cell.lastThread)));
      ASSERT_TRUE(box.volume() == cell.threads && llvm::all_of(threads, [&](int64_t thread) {
                    return box.contains(sweep::ThreadBox::of(picture.shape.threadAt(thread)));
                  }));
    }
  }
}

void compareTotals(const picture::Picture &picture, ThreadsByElement &seen) {
  if (!picture.totals || (*picture.totals)[static_cast<size_t>(picture::CellState::Unknown)] != 0)
    return;
  const picture::Raster &overview = picture.overview;
  std::array<int64_t, picture::kCellStates> totals{};
  for (int64_t row = overview.rowEdges.front(); row < overview.rowEdges.back(); ++row) {
    for (int64_t column = overview.columnEdges.front(); column < overview.columnEdges.back();
         ++column) {
      const int64_t element = (row * picture.rowLength) + column;
      ++totals[static_cast<size_t>(stateOf(picture, element, seen[element].size()))];
    }
  }
  EXPECT_EQ(*picture.totals, totals);
}

Coverage compareAll(const std::string &file) {
  const outcome::Report report = llvm::cantFail(cli::lint(llvm::cantFail(
      cli::parseOptions({"--format=html", "--no-cache", "--cuda-path=none", file.c_str()}))));
  frontend::Compilation compilation;
  compilation.file = file;
  Coverage coverage;
  llvm::cantFail(runtime::withDeviceCode(compilation, [&](runtime::KernelCompiler compile) {
    for (const outcome::ReportedFinding &reported : report.findings) {
      const Finding &finding = reported.finding;
      SCOPED_TRACE(finding.kernel + " " + finding.rule);
      const picture::Picture picture =
          support::deserialize<picture::Picture>(finding.picture).value();
      if (picture.overview.cells.empty())
        continue;
      coverage.kernels.insert(finding.kernel);
      ThreadsByElement seen = observe(finding, picture, compile);
      compare(picture, picture.overview, seen, coverage);
      if (picture.closeUp)
        compare(picture, *picture.closeUp, seen, coverage);
      compareTotals(picture, seen);
    }
  }));
  return coverage;
}

TEST(Agreement, CellsOfEachKindOfBugAreWhatARunSees) {
  const Coverage coverage = compareAll(TEST_SOURCE_DIR "/data/small-launches.cu");
  EXPECT_EQ(coverage.kernels.size(), 12U);
  EXPECT_EQ(coverage.cells.size(), picture::kCellStates);
  EXPECT_EQ(coverage.details.size(), 3U);
}

/// Each index is a random nest of the operations that make or break linearity.
std::string randomProgram(unsigned kernels) {
  std::mt19937 random(8); // NOLINT(bugprone-random-generator-seed): the test must repeat.
  const auto pick = [&](llvm::ArrayRef<const char *> choices) {
    return choices[random() % choices.size()];
  };
  const auto index = [&](const auto &self, unsigned depth) -> std::string {
    if (depth == 0)
      return pick({"x", "y", "k", "(y * 24 + x)", "(int)threadIdx.x", "(int)blockIdx.x"});
    const std::string a = self(self, depth - 1);
    const std::string b = self(self, depth - 1);
    const char *form = pick({"({0} + {1})", "({0} * {2} + {1})", "({0} - {1})", "({0} / {2} + {1})",
                             "({0} % {2} + {1})", "(({0} & 7) + {1})", "({0} ^ {1})",
                             "min({0}, {1} + {2})", "({0} > {2} ? {0} : {1})", "(({0} >> 1) + {1})",
                             "((unsigned char)({0} * 9) + {1})", "({0} * (y + 1) - {1})"});
    return llvm::formatv(/*Validate=*/false, form, a, b, 2 + (random() % 9));
  };
  std::string program;
  for (unsigned number = 0; number < kernels; ++number) {
    const std::string offset = index(index, 2);
    const std::string guard = index(index, 1);
    const char *loop = pick({"int k = 1;", "for (int k = 0; k < 3; ++k)",
                             "for (int k = x; k < 40; k += 13)", "for (int k = y; k > 0; --k)"});
    const char *shape = pick({"3, 20", "dim3(3, 2), dim3(8, 4)", "dim3(2, 3), dim3(5, 2)"});
    program += llvm::formatv(R"(
__global__ void kernel{0}(int *out) {{
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  {1} if ({2} % 5 != 1) out[{3}] = x + y;
}
void launch{0}(int *out) {{ cudaMalloc(&out, {4} * sizeof(int)); kernel{0}<<<{5}>>>(out); }
)",
                             number, loop, guard, offset, 20 + (random() % 300), shape);
  }
  return program;
}

TEST(Agreement, CellsOfRandomIndicesAreWhatARunSees) {
  constexpr unsigned kKernels = 40;
  const ScratchFolder folder;
  folder.write("random.cu", randomProgram(kKernels));
  const Coverage coverage = compareAll("random.cu");
  EXPECT_GE(coverage.kernels.size(), kKernels * 3 / 4);
  EXPECT_FALSE(coverage.cells.contains(picture::CellState::Unknown));
}

} // namespace
} // namespace indexlint
