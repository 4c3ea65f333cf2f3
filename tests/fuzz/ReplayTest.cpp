#include "checks/support/files/Paths.h"
#include "tests/fuzz/Properties.h"

#include "llvm/Support/MemoryBuffer.h"

#include <gtest/gtest.h>

#include <random>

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

TEST(Fuzzing, DamagedRecordingsKeepTheirProperty) {
  const FuzzTarget &target = *llvm::find_if(
      fuzzTargets(), [](const FuzzTarget &each) { return each.name == "recording"; });
  const auto seed = llvm::MemoryBuffer::getFile(TEST_SOURCE_DIR "/data/recording/tables");
  ASSERT_TRUE(seed);
  constexpr llvm::StringLiteral kPieces = "0123456789-[]{},\"e.";
  std::minstd_rand dice(1); // NOLINT(bugprone-random-generator-seed): it is to repeat.
  for (int round = 0; round < 3000; ++round) {
    std::string text = (*seed)->getBuffer().str();
    text.replace(dice() % text.size(), dice() % 3, dice() % 4, kPieces[dice() % kPieces.size()]);
    EXPECT_EQ(target.check(text).str(), "") << text;
  }
}

} // namespace
} // namespace indexlint
