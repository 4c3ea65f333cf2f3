#include "checks/frontend/text/Conditions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace indexlint::frontend {
namespace {

using llvm::StringRef;
using Value = std::optional<int64_t>;

constexpr unsigned kDeepest = 32;

struct BinaryOperator {
  llvm::StringLiteral spelling;
  int precedence;
  int64_t (*apply)(int64_t, int64_t);
};

/// A spelling comes before those that it begins with. Conditions are made of small numbers.
constexpr BinaryOperator kOperators[] = {
    {"||", 1, [](int64_t a, int64_t b) -> int64_t { return a != 0 || b != 0 ? 1 : 0; }},
    {"&&", 2, [](int64_t a, int64_t b) -> int64_t { return a != 0 && b != 0 ? 1 : 0; }},
    {"==", 3, [](int64_t a, int64_t b) -> int64_t { return a == b ? 1 : 0; }},
    {"!=", 3, [](int64_t a, int64_t b) -> int64_t { return a != b ? 1 : 0; }},
    {"<=", 4, [](int64_t a, int64_t b) -> int64_t { return a <= b ? 1 : 0; }},
    {">=", 4, [](int64_t a, int64_t b) -> int64_t { return a >= b ? 1 : 0; }},
    {"<", 4, [](int64_t a, int64_t b) -> int64_t { return a < b ? 1 : 0; }},
    {">", 4, [](int64_t a, int64_t b) -> int64_t { return a > b ? 1 : 0; }},
    {"+", 5, [](int64_t a, int64_t b) { return a + b; }},
    {"-", 5, [](int64_t a, int64_t b) { return a - b; }},
    {"*", 6, [](int64_t a, int64_t b) { return a * b; }},
    {"/", 6, [](int64_t a, int64_t b) { return b != 0 ? a / b : 0; }},
    {"%", 6, [](int64_t a, int64_t b) { return b != 0 ? a % b : 0; }}};

class ConditionReader {
public:
  ConditionReader(StringRef text, MacroTable macros, unsigned depth)
      : rest(text), macros(macros), depth(depth) {}

  Value whole() {
    const Value value = expression(0);
    return isFollowed && skipBlanks().empty() ? value : std::nullopt;
  }

private:
  StringRef skipBlanks() { return rest = rest.ltrim(" \t\r\n\\"); }
  bool take(StringRef spelling) {
    skipBlanks();
    return rest.consume_front(spelling);
  }
  StringRef word() {
    const StringRef found =
        skipBlanks().take_while([](char each) { return llvm::isAlnum(each) || each == '_'; });
    rest = rest.drop_front(found.size());
    isFollowed = isFollowed && !found.empty();
    return found;
  }

  Value expression(int weakest) {
    Value left = operand();
    while (isFollowed) {
      const auto *op = llvm::find_if(kOperators, [&](const BinaryOperator &each) {
        return skipBlanks().starts_with(each.spelling);
      });
      if (op == std::end(kOperators) || op->precedence < weakest)
        break;
      take(op->spelling);
      const Value right = expression(op->precedence + 1);
      const auto decides = [&](Value side) {
        return side && op->spelling == (*side != 0 ? "||" : "&&");
      };
      const auto isSmall = [](Value side) { return side && llvm::isInt<32>(*side); };
      left = decides(left) || decides(right)   ? Value(op->spelling == "||" ? 1 : 0)
             : isSmall(left) && isSmall(right) ? Value(op->apply(*left, *right))
                                               : std::nullopt;
    }
    return left;
  }

  Value operand() {
    const llvm::SaveAndRestore deeper(depth, depth + 1);
    if (isFollowed = isFollowed && depth < kDeepest; !isFollowed)
      return std::nullopt;
    if (take("!")) {
      const Value inner = operand();
      return inner ? Value(*inner == 0 ? 1 : 0) : std::nullopt;
    }
    if (take("(")) {
      const Value inner = expression(0);
      isFollowed = isFollowed && take(")");
      return inner;
    }
    const StringRef name = word();
    if (int64_t number = 0; !name.rtrim("uUlL").getAsInteger(0, number))
      return number;
    if (name == "defined") {
      const bool isBracketed = take("(");
      const Macro::State state = macros(word()).state;
      isFollowed = isFollowed && (!isBracketed || take(")"));
      return state == Macro::State::Unknown ? std::nullopt
                                            : Value(state == Macro::State::Defined ? 1 : 0);
    }
    if (take("(")) {
      rest = rest.drop_until([](char each) { return each == ')'; });
      take(")");
      return std::nullopt;
    }
    const Macro macro = macros(name);
    if (macro.state == Macro::State::Undefined)
      return name == "true" ? 1 : 0;
    return macro.state == Macro::State::Defined ? ConditionReader(macro.text, macros, depth).whole()
                                                : std::nullopt;
  }

  StringRef rest;
  MacroTable macros;
  unsigned depth;
  bool isFollowed = true;
};

std::string negationOf(StringRef test) {
  if (test.find_first_of("&|<>= ") != StringRef::npos)
    return ("!(" + test + ")").str();
  return test.starts_with("!") ? test.drop_front().str() : ("!" + test).str();
}

} // namespace

std::string conditionOf(const Directive &test) {
  if (!test.name.ends_with("def"))
    return test.argument.str();
  return ((test.name.ends_with("ndef") ? "!defined(" : "defined(") + test.argument + ")").str();
}

std::string conditionAt(llvm::ArrayRef<Directive> directives, size_t offset) {
  // For each open `#if`, the tests of its branches so far; an `#else` has an empty one.
  std::vector<std::vector<std::string>> open;
  for (const auto [at, directive] : llvm::enumerate(directives)) {
    if (directive.end > offset)
      break;
    const bool isGuard = directive.name == "ifndef" && at + 1 < directives.size() &&
                         directives[at + 1].name == "define" &&
                         directives[at + 1].argument.starts_with(directive.argument);
    if (directive.name.starts_with("if"))
      open.emplace_back();
    if (open.empty())
      continue;
    if (directive.name == "endif")
      open.pop_back();
    else if (directive.name.starts_with("if") || directive.name.starts_with("el"))
      open.back().push_back(isGuard || directive.name == "else" ? "" : conditionOf(directive));
  }
  std::vector<std::string> parts;
  for (const std::vector<std::string> &branches : open)
    for (const std::string &test : branches)
      if (!test.empty())
        parts.push_back(&test == &branches.back() ? "(" + test + ")" : negationOf(test));
  if (parts.size() == 1 && parts.front().starts_with('('))
    return parts.front().substr(1, parts.front().size() - 2);
  return llvm::join(parts, " && ");
}

std::optional<bool> valueOfCondition(StringRef condition, MacroTable macros) {
  const Value value = ConditionReader(condition, macros, 0).whole();
  return value ? std::optional(*value != 0) : std::nullopt;
}

} // namespace indexlint::frontend
