#include "tool/cli/Terminal.h"

#include "llvm/Support/Process.h"

namespace indexlint::cli {
namespace {

constexpr llvm::StringLiteral kClearLine = "\r\x1b[K";

bool takesEscapes(const llvm::raw_ostream &out) {
  return out.is_displayed() && llvm::sys::Process::GetEnv("TERM").value_or("dumb") != "dumb";
}

} // namespace

bool wantsColour(const llvm::raw_ostream &out) {
  return takesEscapes(out) && llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty();
}

void showProgress(llvm::StringRef step, size_t done, size_t total) {
  if (!takesEscapes(llvm::errs()))
    return;
  llvm::errs() << (kClearLine + step + " " + llvm::Twine(done) + "/" + llvm::Twine(total)).str();
  if (done == total)
    llvm::errs() << kClearLine;
}

} // namespace indexlint::cli
