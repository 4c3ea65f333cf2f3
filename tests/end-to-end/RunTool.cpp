#include "tests/end-to-end/RunTool.h"

#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

#include <array>
#include <cstdlib>
#include <stdexcept>

#include <fcntl.h>
#include <unistd.h>

namespace indexlint {
namespace {

/// A temporary file that takes one of a program's streams.
class Capture {
public:
  Capture() {
    if (const std::error_code error = llvm::sys::fs::createTemporaryFile("stream", "txt", path))
      throw std::system_error(error);
    remover.setFile(path);
  }

  llvm::StringRef file() const { return path; }
  std::string text() const { return llvm::MemoryBuffer::getFile(path).get()->getBuffer().str(); }

private:
  llvm::SmallString<128> path;
  llvm::FileRemover remover;
};

std::vector<llvm::StringRef> commandOf(llvm::StringRef program, const Arguments &arguments) {
  std::vector<llvm::StringRef> command{program};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return command;
}

llvm::json::Object reportIn(const Output &output) {
  llvm::Expected<llvm::json::Value> report = llvm::json::parse(output.out);
  if (!report)
    throw std::runtime_error(llvm::toString(report.takeError()) + "\n" + output.out + output.err);
  return std::move(*report->getAsObject());
}

} // namespace

std::vector<std::string> Output::findings() const {
  const llvm::json::Object report = reportIn(*this);
  std::vector<std::string> lines;
  for (const llvm::json::Value &item : *report.getArray("findings")) {
    const llvm::json::Object &finding = *item.getAsObject();
    std::string line = finding.getString("file").value().str() + ":" +
                       std::to_string(finding.getInteger("line").value()) + " " +
                       finding.getString("rule").value().str();
    if (const llvm::json::Object *verification = finding.getObject("verification"))
      line += " " + verification->getString("verdict").value().str();
    lines.push_back(line);
  }
  return lines;
}

int64_t Output::summary(const char *key) const {
  return reportIn(*this).getObject("summary")->getInteger(key).value();
}

Output runProgram(const std::string &program, const Arguments &arguments) {
  const Capture out;
  const Capture err;
  const int status = llvm::sys::ExecuteAndWait(program, commandOf(program, arguments), std::nullopt,
                                               {"", out.file(), err.file()});
  return {status, out.text(), err.text()};
}

Output runToolOnTerminal(const Arguments &arguments, const Arguments &variables) {
  const int terminal = ::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
  if (terminal < 0 || ::unlockpt(terminal) != 0)
    throw std::runtime_error("no pseudo-terminal");
  const llvm::StringRef device = ::ptsname(terminal);
  std::vector<llvm::StringRef> environment(variables.begin(), variables.end());
  const std::string sanitizer =
      "ASAN_OPTIONS=" + llvm::sys::Process::GetEnv("ASAN_OPTIONS").value_or("");
  environment.emplace_back(sanitizer);
  const llvm::sys::ProcessInfo process = llvm::sys::ExecuteNoWait(
      TOOL_PATH, commandOf(TOOL_PATH, arguments), environment, {"", device, device});
  Output output;
  std::array<char, 4096> buffer{};
  for (ssize_t count = 0; (count = ::read(terminal, buffer.data(), buffer.size())) > 0;)
    output.out.append(buffer.data(), count);
  output.status = llvm::sys::Wait(process, std::nullopt).ReturnCode;
  ::close(terminal);
  return output;
}

std::optional<std::string> findNvcc() {
  const llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName("nvcc");
  return path ? std::optional(*path) : std::nullopt;
}

std::string fillProgram(const std::string &guard) {
  return "// Fills a buffer.\n"
         "__global__ void fill(float *out, int count) {\n"
         "  int at = blockIdx.x * blockDim.x + threadIdx.x;\n"
         "  " +
         guard +
         "out[at] = 1;\n"
         "}\n"
         "int main() {\n"
         "  int count = 1000;\n"
         "  float *out;\n"
         "  cudaMalloc(&out, count * sizeof(float));\n"
         "  fill<<<(count + 255) / 256, 256>>>(out, count);\n"
         "}\n";
}

// The tests share precompiled headers with each other, but not with whoever runs them.
EndToEnd::EndToEnd() { ::setenv("XDG_CACHE_HOME", CACHE_HOME, /*replace=*/1); }

Output EndToEnd::lint(Arguments arguments) {
  arguments.insert(arguments.begin(), "--cuda-path=none");
  return runProgram(TOOL_PATH, arguments);
}

Output EndToEnd::lintToJson(Arguments arguments) {
  arguments.insert(arguments.begin(), "--format=json");
  return lint(std::move(arguments));
}

} // namespace indexlint
