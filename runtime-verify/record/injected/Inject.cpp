// The driver loads this library into each process that uses CUDA, and CUPTI then reports to it.

#include "runtime-verify/record/SymbolBinder.h"
#include "runtime-verify/record/injected/Recorder.h"

#include "llvm/ADT/STLExtras.h"

#include <cstdlib>

#include <unistd.h>

namespace indexlint::record {
namespace {

/// Never destroyed, since threads may launch while the process ends.
Recorder *recorder = nullptr;
pid_t recordedProcess = 0;

bool usesStreamPerThread(Callback id) {
  return id == Callback::LaunchPerThread || id == Callback::CooperativeLaunchPerThread ||
         id == Callback::ConfiguredLaunchPerThread;
}

LaunchCall launchOf(Callback id, const ApiCall &api) {
  if (id != Callback::ConfiguredLaunch && id != Callback::ConfiguredLaunchPerThread) {
    const auto *given = static_cast<const LaunchParameters *>(api.parameters);
    const bool hasExtra = id == Callback::Launch || id == Callback::LaunchPerThread;
    return {api.kernelName,
            given->function,
            given->shape,
            {},
            given->stream,
            given->arguments,
            hasExtra ? given->extra : nullptr};
  }
  const auto &given = *static_cast<const ConfiguredLaunchParameters *>(api.parameters);
  if (given.configuration == nullptr)
    return {};
  const LaunchConfiguration &configuration = *given.configuration;
  LaunchCall call{api.kernelName,       given.function,  configuration.shape, {},
                  configuration.stream, given.arguments, given.extra};
  for (const LaunchAttribute &attribute :
       llvm::ArrayRef(configuration.attributes,
                      configuration.attributes != nullptr ? configuration.attributeCount : 0))
    if (attribute.id == LaunchAttribute::kClusterExtents)
      std::copy_n(attribute.value.begin(), call.cluster.size(), call.cluster.begin());
  return call;
}

void onApiCall(Callback id, const ApiCall &api) {
  constexpr uintptr_t kStreamOfThread = 2;
  thread_local std::optional<Recorder::Fate> fate;
  if (id == Callback::GraphLaunch || id == Callback::GraphLaunchPerThread) {
    if (api.isReturning == 0)
      recorder->noteGraphLaunch();
    return;
  }
  const std::optional<Recorder::Fate> entered = std::exchange(fate, std::nullopt);
  if (api.isReturning != 0 && (!entered || (entered->isCounted && *api.result == 0)))
    return;
  LaunchCall call = launchOf(id, api);
  if (call.kernelName == nullptr || call.function == nullptr)
    return;
  if (call.stream == nullptr && usesStreamPerThread(id))
    call.stream = reinterpret_cast<Handle>(kStreamOfThread);
  if (api.isReturning == 0)
    fate = recorder->noteLaunch(call);
  else
    recorder->noteResult(call, *entered, *api.result);
}

/// What goes wrong in the recorder, such as a lack of memory, costs a launch and no more.
void shielded(llvm::function_ref<void()> work) {
  const int errorOfProgram = errno;
  try {
    work();
  } catch (const std::exception &) {
    if (recorder != nullptr)
      recorder->noteFailure();
  }
  errno = errorOfProgram;
}

void onEvent(void * /*own*/, uint32_t domain, uint32_t id, const void *data) {
  shielded([&] {
    if (static_cast<Domain>(domain) == Domain::DriverApi)
      onApiCall(static_cast<Callback>(id), *static_cast<const ApiCall *>(data));
    else if (static_cast<Callback>(id) != Callback::ModuleLoaded)
      recorder->noteUnloading();
    else if (const LoadedModule *module = static_cast<const ResourceEvent *>(data)->module)
      recorder->noteModule({module->image, module->bytes});
  });
}

/// Two copies in one process would each want the driver for themselves.
void *loadCupti() {
  for (const char *name : {"libcupti.so.13", "libcupti.so.12"})
    if (void *loaded = dlopen(name, RTLD_LAZY | RTLD_NOLOAD))
      return loaded;
  return dlopen(std::getenv(kCuptiVariable), RTLD_LAZY | RTLD_LOCAL);
}

/// Empty if it went well.
std::string subscribe() {
  int (*subscribe)(Handle *, decltype(onEvent) *, void *) = nullptr;
  int (*enable)(uint32_t, Handle, uint32_t, uint32_t) = nullptr;
  SymbolBinder bind{loadCupti()};
  bind(subscribe, "cuptiSubscribe");
  bind(enable, "cuptiEnableCallback");
  if (bind.missing != nullptr)
    return "CUPTI could not be loaded";
  Handle subscriber = nullptr;
  if (const int result = subscribe(&subscriber, onEvent, nullptr); result != 0)
    return "CUPTI refused with error " + std::to_string(result) +
           "; a profiler may be attached, or it may not fit the driver";
  const auto listen = [&](Domain domain, Callback id) {
    enable(1, subscriber, static_cast<uint32_t>(domain), static_cast<uint32_t>(id));
  };
  for (const Callback id :
       {Callback::ContextEnding, Callback::ModuleLoaded, Callback::ModuleUnloading})
    listen(Domain::Resource, id);
  for (const Callback id :
       {Callback::Launch, Callback::LaunchPerThread, Callback::CooperativeLaunch,
        Callback::CooperativeLaunchPerThread, Callback::ConfiguredLaunch,
        Callback::ConfiguredLaunchPerThread, Callback::GraphLaunch, Callback::GraphLaunchPerThread})
    listen(Domain::DriverApi, id);
  return "";
}

uint64_t numberIn(const char *variable) {
  uint64_t number = 0;
  llvm::StringRef(std::getenv(variable)).getAsInteger(10, number);
  return number;
}

void start(const char *folder) {
  const Journal journal(folder, numberIn(kBytesVariable));
  DriverApi driver{};
  if (const char *missing = driver.bind())
    return journal.append(
        llvm::json::Object{{"trouble", std::string("the driver has no ") + missing}});
  recorder = new Recorder(driver, journal, numberIn(kLaunchesVariable));
  recordedProcess = ::getpid();
  if (const std::string trouble = subscribe(); !trouble.empty())
    return journal.append(llvm::json::Object{{"trouble", trouble}});
  std::atexit([] {
    // A fork has a copy of the counts.
    if (::getpid() == recordedProcess)
      shielded([] { recorder->finish(); });
  });
}

} // namespace
} // namespace indexlint::record

// NOLINTNEXTLINE(readability-identifier-naming): the driver looks for this name.
extern "C" int InitializeInjection() {
  if (const char *folder = std::getenv(indexlint::record::kFolderVariable);
      folder != nullptr && indexlint::record::recorder == nullptr)
    indexlint::record::shielded([&] { indexlint::record::start(folder); });
  return 1;
}
