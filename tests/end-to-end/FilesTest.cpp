#include "tests/end-to-end/RunTool.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

namespace indexlint {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::string replaced(llvm::StringRef text, llvm::StringRef from, llvm::StringRef to) {
  llvm::SmallVector<llvm::StringRef> pieces;
  text.split(pieces, from);
  return llvm::join(pieces, to);
}

std::string asUtf16(llvm::StringRef ascii, bool isBigEndian) {
  std::string bytes = isBigEndian ? "\xfe\xff" : "\xff\xfe";
  for (const char character : ascii)
    bytes += isBigEndian ? std::string{'\0', character} : std::string{character, '\0'};
  return bytes;
}

using SavedFiles = EndToEnd;

TEST_F(SavedFiles, EveryEncodingGivesTheSameReport) {
  const std::string plain = fillProgram();
  scratch.write("a.cu", plain);
  const Output expected = lint({"a.cu"});
  ASSERT_EQ(expected.status, 1);
  const std::map<std::string, std::string> variants{
      {"byte order mark", "\xef\xbb\xbf" + plain},
      {"CRLF", replaced(plain, "\n", "\r\n")},
      {"UTF-16 LE", asUtf16(replaced(plain, "\n", "\r\n"), /*isBigEndian=*/false)},
      {"UTF-16 BE", asUtf16(plain, /*isBigEndian=*/true)},
      {"Latin-1", replaced(plain, "buffer.", "tampon m\xe9moire")},
      {"GBK", replaced(plain, "buffer.", "\xbb\xba\xb3\xe5")},
      {"CP1251", replaced(plain, "buffer.", "\xe1\xf3\xf4\xe5\xf0")},
      {"no last newline", plain.substr(0, plain.size() - 1)}};
  for (const auto &[name, bytes] : variants) {
    scratch.write("a.cu", bytes);
    const Output output = lint({"a.cu"});
    EXPECT_EQ(output.out, expected.out) << name;
    EXPECT_EQ(output.err, expected.err) << name;
  }
}

TEST_F(SavedFiles, ACommentThatSwallowsALineIsPointedOut) {
  // In Shift-JIS, the second byte of this character is a backslash.
  scratch.write("hides.h", "#pragma once\n// \x94\x5c\nint hidden;\n");
  // The second run may find the header precompiled.
  for (const char *more : {"\n", "int more;\n"}) {
    scratch.write("a.cu", "#include \"hides.h\"\n" + std::string(more));
    const Output output = lint({"--strict", "a.cu"});
    EXPECT_EQ(output.status, 2);
    EXPECT_THAT(output.err,
                HasSubstr("hides.h:2:5: warning: this // comment swallows the next line"));
  }
  EXPECT_EQ(lint({"a.cu"}).status, 0);
  scratch.write("a.cu", "// /\\\n\n// \\\n// art\nint a;\n");
  EXPECT_EQ(lint({"--strict", "a.cu"}).status, 0);
}

TEST_F(SavedFiles, WideTextWithNoMarkIsRefusedWithTheCause) {
  scratch.write("a.cu", asUtf16(fillProgram(), /*isBigEndian=*/false).substr(2));
  const Output output = lint({"a.cu"});
  EXPECT_EQ(output.status, 2);
  EXPECT_THAT(output.err, HasSubstr("UTF-16 or UTF-32 with no byte order mark"));
}

TEST_F(SavedFiles, TheCaretFollowsTabs) {
  scratch.write("a.cu", replaced(fillProgram(), "  ", "\t"));
  EXPECT_THAT(lint({"a.cu"}).out, HasSubstr("|         out[at] = 1;\n"
                                            "      |         ^~~~~~~\n"));
}

TEST_F(SavedFiles, OddPathsWork) {
  for (const char *file : {"-dash.cu", "LOUD.CU", "caf\xe9.cu", "my work/größe 块.cu"})
    scratch.write(file, fillProgram());
  const Output output = lintToJson({"."});
  EXPECT_EQ(output.status, 1) << output.err;
  EXPECT_THAT(output.findings(), ElementsAre("-dash.cu:4 missing-guard", "LOUD.CU:4 missing-guard",
                                             "caf\xef\xbf\xbd.cu:4 missing-guard",
                                             "my work/größe 块.cu:4 missing-guard"));
}

TEST_F(SavedFiles, AFileNamedTwiceCountsOnce) {
  scratch.write("a.cu", fillProgram());
  const Output output = lintToJson({"a.cu", "./a.cu", scratch.pathOf("a.cu"), "."});
  EXPECT_THAT(output.findings(), ElementsAre("a.cu:4 missing-guard"));
  EXPECT_EQ(output.summary("files"), 1);
}

TEST_F(SavedFiles, AnEmptyFileIsClean) {
  scratch.write("a.cu");
  EXPECT_EQ(lint({"--strict", "a.cu"}).status, 0);
}

TEST_F(SavedFiles, TheNumberOfWorkersDoesNotChangeTheReport) {
  for (const char *file : {"c.cu", "a.cu", "e.cu", "b.cu", "d.cu"})
    scratch.write(file, "#include <absent.h>\n" + fillProgram());
  const Output serial = lintToJson({"-j1", "."});
  const Output parallel = lintToJson({"-j5", "e.cu", "d.cu", "c.cu", "b.cu", "a.cu"});
  EXPECT_EQ(serial.findings().size(), 5U);
  EXPECT_EQ(parallel.out, serial.out);
  EXPECT_EQ(parallel.err, serial.err);
}

class BrokenFiles : public EndToEnd {
protected:
  /// Checks `text` beside a sound file, which must still be reported, and returns the messages.
  std::string troubleWith(const std::string &text, Arguments arguments = {}) {
    scratch.write("broken.cu", text);
    scratch.write("sound.cu", fillProgram());
    arguments.emplace_back(".");
    const Output output = lintToJson(arguments);
    EXPECT_EQ(output.status, 2);
    EXPECT_THAT(output.findings(), ElementsAre("sound.cu:4 missing-guard"));
    EXPECT_EQ(output.summary("files_incomplete"), 1);
    EXPECT_THAT(output.err, HasSubstr("broken.cu: error: not analysed: "));
    return output.err;
  }
};

TEST_F(BrokenFiles, ABinaryFile) {
  EXPECT_THAT(troubleWith({"\x7f\x45LF\2\1\1\0\0\0\0\0\0\0\0\0\3\0>\0\1\0\0\0", 24}),
              HasSubstr("binary"));
}

TEST_F(BrokenFiles, Prose) {
  EXPECT_THAT(troubleWith("This is not a program.\n"), HasSubstr("broken.cu:1:1: warning: "));
}

TEST_F(BrokenFiles, AnIncludeCycle) {
  EXPECT_THAT(troubleWith("#include \"broken.cu\"\n"), HasSubstr("include cycle"));
}

TEST_F(BrokenFiles, EndlessTemplates) {
  EXPECT_THAT(troubleWith("template <int N> struct Deep : Deep<N + 1> {};\nDeep<0> deep;\n"),
              HasSubstr("templates nest deeper"));
}

TEST_F(BrokenFiles, ATemplateBombStopsAtTheMemoryLimit) {
  const char *bomb = "template <int N, class T> struct Fork {\n"
                     "  Fork<N - 1, Fork<N, T> *> left;\n"
                     "  Fork<N - 1, Fork<N, T> **> right;\n"
                     "};\n"
                     "template <class T> struct Fork<0, T> {};\n"
                     "Fork<40, int> bomb;\n";
  EXPECT_THAT(troubleWith(bomb, {"--memory-limit=300"}), HasSubstr("memory limit of 300 MiB"));
}

TEST_F(BrokenFiles, AMissingHeaderCostsOnlyWhatNeedsIt) {
  scratch.write("a.cu", fillProgram() + "#include <vendor/image.h>\n"
                                        "void show(float *out) {\n"
                                        "  vendor::draw<<<1, 1>>>(out);\n"
                                        "}\n");
  const Output output = lintToJson({"--stats", "a.cu"});
  EXPECT_EQ(output.status, 1);
  EXPECT_THAT(output.findings(), ElementsAre("a.cu:4 missing-guard"));
  EXPECT_EQ(output.summary("launches"), 2);
  EXPECT_EQ(output.summary("launches_skipped"), 1);
  EXPECT_THAT(output.err, AllOf(HasSubstr("vendor/image.h"), HasSubstr("-I"),
                                HasSubstr("skipped launches:\n  a.cu:14:")));
  EXPECT_EQ(lint({"--strict", "a.cu"}).status, 2);
}

TEST_F(BrokenFiles, AnIncompleteFileIsNotCalledClean) {
  scratch.write("a.cu", "#include <absent.h>\n" + fillProgram("if (at < count) "));
  const Output output = lint({"a.cu"});
  EXPECT_EQ(output.status, 0);
  EXPECT_THAT(output.err,
              testing::EndsWith("1 file incomplete\nno findings in the code that was analysed\n"));
}

} // namespace
} // namespace indexlint
