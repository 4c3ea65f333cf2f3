#include "checks/lower/formula/Formula.h"

#include "checks/support/text/NearestName.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

#include <array>
#include <optional>

namespace indexlint::lower {
namespace {

using Kind = RowFormula::Kind;
using llvm::StringRef;

/// With the number of their operands.
constexpr std::array<std::pair<StringRef, size_t>, 23> kVerbs{
    {{"allocate", 1}, {"free", 1},     {"pin", 1},           {"copy", 3},         {"reads", 2},
     {"writes", 2},   {"atomic", 1},   {"kernelReads", 2},   {"kernelWrites", 2}, {"launches", 0},
     {"calls", 1},    {"require", 1},  {"abort", 0},         {"synchronise", 0},  {"min", 2},
     {"max", 2},      {"sizeof", 1},   {"unknown", 0},       {"pointer", 1},      {"count", 1},
     {"sends", 2},    {"receives", 2}, {"receivesWithin", 2}}};

constexpr std::array<std::pair<StringRef, size_t>, 5> kVerbsOfFacts{
    {{"extent", 1}, {"bytes", 1}, {"min", 2}, {"max", 2}, {"sizeof", 1}}};

/// Loosest first.
constexpr std::array<StringRef, 7> kInfixes{
    "||", "&&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"};

class Parser {
public:
  Parser(StringRef text, bool isFact) : rest(text), isFact(isFact) { advance(); }

  llvm::Expected<RowFormula> parse() {
    RowFormula whole = isFact ? expression() : statements();
    if (!token.empty())
      fail(isFact ? "an operator" : "';'");
    if (mistake)
      return llvm::createStringError(*mistake);
    return whole;
  }

private:
  static bool isWordCharacter(char character) {
    return llvm::isAlnum(character) || character == '_' || character == '$';
  }

  StringRef advance() {
    rest = rest.ltrim();
    size_t length = rest.take_while(isWordCharacter).size();
    if (length == 0)
      length = llvm::is_contained({"||", "&&", "==", "!=", "<=", ">=", "<<", ">>", "->"},
                                  rest.take_front(2))
                   ? 2
                   : 1;
    const StringRef passed = std::exchange(token, rest.take_front(length));
    rest = rest.substr(length);
    return passed;
  }

  void refuse(std::string message) {
    mistake = mistake.value_or(std::move(message));
    token = rest = "";
  }
  void fail(StringRef expected) {
    refuse(llvm::formatv("expected {0} {1}", expected,
                         token.empty() ? "at the end" : "before '" + token.str() + "'"));
  }
  bool accept(StringRef wanted) { return token == wanted && !advance().empty(); }
  void expect(StringRef wanted) {
    if (!accept(wanted))
      fail("'" + wanted.str() + "'");
  }
  /// Counts one more level of nesting.
  void deepen() {
    constexpr unsigned kDeepest = 200;
    if (++depth > kDeepest)
      refuse("it nests too deeply");
  }

  RowFormula statements() {
    RowFormula sequence;
    while (!token.empty() && token != "}") {
      sequence.operands.push_back(statement());
      if (!accept(";") && sequence.operands.back().kind != Kind::If)
        break;
    }
    return sequence;
  }

  RowFormula statement() {
    const llvm::SaveAndRestore outer(depth);
    deepen();
    if (accept("{")) {
      RowFormula block = statements();
      expect("}");
      return block;
    }
    if (accept("return"))
      return {.kind = Kind::Return, .operands = {expression()}};
    if (accept("if")) {
      expect("(");
      RowFormula condition = expression();
      expect(")");
      return {.kind = Kind::If, .operands = {std::move(condition), statement()}};
    }
    RowFormula left = expression();
    if (accept("="))
      return {.kind = Kind::Assignment, .operands = {std::move(left), expression()}};
    if (left.kind != Kind::Verb)
      refuse("a statement is an assignment, a 'return', an 'if' or a verb such as free(...)");
    return left;
  }

