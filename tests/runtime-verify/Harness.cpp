#include "tests/runtime-verify/Harness.h"

#include "checks/frontend/build/Project.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <fstream>

namespace indexlint::runtime {
namespace {

testing::Matcher<Verification> hasVerdict(Verdict verdict, const std::string &text) {
  return testing::AllOf(
      testing::Field("verdict", &Verification::verdict, verdict),
      testing::Field("message", &Verification::message, testing::HasSubstr(text)),
      testing::ResultOf([](const Verification &given) { return given.observed.has_value(); },
                        verdict == Verdict::Confirmed));
}

} // namespace

Scratch::Scratch() { EXPECT_FALSE(llvm::sys::fs::createUniqueDirectory("verify-test", folder)); }

Scratch::~Scratch() { EXPECT_FALSE(llvm::sys::fs::remove_directories(folder)); }

std::string Scratch::path(llvm::StringRef name) const { return (folder + "/" + name).str(); }

std::string Scratch::write(llvm::StringRef name, llvm::StringRef text) const {
  std::ofstream(path(name)) << text.str();
  return path(name);
}

Case::Case(Replay::Fault fault, llvm::StringRef source, Triple grid, Triple block) {
  Replay &replay = trial.replay;
  replay.unit =
      files.write("case.cu", ("#define KERNEL extern \"C\" __global__ void kernel" + source).str());
  replay.kernelName = replay.kernelLinkName = "kernel";
  replay.launch = {replay.unit, 1, 1, 1};
  replay.grid = grid;
  replay.block = block;
  replay.fault = fault;
  uint32_t number = 0;
  for (const llvm::StringRef line : llvm::split(source, '\n'))
    if (++number; line.ends_with("// here"))
      replay.sites.push_back({replay.unit, number, 1, 1});
}

Case &Case::buffer(llvm::StringRef name, uint64_t bytes, Replay::Sizing sizing) {
  const auto index = static_cast<uint32_t>(replay().buffers.size());
  replay().buffers.push_back({name.str(), MemorySpace::Global, bytes, sizing, "", {}});
  replay().arguments.push_back({name.str(), 8, {{0, 8, 0, index}}});
  return *this;
}

Case &Case::integer(int32_t value) {
  replay().arguments.push_back({"", 4, {{0, 4, static_cast<uint32_t>(value), std::nullopt}}});
  return *this;
}

Case &Case::unknown(uint64_t bytes) {
  replay().arguments.push_back({"", bytes, {}});
  return *this;
}

Case &Case::at(uint32_t buffer, int64_t offset) {
  replay().buffer = buffer;
  replay().offset = offset;
  replay().elementBytes = 4;
  return *this;
}

Case &Case::quiet() {
  trial.isQuiet = true;
  return *this;
}

frontend::Compilation compilationOf(llvm::StringRef file, llvm::StringRef cudaPath) {
  frontend::ProjectOptions options;
  options.cudaPath = cudaPath;
  return llvm::cantFail(llvm::cantFail(frontend::Project::open(options)).compilationFor(file));
}

std::vector<Verification> verifyAll(llvm::ArrayRef<Trial> trials, const VerifyOptions &options,
                                    llvm::StringRef cudaPath) {
  const auto lookup = [=](llvm::StringRef unit) { return compilationOf(unit, cudaPath); };
  return llvm::cantFail(llvm::cantFail(Verifier::start(options, lookup))->verify(trials, {}));
}

bool hasGpu() {
  static const bool isPresent = [] {
    auto verifier = Verifier::start({.backend = Backend::Gpu}, nullptr);
    return !llvm::errorToBool(verifier ? (*verifier)->verify({}, {}).takeError()
                                       : verifier.takeError());
  }();
  return isPresent;
}

bool hasToolkit() {
  const Scratch files;
  return compilationOf(files.write("empty.cu", ""), "").toolkit.has_value();
}

void BackendTest::SetUp() {
  if (GetParam() == Backend::Gpu && !hasGpu())
    GTEST_SKIP() << "there is no GPU";
}

VerifyOptions BackendTest::options() const { return {.backend = GetParam()}; }

Verification BackendTest::verify(const Case &given) const {
  const Verification result = verifyAll(given.trial, options()).front();
  EXPECT_EQ(result.backend, GetParam());
  return result;
}

testing::Matcher<Verification> isConfirmed(const std::string &text) {
  return hasVerdict(Verdict::Confirmed, text);
}

testing::Matcher<Verification> isNotReproduced(const std::string &text) {
  return hasVerdict(Verdict::NotReproduced, text);
}

testing::Matcher<Verification> isInconclusive(const std::string &text) {
  return hasVerdict(Verdict::Inconclusive, text);
}

void PrintTo(const Verification &verification, std::ostream *out) {
  *out << nameOf(verification.verdict) << ": " << verification.message;
}

} // namespace indexlint::runtime
