#include "checks/support/process/RunProgram.h"

#include "checks/support/files/DraftFile.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <array>

namespace indexlint::support {
namespace {

std::string contentsOf(const DraftFile &file) {
  const auto bytes = llvm::MemoryBuffer::getFile(file.path());
  return bytes ? (*bytes)->getBuffer().str() : "";
}

} // namespace

llvm::Expected<ProgramOutput>
runProgram(llvm::StringRef path, llvm::ArrayRef<llvm::StringRef> command, llvm::StringRef input,
           std::optional<llvm::ArrayRef<llvm::StringRef>> environment) {
  llvm::SmallString<128> prefix;
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, prefix);
  llvm::sys::path::append(prefix, "cuda-index-lint-");
  const auto stream = [&] { return DraftFile(prefix, llvm::sys::fs::owner_all); };
  const std::array streams{stream(), stream(), stream()};
  for (const std::error_code error :
       {streams[0].write([&](llvm::raw_ostream &out) { out << input; }), streams[1].error(),
        streams[2].error()})
    if (error)
      return llvm::createStringError("cannot make a temporary file: " + error.message());
  const int status = llvm::sys::ExecuteAndWait(
      path, command, environment, {streams[0].path(), streams[1].path(), streams[2].path()});
  return ProgramOutput{status == 0, contentsOf(streams[1]), contentsOf(streams[2])};
}

} // namespace indexlint::support