  RowFormula expression(size_t level = 0) {
    if (level == kInfixes.size())
      return prefixed();
    const llvm::SaveAndRestore outer(depth);
    RowFormula left = expression(level + 1);
    for (; llvm::is_contained(llvm::split(kInfixes[level], ' '), token); deepen())
      left = {Kind::Infix, advance().str(), 0, {std::move(left), expression(level + 1)}};
    return left;
  }

  RowFormula prefixed() {
    const llvm::SaveAndRestore outer(depth);
    deepen();
    if (llvm::is_contained({"*", "&", "!", "-"}, token))
      return {Kind::Prefix, advance().str(), 0, {prefixed()}};
    RowFormula value = primary();
    for (; llvm::is_contained({"[", ".", "->"}, token); deepen()) {
      if (accept("[")) {
        value = {.kind = Kind::Index, .operands = {std::move(value), expression()}};
        expect("]");
        continue;
      }
      advance();
      if (token.empty() || !isWordCharacter(token[0]))
        fail("a member's name");
      value = {Kind::Member, advance().str(), 0, {std::move(value)}};
    }
    return value;
  }

  RowFormula primary() {
    if (accept("(")) {
      RowFormula inner = expression();
      expect(")");
      return inner;
    }
    int64_t number = 0;
    const bool isArgument = token.starts_with('$');
    if (!token.substr(isArgument ? 1 : 0).getAsInteger(10, number))
      return {isArgument ? Kind::Argument : Kind::Number, advance().str(), number};
    if (token.empty() || !(llvm::isAlpha(token[0]) || token[0] == '_'))
      fail("a name, a number or an argument such as $0");
    const StringRef name = advance();
    return accept("(") ? verb(name) : RowFormula{Kind::Name, name.str()};
  }

  RowFormula verb(StringRef name) {
    RowFormula call{Kind::Verb, name.str()};
    for (bool hasMore = token != ")"; hasMore; hasMore = accept(","))
      call.operands.push_back(expression());
    expect(")");
    const auto verbs = isFact ? llvm::ArrayRef(kVerbsOfFacts) : llvm::ArrayRef(kVerbs);
    const auto names = llvm::to_vector(llvm::make_first_range(verbs));
    const auto *known = llvm::find_if(verbs, [&](const auto &each) { return each.first == name; });
    if (known == verbs.end()) {
      const std::optional<StringRef> meant = support::nearestName(name, names, 2);
      refuse("unknown verb '" + name.str() + "'; " +
             (meant ? "did you mean '" + meant->str() + "'?"
                    : "the verbs are " + llvm::join(names, ", ")));
    } else if (known->second != call.operands.size()) {
      refuse(llvm::formatv("'{0}' takes {1} in its brackets, not {2}", name, known->second,
                           call.operands.size()));
    }
    return call;
  }

  StringRef rest;
  bool isFact;
  StringRef token;
  unsigned depth = 0;
  std::optional<std::string> mistake;
};

bool isExtent(const RowFormula &formula) {
  return formula.kind == Kind::Verb && llvm::is_contained({"extent", "bytes"}, formula.text);
}

bool mentionsExtent(const RowFormula &formula) {
  return isExtent(formula) || llvm::any_of(formula.operands, mentionsExtent);
}

} // namespace

llvm::Expected<RowFormula> parseFormula(llvm::StringRef text) {
  return Parser(text, false).parse();
}

llvm::Expected<RowFormula> parseFact(llvm::StringRef text) {
  llvm::Expected<RowFormula> fact = Parser(text, true).parse();
  if (fact && mentionsExtent(statesExtent(*fact) ? fact->operands[1] : *fact))
    return llvm::createStringError(
        "an extent is a fact of its own, such as 'extent(in) >= rows * cols'");
  return fact;
}

bool statesExtent(const RowFormula &fact) {
  return fact.kind == Kind::Infix && llvm::is_contained({">=", "=="}, fact.text) &&
         isExtent(fact.operands[0]);
}

} // namespace indexlint::lower
