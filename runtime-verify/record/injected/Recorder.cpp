#include "runtime-verify/record/injected/Recorder.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FormatVariadic.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <unistd.h>

namespace indexlint::record {
namespace {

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
const uint8_t *packedArgumentsIn(void **extra) {
  constexpr uintptr_t kBufferKey = 1;
  for (; extra != nullptr && extra[0] != nullptr; extra += 2)
    if (reinterpret_cast<uintptr_t>(extra[0]) == kBufferKey)
      return static_cast<const uint8_t *>(extra[1]);
  return nullptr;
}

} // namespace

void Recorder::noteModule(llvm::StringRef image) {
  const std::scoped_lock lock(turn);
  modules.add(image);
}

Handle Recorder::functionOf(Handle functionOrKernel) const {
  Handle function = nullptr;
  return driver.kernelGetFunction(&function, functionOrKernel) == 0 ? function : functionOrKernel;
}

Recorder::Kernel &Recorder::kernelOf(const LaunchCall &call) {
  const auto [entry, isNew] = kernels.try_emplace(call.kernelName, Choice(launchesPerKernel));
  Kernel &kernel = entry->second;
  if (!isNew)
    return kernel;
  kernel.isOfLibrary = isCalledByLibrary();
  Handle function = kernel.isOfLibrary ? nullptr : functionOf(call.function);
  for (size_t offset = 0, bytes = 0;
       function != nullptr &&
       driver.funcGetParamInfo(function, kernel.parameters.size(), &offset, &bytes) == 0;)
    kernel.parameters.emplace_back(offset, bytes);
  return kernel;
}

std::optional<std::string> Recorder::noteLaunch(LaunchCall call) {
  const std::scoped_lock lock(turn);
  Kernel &kernel = kernelOf(call);
  const auto without = [&](const char *reason) {
    omit(call.kernelName, kernel, reason);
    return std::nullopt;
  };
  if (kernel.isOfLibrary)
    return without("its kernel is a library's");
  if (kernel.choice.isFull())
    return without("the budget of launches for its kernel was spent");
  const uint8_t *packed = call.arguments == nullptr ? packedArgumentsIn(call.extra) : nullptr;
  if (call.arguments == nullptr && packed == nullptr && !kernel.parameters.empty())
    return without("its arguments were not found");
  llvm::SmallVector<Bytes, 16> arguments;
  for (const auto &[offset, bytes] : kernel.parameters)
    arguments.emplace_back(packed != nullptr
                               ? packed + offset
                               : static_cast<const uint8_t *>(call.arguments[arguments.size()]),
                           bytes);
  constexpr const char *kAlike = "it is like one that was kept";
  if (!kernel.choice.isNew(call, arguments))
    return without(kAlike);

  // Otherwise the calls below would spoil a capture in any thread.
  constexpr int kRelaxed = 2;
  int captureMode = kRelaxed;
  driver.exchangeCaptureMode(&captureMode);
  const llvm::scope_exit restore([&] { driver.exchangeCaptureMode(&captureMode); });
  Capture capture(driver, call, arguments);
  if (!kernel.choice.admits(call, capture.allocations()))
    return without(kAlike);
  call.function = functionOf(call.function);
  capture.addVariables(modules.variablesBeside(call.kernelName));
  const std::optional<llvm::StringRef> shortfall = capture.storeContents(journal);
  llvm::json::Object launch = std::move(capture).describe();
  std::string name = llvm::formatv("{0}-{1}", ::getpid(), ++launchesKept);
  launch["launch"] = name;
  if (shortfall)
    launch["shortfall"] = *shortfall;
  journal.append(std::move(launch));
  return name;
}

void Recorder::noteRefusal(const std::string &launch, int result) const {
  journal.append(llvm::json::Object{{"refused", launch}, {"result", result}});
}

void Recorder::noteGraphLaunch() {
  const std::scoped_lock lock(turn);
  omit("", kernels.try_emplace("", Choice(0)).first->second, "it is the launch of a whole graph");
}

void Recorder::omit(llvm::StringRef name, Kernel &kernel, const char *reason) const {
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
