#pragma once

#include "runtime-verify/Verifier.h"

#include "llvm/ADT/SmallString.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

namespace indexlint::runtime {

/// Files in a folder that lasts as long as this object.
class Scratch {
public:
  Scratch();
  Scratch(const Scratch &) = delete;
  ~Scratch();

  std::string path(llvm::StringRef name) const;
  /// Returns the path.
  std::string write(llvm::StringRef name, llvm::StringRef text) const;

private:
  llvm::SmallString<128> folder;
};

/// A source file and a trial of its kernel, which is `extern "C"` and called `kernel` unless the
/// replay is changed. The lines that end in `// here` are the finding's sites.
class Case {
public:
  Case(Replay::Fault fault, llvm::StringRef source, Triple grid, Triple block);

  /// Each of these adds an argument.
  Case &buffer(llvm::StringRef name, uint64_t bytes,
               Replay::Sizing sizing = Replay::Sizing::Allocated);
  Case &integer(int32_t value);
  Case &unknown(uint64_t bytes);

  /// Says where the witness goes wrong.
  Case &at(uint32_t buffer, int64_t offset);
  Case &quiet();

  Replay &replay() { return trial.replay; }

  Scratch files;
  Trial trial;
};

/// With the built-in headers, unless `cudaPath` says otherwise.
frontend::Compilation compilationOf(llvm::StringRef file, llvm::StringRef cudaPath = "none");

std::vector<Verification> verifyAll(llvm::ArrayRef<Trial> trials, const VerifyOptions &options,
                                    llvm::StringRef cudaPath = "none");

bool hasGpu();
bool hasToolkit();

/// Runs on the CPU, and on the GPU where there is one.
class BackendTest : public testing::TestWithParam<Backend> {
protected:
  void SetUp() override;
  VerifyOptions options() const;
  Verification verify(const Case &given) const;
};

#define INSTANTIATE_FOR_BACKENDS(Suite)                                                            \
  INSTANTIATE_TEST_SUITE_P(On, Suite, testing::Values(Backend::Cpu, Backend::Gpu),                 \
                           [](const auto &test) { return nameOf(test.param); })

/// Each matches a verdict whose message contains `text`.
testing::Matcher<Verification> isConfirmed(const std::string &text);
testing::Matcher<Verification> isNotReproduced(const std::string &text = "");
testing::Matcher<Verification> isInconclusive(const std::string &text);

void PrintTo(const Verification &verification, std::ostream *out);

} // namespace indexlint::runtime
