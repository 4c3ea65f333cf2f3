#include "runtime-verify/record/injected/Recorder.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <unistd.h>

namespace indexlint::record {
namespace {

constexpr const char *kAlike = "it is like one that was kept";

/// Whether the launch comes from a library that nobody lints, whose kernels would use up the
/// budget. The first frame beyond the driver's tells.
bool isCalledByLibrary() {
  constexpr int kDeepest = 32;
  constexpr std::array kOnTheWay{"libcuda-index-lint", "libcupti.", "libcuda.", "libcudart"};
  constexpr std::array kLibraries{"libtorch_cuda", "libcublas", "libcudnn",    "libcufft",
                                  "libcurand",     "libnccl",   "libcusolver", "libcusparse"};
  std::array<void *, kDeepest> frames{};
  const int count = ::backtrace(frames.data(), kDeepest);
  for (void *frame : llvm::ArrayRef(frames).take_front(count)) {
    Dl_info place{};
    if (::dladdr(frame, &place) == 0)
      continue;
    const auto isFile = [name = llvm::StringRef(place.dli_fname).rsplit('/').second](
                            const char *start) { return name.starts_with(start); };
    if (llvm::none_of(kOnTheWay, isFile))
      return llvm::any_of(kLibraries, isFile);
  }
  return false;
}

/// The arguments as one block, which `extra` may hold among its pairs of a key and a value.
Bytes packedArgumentsIn(void **extra) {
  constexpr uintptr_t kBufferKey = 1;
  constexpr uintptr_t kSizeKey = 2;
  const uint8_t *buffer = nullptr;
  const size_t *size = nullptr;
  for (; extra != nullptr && extra[0] != nullptr; extra += 2) {
    const auto key = reinterpret_cast<uintptr_t>(extra[0]);
    if (key == kBufferKey)
      buffer = static_cast<const uint8_t *>(extra[1]);
    else if (key == kSizeKey)
      size = static_cast<const size_t *>(extra[1]);
    else
      return {};
  }
  return buffer != nullptr && size != nullptr ? Bytes(buffer, *size) : Bytes();
}

std::string nameOf(uint64_t number) { return llvm::formatv("{0}-{1}", ::getpid(), number); }

bool isRefusal(int result) {
  // CUDA_ERROR_INVALID_VALUE, _LAUNCH_OUT_OF_RESOURCES, _COOPERATIVE_LAUNCH_TOO_LARGE and
  // _INVALID_CLUSTER_SIZE.
  return llvm::is_contained({1, 701, 720, 912}, result);
}

} // namespace

void Recorder::noteModule(llvm::StringRef image) {
  const std::scoped_lock lock(turn);
  modules.add(image);
}

void Recorder::noteUnloading() {
  const std::scoped_lock lock(turn);
  functions.clear();
}

Recorder::Kernel &Recorder::kernelOf(const LaunchCall &call) {
  const auto [entry, isNew] = kernels.try_emplace(call.kernelName, Choice(launchesPerKernel));
  if (isNew) {
    Kernel &kernel = entry->second;
    kernel.frameworks = frameworksInProcess();
    kernel.isOfLibrary =
        isCalledByLibrary() || (llvm::is_contained(kernel.frameworks, Framework::CuPy) &&
                                entry->first().starts_with("cupy_"));
  }
  return entry->second;
}

// A kernel may state its own cluster and block, and its grid is then given in clusters.
LaunchCall Recorder::asItRuns(LaunchCall call) const {
  const auto attribute = [&](int which) {
    int value = 0;
    driver.funcGetAttribute(&value, which, call.function);
    return static_cast<uint32_t>(value);
  };
  for (const auto [axis, side] : llvm::enumerate(call.cluster))
    if (side == 0)
      side = attribute(DriverApi::RequiredClusterWidth + static_cast<int>(axis));
  std::set<Modules::Block> stated = modules.statedBlocksOf(call.kernelName);
  if (stated.size() > 1)
    std::erase_if(stated, [&](const Modules::Block &block) {
      return block[0] * block[1] * block[2] != attribute(DriverApi::MostThreads);
    });
  if (stated.size() == 1 && call.shape.block == Modules::Block{1, 1, 1}) {
    call.shape.block = *stated.begin();
    for (const auto [blocks, side] : llvm::zip_equal(call.shape.grid, call.cluster))
      blocks *= std::max(side, 1U);
  }
  return call;
}

std::optional<Recorder::Arguments> Recorder::argumentsOf(const LaunchCall &call) const {
  const Bytes packed = call.arguments == nullptr ? packedArgumentsIn(call.extra) : Bytes();
  Arguments arguments;
  for (size_t offset = 0, bytes = 0;
       driver.funcGetParamInfo(call.function, arguments.size(), &offset, &bytes) == 0;) {
    if (call.arguments != nullptr && call.arguments[arguments.size()] != nullptr)
      arguments.emplace_back(static_cast<const uint8_t *>(call.arguments[arguments.size()]), bytes);
    else if (offset + bytes <= packed.size())
      arguments.push_back(packed.slice(offset, bytes));
    else
      return std::nullopt;
  }
  return arguments;
}

bool Recorder::repeats(const LaunchCall &call, const Function &function) {
  if (!function.parameterBytes || call.arguments == nullptr)
    return false;
  Arguments arguments;
  for (const auto [index, bytes] : llvm::enumerate(*function.parameterBytes)) {
    if (call.arguments[index] == nullptr)
      return false;
    arguments.emplace_back(static_cast<const uint8_t *>(call.arguments[index]), bytes);
  }
  return function.kernel->choice.hasSeen(call, arguments);
}

Recorder::Fate Recorder::keep(const LaunchCall &given, Kernel &kernel, bool isRefused) {
  // Otherwise the calls below would spoil a capture in any thread.
  constexpr int kRelaxed = 2;
  int captureMode = kRelaxed;
  driver.exchangeCaptureMode(&captureMode);
  const llvm::scope_exit restore([&] { driver.exchangeCaptureMode(&captureMode); });
  LaunchCall call = given;
  if (Handle function = nullptr; driver.kernelGetFunction(&function, call.function) == 0)
    call.function = function;
  const std::optional<Arguments> arguments = argumentsOf(call);
  if (!arguments)
    return {"its arguments were not found"};
  functions[given.function] = {&kernel,
                               llvm::map_to_vector<16>(*arguments, std::mem_fn(&Bytes::size))};
  if (!isRefused && (!kernel.choice.isNew(given, *arguments) ||
                     (!kernel.frameworks.empty() && !kernel.choice.mayLookCloser(call))))
    return {kAlike};
  Capture capture(driver, call, *arguments, isRefused ? Frameworks() : kernel.frameworks);
  if (!isRefused && !kernel.choice.admits(call, capture.allocations()))
    return {kAlike};
  call = asItRuns(call);
  std::optional<llvm::StringRef> shortfall;
  if (!isRefused) {
    capture.addVariables(modules.variablesBeside(call.kernelName));
    shortfall = capture.storeContents(journal, staging);
  }
  llvm::json::Object launch = std::move(capture).describe();
  launch["launch"] = nameOf(++launchesKept);
  if (shortfall)
    launch["shortfall"] = *shortfall;
  journal.append(std::move(launch));
  return {nullptr, launchesKept};
}

Recorder::Fate Recorder::noteLaunch(const LaunchCall &call) {
  const std::scoped_lock lock(turn);
  Function &function = functions[call.function];
  if (function.kernel == nullptr)
    function.kernel = &kernelOf(call);
  Kernel &kernel = *function.kernel;
  Fate fate{kAlike};
  if (kernel.isOfLibrary)
    fate = {"its kernel is a library's"};
  else if (kernel.choice.isFull())
    fate = {"the budget of launches for its kernel was spent"};
  else if (!repeats(call, function))
    fate = keep(call, kernel, /*isRefused=*/false);
  fate.kernel = &kernel;
  // The first of a kind waits for its result, since it is written at once.
  if (const auto count = kernel.omissions.find(fate.omission); count != kernel.omissions.end()) {
    ++count->second;
    fate.isCounted = true;
  }
  return fate;
}

void Recorder::noteResult(const LaunchCall &call, Fate fate, int result) {
  const std::scoped_lock lock(turn);
  Kernel &kernel = *fate.kernel;
  if (fate.isCounted)
    --kernel.omissions[fate.omission];
  if (isRefusal(result) && fate.omission != nullptr && !kernel.isOfLibrary &&
      kernel.choice.admitsRefusal(call))
    fate = keep(call, kernel, /*isRefused=*/true);
  if (fate.omission != nullptr)
    omit(call.kernelName, kernel, fate.omission);
  else if (isRefusal(result))
    journal.append(llvm::json::Object{{"refused", nameOf(fate.number)}, {"result", result}});
}

void Recorder::noteGraphLaunch() {
  const std::scoped_lock lock(turn);
  omit("", kernels.try_emplace("", Choice(0)).first->second, "it is the launch of a whole graph");
}

void Recorder::omit(const char *name, Kernel &kernel, const char *reason) const {
  if (++kernel.omissions[reason] == 1)
    writeOmission(name, reason, 1);
}

void Recorder::writeOmission(llvm::StringRef name, const char *reason, uint64_t count) const {
  journal.append(llvm::json::Object{{"omitted", count}, {"kernel", name}, {"reason", reason}});
}

void Recorder::finish() {
  // A thread that is still at work must not hold up the end of the program.
  const std::unique_lock lock(turn, std::try_to_lock);
  if (lock.owns_lock())
    for (const auto &[name, kernel] : kernels)
      for (const auto &[reason, count] : kernel.omissions)
        if (count > 1)
          writeOmission(name, reason, count - 1);
}

} // namespace indexlint::record
