#include "runtime-verify/record/Cupti.h"

#include "checks/support/process/RunProgram.h"
#include "runtime-verify/record/Format.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

#include <dlfcn.h>
#include <glob.h>

namespace indexlint::record {
namespace {

namespace path = llvm::sys::path;
using llvm::sys::Process;

constexpr llvm::StringLiteral kInWheel = "/nvidia/{cu13,cuda_cupti}/lib/libcupti.so.*";

std::optional<std::string> firstMatch(llvm::StringRef prefix, const llvm::Twine &pattern) {
  std::string whole;
  for (const char character : prefix)
    whole += {'\\', character};
  glob_t matches{};
  std::optional<std::string> first;
  if (::glob((whole + pattern).str().c_str(), GLOB_BRACE, nullptr, &matches) == 0)
    first = matches.gl_pathv[0];
  ::globfree(&matches);
  return first;
}

bool isPython(llvm::StringRef program) { return path::filename(program).starts_with("python"); }

/// The program itself, or the one that its `#!` line names.
std::optional<std::string> pythonOf(const std::string &program) {
  constexpr uint64_t kLongestLine = 256;
  if (isPython(program))
    return program;
  const auto start = llvm::MemoryBuffer::getFileSlice(program, kLongestLine, 0, true);
  llvm::StringRef line = start ? (*start)->getBuffer().split('\n').first : "";
  llvm::SmallVector<llvm::StringRef> words;
  if (line.consume_front("#!"))
    llvm::SplitString(line, words);
  const auto *python = llvm::find_if(words, isPython);
  return python != words.end() ? std::optional(python->str()) : std::nullopt;
}

/// Only the interpreter knows all the places that it imports from.
std::optional<std::string> wheelOf(llvm::StringRef python) {
  const llvm::ErrorOr<std::string> found = llvm::sys::findProgramByName(python);
  const std::optional<support::ProgramOutput> output =
      found ? llvm::expectedToOptional(support::runProgram(
                  *found, {*found, "-c", "import sys; print(*sys.path, sep='\\n')"}))
            : std::nullopt;
  if (output)
    for (const llvm::StringRef folder : llvm::split(output->out, '\n'))
      if (std::optional<std::string> library = firstMatch(folder, kInWheel))
        return library;
  return std::nullopt;
}

} // namespace

// NVIDIA's wheel in the command's Python comes first, since PyTorch will load that one anyway.
std::optional<std::string> findCupti(const std::string &program, llvm::StringRef ownPrefix,
                                     const std::optional<frontend::Toolkit> &toolkit) {
  if (std::optional<std::string> chosen = Process::GetEnv(kCuptiVariable))
    return chosen;
  if (const std::optional<std::string> python = pythonOf(program))
    if (std::optional<std::string> found = wheelOf(*python))
      return found;
  for (const std::string &prefix : {path::parent_path(path::parent_path(program)).str(),
                                    Process::GetEnv("VIRTUAL_ENV").value_or(""), ownPrefix.str()})
    if (std::optional<std::string> found =
            firstMatch(prefix, "/lib/python3*/{site,dist}-packages" + kInWheel))
      return found;
  if (toolkit)
    if (std::optional<std::string> found =
            firstMatch(path::parent_path(toolkit->includeFolder),
                       "/{lib64,lib,extras/CUPTI/lib64,../../extras/CUPTI/lib64}/libcupti.so.*"))
      return found;
  for (const char *name : {"libcupti.so.13", "libcupti.so.12"})
    if (dlopen(name, RTLD_LAZY | RTLD_LOCAL) != nullptr)
      return name;
  // A script or a makefile may well start it.
  return wheelOf("python3");
}

} // namespace indexlint::record
