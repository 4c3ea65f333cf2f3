#include "checks/frontend/text/Directives.h"
#include "tool/fix/rewrites/Rewrites.h"
#include "tool/fix/syntax/LocalStyle.h"
#include "tool/fix/syntax/Names.h"
#include "tool/fix/syntax/Statements.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <algorithm>

namespace indexlint::fix {
namespace {

/// Threads that exchange values must all take part. The analysis does not see into every library,
/// so the names are enough to object.
bool looksCollective(const frontend::Tokens &tokens, frontend::Span span) {
  constexpr llvm::StringLiteral kSigns[] = {"sync", "shfl", "ballot", "warp", "reduce", "scan"};
  for (size_t token = span.first; token <= span.last; ++token) {
    const bool isCalled =
        tokens[endOfTemplateArguments(tokens, token + 1).value_or(token) + 1] == "(";
    const auto isInName = [&](llvm::StringRef sign) {
      return tokens[token].contains_insensitive(sign);
    };
    if (tokens[token] == "cub" || (isCalled && llvm::any_of(kSigns, isInName)))
      return true;
  }
  return false;
}

/// The block in which a variable can be used, be it declared there or in the block's head.
std::optional<size_t> scopeOf(const frontend::Tokens &tokens, size_t variable) {
  const std::optional<size_t> parent = tokens.parent(variable);
  if (parent && tokens[*parent] == "(" && tokens[tokens.skip(*parent)] == "{")
    return tokens.skip(*parent);
  return blockAround(tokens, variable);
}

class GuardWriter {
public:
  GuardWriter(const frontend::Tokens &tokens, const GuardRequest &request, size_t block)
      : tokens(tokens), bounds(request.bounds), position(request.position), faults(request.faults),
        obstacles(request.obstacles), followsSync(request.followsSync),
        precedesSync(request.precedesSync), block(block), statements(statementsOf(tokens, block)),
        style(tokens), step(indentStepAt(tokens, block + 1)) {}

  std::optional<Replacements> write() const {
    const std::vector<frontend::Span> runs = faultyRuns();
    if (runs.empty() || llvm::any_of(runs, [&](frontend::Span run) { return hasObstacle(run); }))
      return std::nullopt;
    if (precedesSync ? !llvm::all_of(runs, [&](frontend::Span run) { return onlyStores(run); })
                     : !maySkip({runs.front().first, runs.back().last}))
      return std::nullopt;
    // What has a condition of its own may be meant for threads beyond the bound.
    const bool mayLeave = !precedesSync && runs.size() == 1 &&
                          isBodyOfVoidFunction(tokens, block) &&
                          !hasObstacle({runs.front().first, statements.back().last}) &&
                          !hasControlWithin(runs.front().last, statements.back().last + 1);
    // After `at += offset`, the same comparison would turn away threads that have work.
    if (const std::optional<frontend::Span> change = changeOfBoundsBefore(runs.back().first)) {
      const frontend::Span rest{std::min(change->first, runs.front().first), runs.front().last};
      const bool isSafe = mayLeave && maySkip(rest) && !hasObstacle(rest) &&
                          !hasControlWithin(rest.first - 1, runs.front().first);
      return isSafe ? leaveBefore(rest) : std::nullopt;
    }
    if (mayLeave)
      return leaveBefore(runs.front());
    Replacements replacements;
    for (const frontend::Span run : runs) {
      if (!canBeEnclosed(run))
        return std::nullopt;
      llvm::append_range(replacements, enclose(run));
    }
    return replacements;
  }

private:
  bool isFaulty(frontend::Span span) const {
    return llvm::any_of(faults,
                        [&](size_t fault) { return fault > position && span.contains(fault); });
  }

  bool hasObstacle(frontend::Span span) const {
    return llvm::any_of(obstacles, [&](size_t write) { return span.contains(write); });
  }

  /// Whether the statements call nothing, and change no variable that outlives them.
  bool onlyStores(frontend::Span run) const {
    std::vector<llvm::StringRef> own;
    for (const frontend::Span statement : statements)
      if (const auto declaration =
              run.contains(statement.first) ? asDeclaration(tokens, statement) : std::nullopt)
        for (const Declarator &declarator : declaration->declarators)
          own.push_back(tokens[declarator.name]);
    for (size_t token = run.first; token <= run.last; ++token)
      if (tokens.isName(token) && isAssigned(tokens, token) &&
          !llvm::is_contained(own, tokens[token]))
        return false;
    return callsIn(tokens, run).empty();
  }

