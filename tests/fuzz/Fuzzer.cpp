// FUZZ_TARGET=source build/tests/fuzzer NEW_FOLDER tests/fuzz/data/source

#include "tests/fuzz/Properties.h"

#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdlib>

namespace {

const indexlint::FuzzTarget &chosenTarget() {
  const std::string name = llvm::sys::Process::GetEnv("FUZZ_TARGET").value_or("");
  for (const indexlint::FuzzTarget &target : indexlint::fuzzTargets())
    if (target.name == name)
      return target;
  llvm::errs() << "set FUZZ_TARGET to the name of a folder in tests/fuzz/data\n";
  std::_Exit(2);
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char *bytes, size_t size) {
  static const indexlint::FuzzTarget &target = chosenTarget();
  if (const llvm::StringRef broken = target.check({bytes, size}); !broken.empty()) {
    llvm::errs() << "broken property: " << broken << "\n";
    std::abort();
  }
  return 0;
}
