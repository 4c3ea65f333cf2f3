#include "tool/fix/Uses.h"

#include "checks/frontend/text/Directives.h"
#include "tool/fix/syntax/Names.h"
#include "tool/fix/syntax/Statements.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace indexlint::fix {
namespace {

constexpr unsigned kLongestChain = 8;

struct Mention {
  const SourceFile *file = nullptr;
  size_t token = 0;
};

struct Mentions {
  std::vector<Mention> inCode;
  /// The names of the macros that have it in their bodies.
  std::vector<std::string> inMacros;
};

bool isMember(const frontend::Tokens &tokens, size_t token) {
  return tokens[token - 1] == "." || tokens.spells(token - 2, "->");
}

bool isBeforeArguments(const frontend::Tokens &tokens, size_t name) {
  return tokens[endOfTemplateArguments(tokens, name + 1).value_or(name) + 1] == "(";
}

/// From the last `;` or brace before a token up to the next.
frontend::Span stretchAround(const frontend::Tokens &tokens, size_t token) {
  while (tokens.parent(token) && tokens.parent(token) != blockAround(tokens, token))
    token = *tokens.parent(token);
  frontend::Span span{token, token};
  while (!llvm::is_contained({"", ";", "{", "}"}, tokens[span.first - 1]))
    --span.first;
  while (span.last + 1 < tokens.size() && !llvm::is_contained({";", "}"}, tokens[span.last]))
    span.last = std::min(tokens.skip(span.last), tokens.size() - 1);
  return span;
}

class UseChecker {
public:
  UseChecker(const Vetting &vetting, const Patch &patch, Sources &sources)
      : vetting(vetting), patch(patch), sources(sources) {}

  /// For a token in a kernel, or in a helper that one kernel calls once.
  bool servesOnlyKnownLaunches(Mention at, unsigned depth = 0) {
    const std::optional<FunctionText> function = functionAround(at.file->tokens, at.token);
    if (!function || depth == kLongestChain)
      return false;
    const std::string name = at.file->tokens[function->name].str();
    if (const auto launches = vetting.launches.find(name); launches != vetting.launches.end())
      return isNamedOnlyAt(name, /*isMacro=*/false, launches->second, 0);
    const std::optional<Mention> call = onlyUseOf(name);
    return call && servesOnlyKnownLaunches(*call, depth + 1);
  }

  /// For a token in a value that goes into a launch's configuration, through variables and results
  /// that are each used once.
  bool servesOnlyOneGrid(Mention at, unsigned depth = 0) {
    const frontend::Tokens &tokens = at.file->tokens;
    const frontend::Span statement = stretchAround(tokens, at.token);
    const std::optional<FunctionText> function = functionAround(tokens, at.token);
    if (!function || depth == kLongestChain)
      return false;
    if (isLaunch(*at.file, statement))
      return true;
    const std::optional<Mention> use = tokens[statement.first] == "return"
                                           ? onlyUseOf(tokens[function->name])
                                           : onlyReadOf(*at.file, *function, statement, at.token);
    return use && servesOnlyOneGrid(*use, depth + 1);
  }

private:
  Mentions mentionsOf(llvm::StringRef name) {
    Mentions mentions;
    for (const std::string &path : vetting.files) {
      const SourceFile *file = sources.open(path);
      if (file == nullptr || !llvm::StringRef(file->text).contains(name))
        continue;
      for (const size_t token : llvm::seq(file->tokens.size()))
        if (file->tokens[token] == name)
          mentions.inCode.push_back({file, token});
      for (const frontend::Directive &directive : frontend::scanDirectives(file->text))
        if (const frontend::Tokens body(directive.argument);
            directive.name == "define" && body.size() > 1 &&
            body.mentions({1, body.size() - 1}, name))
          mentions.inMacros.push_back(body[0].str());
    }
    return mentions;
  }

  bool holds(const SourceFile &file, frontend::Span span, llvm::ArrayRef<Place> launches) {
    return llvm::any_of(launches, [&](const Place &launch) {
      const std::optional<Anchor> anchor =
          sources.open(launch.file) == &file ? sources.anchorOf(launch, patch) : std::nullopt;
      return anchor && span.contains(anchor->first);
    });
  }

  bool isLaunch(const SourceFile &file, frontend::Span statement) {
    return llvm::any_of(llvm::make_second_range(vetting.launches),
                        [&](const auto &launches) { return holds(file, statement, launches); });
  }