  /// Whether some threads may leave out these statements and those that follow.
  bool maySkip(frontend::Span span) const {
    return !looksCollective(tokens, {span.first, statements.back().last}) &&
           (!followsSync || callsIn(tokens, span).empty());
  }

  bool hasControlWithin(size_t after, size_t before) const {
    return llvm::any_of(statements, [&](frontend::Span statement) {
      return statement.first > after && statement.last < before && isControl(tokens, statement);
    });
  }

  /// The first statement that changes a position or an extent, if it comes before a token.
  std::optional<frontend::Span> changeOfBoundsBefore(size_t limit) const {
    for (const frontend::Span statement : statements)
      for (size_t token = statement.first; token <= statement.last && token < limit; ++token)
        for (const Remedy::Bound &bound : bounds)
          if (statement.first > position && isAssigned(tokens, token) &&
              (tokens[token] == bound.position || tokens[token] == bound.extent))
            return statement;
    return std::nullopt;
  }

  /// The stretches of statements that a guard must cover: the faulty ones, and whatever uses a
  /// variable that those declare.
  std::vector<frontend::Span> faultyRuns() const {
    std::vector<frontend::Span> runs;
    std::vector<llvm::StringRef> declared;
    for (const frontend::Span statement : statements) {
      const auto isUsed = [&](llvm::StringRef name) { return tokens.mentions(statement, name); };
      const bool depends = llvm::any_of(declared, isUsed);
      if (!depends && !isFaulty(statement))
        continue;
      if (runs.empty() || (!depends && hasControlWithin(runs.back().last, statement.first))) {
        runs.push_back(statement);
        declared.clear();
      }
      runs.back().last = statement.last;
      for (const frontend::Span member : statements)
        if (const auto declaration =
                runs.back().contains(member.first) ? asDeclaration(tokens, member) : std::nullopt)
          for (const Declarator &declarator : declaration->declarators)
            if (!llvm::is_contained(declared, tokens[declarator.name]))
              declared.push_back(tokens[declarator.name]);
    }
    return runs;
  }

  std::string head(llvm::StringRef comparison, llvm::StringRef junction) const {
    std::vector<std::string> tests;
    for (const Remedy::Bound &bound : bounds)
      tests.push_back(bound.position + comparison.str() + bound.extent);
    return style.ifHead(llvm::join(tests, junction));
  }

  /// Without the first line's indentation, and without the last line's end.
  std::string exitAt(const std::string &indent) const {
    const std::string test = head(" >= ", " || ");
    const std::string indented = "\n" + indent + step + "return;";
    if (style.body == LocalStyle::Body::Braced)
      return test + style.openingBrace(indent) + indented + "\n" + indent + "}";
    return test + (style.body == LocalStyle::Body::NextLine ? indented : " return;");
  }

  /// As early as it skips nothing but declarations that call nothing.
  std::optional<Replacements> leaveBefore(frontend::Span run) const {
    if (run.contains(position))
      return splitDeclaration(*statementAt(tokens, run.first));
    frontend::Span previous{block, block};
    for (const frontend::Span statement : statements)
      if (statement.last < run.first &&
          (statement.first <= position || !asDeclaration(tokens, statement) ||
           !callsIn(tokens, statement).empty()))
        previous = statement;
    const std::optional<size_t> lineEnd = tokens.lineEndAfter(previous.last);
    if (!lineEnd)
      return Replacements{
          insertion(tokens.end(previous.last), " " + head(" >= ", " || ") + " return;")};
    // The guard is for every configuration, not only for that of the statement before it.
    const llvm::StringRef gap = tokens.gapAfter(previous.last);
    size_t offset = *lineEnd;
    for (const frontend::Directive &directive : frontend::scanDirectives(gap))
      if (directive.name == "endif")
        offset = tokens.end(previous.last) + gap.find('\n', directive.end);
    const std::string indent = tokens.indentOf(previous.last + 1).str();
    return Replacements{insertion(offset + 1, indent + exitAt(indent) + "\n")};
  }

  /// For `int at = ..., value = in[at];`.
  std::optional<Replacements> splitDeclaration(frontend::Span statement) const {
    const std::optional<VariableDeclaration> declaration = asDeclaration(tokens, statement);
    if (!declaration)
      return std::nullopt;
    const auto faulty = llvm::find_if(declaration->declarators,
                                      [&](const Declarator &each) { return isFaulty(each.span); });
    if (faulty == declaration->declarators.end() || faulty->span.contains(position))
      return std::nullopt;
    const size_t comma = faulty->span.first - 1;
    const std::string indent = tokens.indentOf(statement.first).str();
    const std::string resumed =
        indent + exitAt(indent) + "\n" + indent + tokens.spelling(declaration->type).str() + " ";
    // Comments after the comma stay where they are.
    const llvm::StringRef gap = tokens.gapAfter(comma);
    const size_t blanks = gap.size() - gap.rtrim(" \t").size();
    return Replacements{replacementOf(tokens, {comma, comma}, ";"),
                        {tokens.begin(comma + 1) - blanks, blanks,
                         (tokens.startsLine(comma + 1) ? "" : "\n") + resumed}};
  }

