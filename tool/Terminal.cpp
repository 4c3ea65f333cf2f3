#include "tool/Terminal.h"

#include "llvm/Support/Process.h"

namespace indexlint {
namespace {

constexpr llvm::StringLiteral kClearLine = "\r\x1b[K";

bool takesEscapes(const llvm::raw_ostream &out) {
  return out.is_displayed() && llvm::sys::Process::GetEnv("TERM").value_or("dumb") != "dumb";
}

} // namespace

bool wantsColour(const llvm::raw_ostream &out) {
  return takesEscapes(out) && llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty();
}

ProgressLine::ProgressLine(llvm::StringRef step, size_t total)
    : step(step), total(total), isShown(total != 0 && takesEscapes(llvm::errs())) {
  draw();
}

ProgressLine::~ProgressLine() {
  if (isShown)
    llvm::errs() << kClearLine;
}

void ProgressLine::advance() {
  ++done;
  draw();
}

void ProgressLine::draw() const {
  if (isShown)
    llvm::errs() << (kClearLine + step + " " + llvm::Twine(done) + "/" + llvm::Twine(total)).str();
}

} // namespace indexlint