  /// A kernel's name before a `(` declares it, or is another function's.
  bool isNamedOnlyAt(llvm::StringRef name, bool isMacro, llvm::ArrayRef<Place> launches,
                     unsigned depth) {
    const Mentions mentions = mentionsOf(name);
    return depth < kLongestChain &&
           llvm::all_of(
               mentions.inCode,
               [&](const Mention &mention) {
                 const frontend::Tokens &tokens = mention.file->tokens;
                 return isMember(tokens, mention.token) ||
                        (!isMacro && isBeforeArguments(tokens, mention.token)) ||
                        holds(*mention.file, stretchAround(tokens, mention.token), launches);
               }) &&
           llvm::all_of(
               mentions.inMacros,
               [&](const std::string &macro) {
                 return isNamedOnlyAt(macro, /*isMacro=*/true, launches, depth + 1);
               });
  }

  /// Of a function, apart from its declarations.
  std::optional<Mention> onlyUseOf(llvm::StringRef name) {
    Mentions mentions = mentionsOf(name);
    llvm::erase_if(mentions.inCode, [](const Mention &mention) {
      const frontend::Tokens &tokens = mention.file->tokens;
      const frontend::Span around = stretchAround(tokens, mention.token);
      return !functionAround(tokens, mention.token) && isBeforeArguments(tokens, mention.token) &&
             !tokens.mentions({around.first, mention.token}, "=");
    });
    return mentions.inMacros.empty() && mentions.inCode.size() == 1
               ? std::optional(mentions.inCode.front())
               : std::nullopt;
  }

  /// Of the local variable that a statement puts a value in.
  std::optional<Mention> onlyReadOf(const SourceFile &file, const FunctionText &function,
                                    frontend::Span statement, size_t value) {
    const frontend::Tokens &tokens = file.tokens;
    std::optional<size_t> target;
    if (const std::optional<VariableDeclaration> declaration = asDeclaration(tokens, statement)) {
      for (const Declarator &declarator : declaration->declarators)
        if (declarator.span.contains(value))
          target = declarator.name;
    } else if (isSet(tokens, statement.first) && isLocal(tokens, statement.first)) {
      target = statement.first;
    }
    if (!target || !mentionsOf(tokens[*target]).inMacros.empty())
      return std::nullopt;
    std::vector<Mention> reads;
    for (size_t token = function.body; token < tokens.skip(function.body); ++token)
      if (tokens[token] == tokens[*target] && token != *target && !isMember(tokens, token) &&
          !isSet(tokens, token) && !isDeclared(tokens, token))
        reads.push_back({&file, token});
    return reads.size() == 1 ? std::optional(reads.front()) : std::nullopt;
  }

  /// As in `blocks = ...` and `grid.x = ...`.
  static bool isSet(const frontend::Tokens &tokens, size_t name) {
    const size_t next = name + (tokens[name + 1] == "." ? 3 : 1);
    return tokens.isName(name) && tokens[next] == "=" && !tokens.spells(next, "==");
  }

  static bool isDeclared(const frontend::Tokens &tokens, size_t name) {
    const auto declaration = asDeclaration(tokens, stretchAround(tokens, name));
    return declaration &&
           std::ranges::count(declaration->declarators, name, &Declarator::name) != 0;
  }

  static bool isLocal(const frontend::Tokens &tokens, size_t name) {
    for (size_t token = functionAround(tokens, name)->body; token < name; ++token)
      if (tokens[token] == tokens[name] && tokens[token - 1] != "&" && isDeclared(tokens, token))
        return true;
    return false;
  }

  const Vetting &vetting;
  const Patch &patch;
  Sources &sources;
};

} // namespace

bool hasNoOtherUse(const Mark &mark, const Vetting &vetting, const Patch &patch, Sources &sources) {
  const SourceFile &file = *sources.open(mark.path);
  // An insertion lies between tokens.
  const auto all = llvm::seq(file.tokens.size());
  const size_t token = *std::partition_point(
      all.begin(), all.end() - 1, [&](size_t each) { return file.tokens.end(each) <= mark.begin; });
  UseChecker checker(vetting, patch, sources);
  if (mark.kind == EditMark::Kind::RoundUp)
    return checker.servesOnlyOneGrid({&file, token});
  return mark.kind == EditMark::Kind::Swap || checker.servesOnlyKnownLaunches({&file, token});
}

} // namespace indexlint::fix
