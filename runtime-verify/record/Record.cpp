#include "runtime-verify/record/Record.h"

#include "checks/support/files/Paths.h"
#include "runtime-verify/record/Cupti.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

#include <csignal>

#include <dlfcn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace indexlint::record {
namespace {

namespace fs = llvm::sys::fs;
using llvm::sys::Process;
using llvm::sys::path::parent_path;

constexpr const char *kInjectionVariable = "CUDA_INJECTION64_PATH";

llvm::Error failure(const llvm::Twine &reason) {
  return llvm::createStringError("cannot record: " + reason);
}

std::string ownPrefix() {
  return parent_path(parent_path(fs::getMainExecutable(nullptr, nullptr))).str();
}

llvm::Error checkDriver() {
  void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL);
  if (driver == nullptr)
    return failure(llvm::Twine("there is no NVIDIA driver (") + dlerror() + ")");
  return dlsym(driver, "cuFuncGetParamInfo") == nullptr
             ? failure("the NVIDIA driver is older than that of CUDA 12.4")
             : llvm::Error::success();
}

llvm::Error makeFolder(const std::string &folder) {
  if (!support::listFolder(folder).empty())
    return failure("'" + folder + "' is not empty; delete it, or name another folder");
  std::error_code error = fs::create_directories(support::joinPath(folder, kDataFolder),
                                                 /*IgnoreExisting=*/true, fs::owner_all);
  if (!error)
    error = fs::setPermissions(folder, fs::owner_all);
  int descriptor = -1;
  if (!error)
    error = fs::openFileForWrite(support::joinPath(folder, kJournalName), descriptor,
                                 fs::CD_CreateNew, fs::OF_None, fs::owner_read | fs::owner_write);
  if (!error) {
    llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true);
    out << llvm::json::Value(llvm::json::Object{{"format", kFormatName}, {"version", kVersion}})
        << '\n';
    out.close();
    error = out.error();
    out.clear_error();
  }
  return error ? failure("cannot write in '" + folder + "': " + error.message())
               : llvm::Error::success();
}

volatile std::sig_atomic_t runningCommand = 0;

llvm::Expected<int> run(const std::string &program, std::vector<std::string> command) {
  std::vector<char *> words;
  words.reserve(command.size() + 1);
  for (std::string &word : command)
    words.push_back(word.data());
  words.push_back(nullptr);
  runningCommand = ::fork();
  if (runningCommand < 0)
    return failure("cannot start a process: " + llvm::errnoAsErrorCode().message());
  if (runningCommand == 0) {
    // Whoever kills this process means the command, which may be holding the GPU.
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::execvp(program.c_str(), words.data());
    constexpr int kCannotExecute = 126;
    std::perror(words.front());
    ::_exit(kCannotExecute);
  }
  // A terminal sends these two to the command as well.
  for (const int signal : {SIGINT, SIGQUIT})
    std::signal(signal, SIG_IGN);
  for (const int signal : {SIGTERM, SIGHUP})
    std::signal(signal, [](int received) { ::kill(runningCommand, received); });
  int status = 0;
  llvm::sys::RetryAfterSignal(-1, ::waitpid, runningCommand, &status, 0);
  for (const int signal : {SIGINT, SIGQUIT, SIGTERM, SIGHUP})
    std::signal(signal, SIG_DFL);
  constexpr int kFirstSignalStatus = 128;
  return WIFSIGNALED(status) ? kFirstSignalStatus + WTERMSIG(status) : WEXITSTATUS(status);
}

} // namespace

llvm::Expected<int> recordCommand(const RecordOptions &options,
                                  const std::optional<frontend::Toolkit> &toolkit) {
  if (const std::optional<std::string> other = Process::GetEnv(kInjectionVariable);
      other && !other->empty())
    return failure("a profiler is attached already: " + llvm::Twine(kInjectionVariable) + " is '" +
                   *other + "'");
  const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(options.command.front());
  if (!program || !fs::can_execute(*program))
    return failure("there is no program '" + options.command.front() + "'");
  if (llvm::Error error = checkDriver())
    return error;
  const std::optional<std::string> cupti = findCupti(*program, ownPrefix(), toolkit);
  if (!cupti)
    return failure("CUPTI was not found; install the CUDA toolkit or the wheel nvidia-cuda-cupti, "
                   "or name the library in " +
                   llvm::Twine(kCuptiVariable));
  if (Process::GetEnv(kCuptiVariable) && dlopen(cupti->c_str(), RTLD_LAZY | RTLD_LOCAL) == nullptr)
    return failure(llvm::Twine("CUPTI does not load: ") + dlerror());
  const std::string recorder =
      support::joinPath(ownPrefix(), "lib/cuda-index-lint/libcuda-index-lint-recorder.so");
  if (!fs::exists(recorder))
    return failure("'" + recorder + "' is missing from this installation");
  if (llvm::Error error = makeFolder(options.folder))
    return error;

  const std::pair<const char *, std::string> variables[] = {
      {kInjectionVariable, recorder},
      {kFolderVariable, support::canonicalPath(options.folder)},
      // The command may change its working folder.
      {kCuptiVariable,
       llvm::StringRef(*cupti).contains('/') ? support::canonicalPath(*cupti) : *cupti},
      {kLaunchesVariable, std::to_string(options.budget.launchesPerKernel)},
      {kBytesVariable, std::to_string(options.budget.bytes)}};
  for (const auto &[name, value] : variables)
    setenv(name, value.c_str(), /*overwrite=*/1);
  return run(*program, options.command);
}

} // namespace indexlint::record