  /// Braces cannot cross `#if`, and a thread that skips a `return` or a label goes astray.
  bool canBeEnclosed(frontend::Span run) const {
    const auto jumps = [&](frontend::Span statement) {
      return run.contains(statement.first) &&
             (llvm::is_contained({"return", "case", "default"}, tokens[statement.first]) ||
              (tokens[statement.first + 1] == ":" && !tokens.spells(statement.first + 1, "::")));
    };
    const auto isPragma = [](const frontend::Directive &directive) {
      return directive.name == "pragma";
    };
    // An `if` at the end of a function may return by each of its branches.
    const bool endsInReturn = run.last == statements.back().last &&
                              tokens.mentions(run, "return") &&
                              !isBodyOfVoidFunction(tokens, block);
    return !run.contains(position) && !endsInReturn && llvm::none_of(statements, jumps) &&
           llvm::all_of(frontend::scanDirectives(tokens.spelling(run)), isPragma);
  }

  void indentLinesWithin(frontend::Span run, Replacements &replacements) const {
    for (size_t token = run.first; token < run.last; ++token) {
      const llvm::StringRef gap = tokens.gapAfter(token);
      for (size_t at = gap.find('\n'); at != llvm::StringRef::npos; at = gap.find('\n', at + 1))
        if (!gap.substr(at + 1).starts_with('\n') && !gap.substr(at + 1).starts_with('#'))
          replacements.push_back(insertion(tokens.end(token) + at + 1, step));
    }
  }

  Replacements enclose(frontend::Span run) const {
    const std::string test = head(" < ", " && ");
    const bool isSingle = statementAt(tokens, run.first)->last == run.last &&
                          !isControl(tokens, run) && !asDeclaration(tokens, run);
    const bool needsBraces = !isSingle || style.body == LocalStyle::Body::Braced;
    const size_t begin = tokens.begin(run.first);
    if (!needsBraces && style.body == LocalStyle::Body::SameLine &&
        !tokens.spelling(run).contains('\n'))
      return {insertion(begin, test + " ")};
    const std::optional<size_t> lineEnd = tokens.lineEndAfter(run.last);
    if (!lineEnd || !tokens.startsLine(run.first))
      return {insertion(begin, test + " { "), insertion(tokens.end(run.last), " }")};

    // A `#pragma unroll` or a NOLINTNEXTLINE belongs to the statement below it.
    const std::string indent = tokens.indentOf(run.first).str();
    const llvm::StringRef above = tokens.gapAfter(run.first - 1).drop_back(indent.size() + 1);
    const llvm::StringRef lineAbove = above.rsplit('\n').second;
    const bool isAttached = lineAbove.contains("#pragma") || lineAbove.contains("NOLINTNEXTLINE");
    const size_t lineStart = begin - indent.size();
    Replacements replacements{
        insertion(lineStart - (isAttached ? lineAbove.size() + 1 : 0),
                  indent + test + (needsBraces ? style.openingBrace(indent) : "") + "\n")};
    if (isAttached && !lineAbove.starts_with('#'))
      replacements.back().text += step;
    replacements.push_back(insertion(lineStart, step));
    indentLinesWithin(run, replacements);
    if (needsBraces)
      replacements.push_back(insertion(*lineEnd + 1, indent + "}\n"));
    return replacements;
  }

  const frontend::Tokens &tokens;
  llvm::ArrayRef<Remedy::Bound> bounds;
  size_t position;
  llvm::ArrayRef<size_t> faults;
  llvm::ArrayRef<size_t> obstacles;
  bool followsSync;
  bool precedesSync;
  size_t block;
  std::vector<frontend::Span> statements;
  LocalStyle style;
  std::string step;
};

} // namespace

std::optional<Replacements> insertGuard(const frontend::Tokens &tokens,
                                        const GuardRequest &request) {
  const std::optional<size_t> block = scopeOf(tokens, request.position);
  if (!block || !tokens.partner(*block) ||
      !llvm::all_of(request.bounds, [&](const Remedy::Bound &bound) {
        return meansKernelParameter(tokens, request.position, bound.extent);
      }))
    return std::nullopt;
  return GuardWriter(tokens, request, *block).write();
}

} // namespace indexlint::fix
