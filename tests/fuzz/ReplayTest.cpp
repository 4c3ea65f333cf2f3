#include "checks/support/files/Paths.h"
#include "tests/fuzz/Properties.h"

#include "llvm/Support/MemoryBuffer.h"

#include <gtest/gtest.h>

namespace indexlint {
namespace {

TEST(Fuzzing, SeedsAndPastFindsKeepEveryProperty) {
  for (const FuzzTarget &target : fuzzTargets()) {
    const std::vector<std::string> inputs =
        support::listFolder(support::joinPath(TEST_SOURCE_DIR "/data", target.name));
    EXPECT_FALSE(inputs.empty()) << target.name.str();
    for (const std::string &path : inputs) {
      const auto input = llvm::MemoryBuffer::getFile(path);
      ASSERT_TRUE(input) << path;
      EXPECT_EQ(target.check((*input)->getBuffer()).str(), "") << path;
    }
  }
}

} // namespace
} // namespace indexlint
