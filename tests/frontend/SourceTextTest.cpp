#include "checks/support/files/SourceText.h"
#include "checks/frontend/text/Directives.h"
#include "checks/frontend/text/NvccSpelling.h"
#include "tests/frontend/ScratchProject.h"

namespace indexlint::frontend {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

std::string decoded(const std::string &bytes) { return valueOf(support::decodeSource(bytes)); }

template <typename Unit>
std::string bytesOf(const std::basic_string<Unit> &text, bool isBigEndian) {
  std::string bytes;
  for (const Unit unit : text)
    for (size_t byte = 0; byte < sizeof(Unit); ++byte)
      bytes += static_cast<char>(unit >> 8 * (isBigEndian ? sizeof(Unit) - 1 - byte : byte));
  return bytes;
}

TEST(Decoding, DropsMarksAndUnifiesLineEnds) {
  EXPECT_EQ(decoded("\xEF\xBB\xBFint a;\r\n\tint b;\rint c;\x1A"), "int a;\n\tint b;\nint c;");
  EXPECT_EQ(decoded(""), "");
}

TEST(Decoding, ConvertsWideTextThatHasAMark) {
  const std::string expected = "int count; // 数 🙂\n";
  for (const bool isBigEndian : {false, true}) {
    EXPECT_EQ(decoded(bytesOf(u"\uFEFFint count; // 数 🙂\r\n"s, isBigEndian)), expected);
    EXPECT_EQ(decoded(bytesOf(U"\uFEFFint count; // 数 🙂\n"s, isBigEndian)), expected);
    EXPECT_THAT(errorOf(support::decodeSource(bytesOf(u"int count;\n"s, isBigEndian))),
                HasSubstr("with no byte order mark"));
  }
}

TEST(Decoding, RefusesWideTextThatIsDamaged) {
  for (const std::string &bytes :
       {bytesOf(u"\uFEFF//"s + char16_t{0xD800} + u"x", false), bytesOf(u"\uFEFF//"s, false) + "x"})
    EXPECT_THAT(errorOf(support::decodeSource(bytes)), HasSubstr("not the UTF-16"));
  EXPECT_THAT(errorOf(support::decodeSource(bytesOf(U"\uFEFF//"s, true) + "x")),
              HasSubstr("not the UTF-32"));
}

TEST(Decoding, LeavesOtherBytesAsTheyAre) {
  EXPECT_EQ(decoded("// caf\xE9 \xCF\xDF\xB3\xCC\r\n"), "// caf\xE9 \xCF\xDF\xB3\xCC\n");
}

TEST(Decoding, RefusesBinaryFiles) {
  EXPECT_THAT(errorOf(support::decodeSource("\177ELF\2\1\1\0\0\0\0\0\0\0\0\0"s)),
              HasSubstr("binary file"));
}

std::string respelled(const std::string &text) { return respellForClang(text).value_or(text); }

TEST(NvccSpelling, ClosesUpLaunchBracketsInPlace) {
  EXPECT_EQ(respelled("k << <g, b >> > (x);"), "k <<< g, b >>>  (x);");
  EXPECT_EQ(respelled("k<T> < < <g,\n b> > >(x);"), "k<T> <<<  g,\n b>>>  (x);");
  EXPECT_EQ(respelled("k<<<n >> 1, f(a<b<c<d> > >())>> >(x);"),
            "k<<<n >> 1, f(a<b<c<d> > >())>>> (x);");
  EXPECT_EQ(respelled("k<< <1, size<T> >> >(x);"), "k<<< 1, size<T> >>> (x);");
}

TEST(NvccSpelling, LeavesOtherBracketsAlone) {
  for (const char *text :
       {"k<<<g, b>>>(x); a<b<c<d> > > e;", "friend S &operator<< <T>(S &, a<b<c<d>> >);",
        "// k<< <g, b>> >(x);", "puts(\"k<< <g, b>> >\");", "R\"x(\")<< < )x\"; a<b<c<d>> > e;"})
    EXPECT_EQ(respellForClang(text), std::nullopt) << text;
}

TEST(NvccSpelling, MendsAssemblyOnlyWhereItHasOperands) {
  EXPECT_EQ(respelled(R"(asm("mov %0, %smid; mov %n1, %%clock;" : "=r"(a) : "n"(f(b)) "r"(c));)"),
            R"(asm("mov %0,%%smid; mov %n1, %%clock;" : "=r"(a) : "n"(f(b)),"r"(c));)");
  EXPECT_EQ(respellForClang(R"(asm("mov r, %smid;"); printf(a ? " %ld" : "");)"), std::nullopt);
}

TEST(Directives, AreFoundOutsideCommentsAndKnowWhetherCodeCameBefore) {
  const auto directives = scanDirectives("/*\n#if 0\n*/ # include <a/b.h> // why\nint a;\n"
                                         "#include \"c.h\"\n#include NAME");
  ASSERT_EQ(directives.size(), 3U);
  EXPECT_EQ(directives[0].includedName(), "a/b.h");
  EXPECT_TRUE(directives[0].isLeading);
  EXPECT_EQ(directives[1].includedName(), "c.h");
  EXPECT_FALSE(directives[1].isLeading);
  EXPECT_EQ(directives[2].includedName(), "");
}

TEST(Directives, GiveTheirIncludedNamesQuickly) {
  EXPECT_THAT(includedNames("// #include <no.h>\n#if 0\n# include <a/b.h>\n#endif\nint a = 1'0;\n"
                            "#include \"c.h\" // why\n#include NAME\n#include"),
              testing::ElementsAre("a/b.h", "c.h", ""));
}

} // namespace
} // namespace indexlint::frontend
