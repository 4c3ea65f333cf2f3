#include "checks/frontend/recover/Repairs.h"

#include "llvm/ADT/StringSet.h"

namespace indexlint::frontend {
namespace {

namespace tok = clang::tok;

class DeclarationRepair {
public:
  explicit DeclarationRepair(TokenEdits &edits) : edits(edits), tokens(edits.tokens) {}

  /// The declarations up to the end of a namespace, of a class or of the file.
  void repairAll(size_t at, size_t end, llvm::StringRef className) {
    while (at < end)
      at = tokens.isOwn(at) ? repairOne(at, end, className) : tokens.skip(at);
  }

private:
  size_t skipTemplateHeaders(size_t at) const {
    while (tokens[at].is(tok::kw_template)) {
      ++at;
      for (int depth = 0; tokens[at].isNot(tok::eof) && (depth > 0 || tokens[at].is(tok::less));
           at = tokens.skip(at))
        depth += tokens[at].is(tok::less)             ? 1
                 : tokens[at].is(tok::greater)        ? -1
                 : tokens[at].is(tok::greatergreater) ? -2
                                                      : 0;
    }
    return at;
  }

  /// `REGISTER(name);` declares nothing that is needed, and `TEST(name) { ... }` is a function.
  std::optional<size_t> repairMacroCall(size_t at, llvm::StringRef className) {
    const llvm::StringRef name = tokens.nameAt(at);
    if (!looksLikeMacro(name) || name == className)
      return std::nullopt;
    const size_t after = tokens[at + 1].is(tok::l_paren) ? tokens.skip(at + 1) : at + 1;
    const bool hasBody = tokens[after].is(tok::l_brace);
    const bool standsAlone = tokens[after].isOneOf(tok::semi, tok::r_brace, tok::eof) ||
                             !tokens.isOwn(after) ||
                             (after > at + 1 && tokens[after].isNot(tok::l_paren));
    if (!hasBody && !standsAlone)
      return std::nullopt;
    edits.drop(at, after);
    edits.noteAbsent(at);
    if (!hasBody)
      return after;
    edits.insertBefore(at, "static void " + name.str() + "$" + std::to_string(at) + " ( )");
    return tokens.skip(after);
  }

  /// Gives the position after the declaration.
  size_t repairOne(size_t first, size_t end, llvm::StringRef className) {
    if (tokens[first].isAnnotation() || tokens[first].is(tok::semi))
      return first + 1;
    if (tokens[first + 1].is(tok::colon) &&
        tokens[first].isOneOf(tok::kw_public, tok::kw_protected, tok::kw_private))
      return first + 2;
    if (const std::optional<size_t> after = repairMacroCall(first, className))
      return *after;
    const size_t start = skipTemplateHeaders(first);
    const size_t stop = dropMacrosAmongSpecifiers(edits, start, className);
    if (stop > start &&
        tokens[stop].isOneOf(tok::kw_template, tok::kw_public, tok::kw_protected, tok::kw_private))
      return stop;
    for (size_t at = stop; at < end; at = tokens.skip(at)) {
      if (tokens[at].is(tok::semi))
        return at + 1;
      if (tokens[at].is(tok::l_paren))
        repairParameters(at);
      if (tokens[at].isNot(tok::l_brace))
        continue;
      const size_t after = tokens.skip(at);
      const BraceKind kind = kindOfBrace(tokens, start, at);
      if (kind != BraceKind::Code) {
        const llvm::StringRef name =
            kind == BraceKind::Class ? nameOfClass(start, stop) : llvm::StringRef();
        const size_t depth = enclosing.size();
        if (kind == BraceKind::Class)
          classes.insert(name);
        for (size_t word = start; kind == BraceKind::Namespace && word < at; ++word)
          if (tokens[word].is(tok::identifier))
            namespaces.insert(enclosing.emplace_back(tokens.nameAt(word)));
        repairAll(at + 1, after - 1, name);
        enclosing.resize(depth);
      }
      // The braces of a member's initialiser are followed by the next one, or by the body.
      if (kind == BraceKind::Class || tokens[after].isOneOf(tok::comma, tok::l_brace))
        continue;
      if (kind == BraceKind::Code && className.empty() && tokens[stop].is(tok::l_paren))
        freeMethod(first, start, stop, at);
      return after;
    }
    return end;
  }

  llvm::StringRef nameOfClass(size_t start, size_t stop) const {
    llvm::StringRef name = "$";
    for (size_t at = start; at < stop;
         at = tokens.skipTemplateArguments(at).value_or(tokens.skip(at)))
      if (tokens[at].is(tok::identifier) && tokens.nameAt(at) != "final")
        name = tokens.nameAt(at);
    return name;
  }

  void repairParameters(size_t open) {
    for (size_t at = open; at + 1 < tokens.skip(open); at = at == open ? at + 1 : tokens.skip(at))
      if (at == open || tokens[at].is(tok::comma))
        dropMacrosAmongSpecifiers(edits, at + 1);
    // Such as `NOEXCEPT` or `OVERRIDE`.
    size_t after = tokens.skip(open);
    after += tokens[after].is(tok::kw_const) ? 1 : 0;
    if (looksLikeMacro(tokens.nameAt(after)) &&
        tokens[after + 1].isOneOf(tok::l_brace, tok::semi)) {
      edits.drop(after, after + 1);
      edits.noteAbsent(after);
    }
  }

  /// A method of a class that is not in sight becomes a function, and its members absent names.
  void freeMethod(size_t first, size_t start, size_t parameters, size_t body) {
    size_t declarator = start;
    while (declarator < parameters && (tokens[declarator].isNot(tok::identifier) ||
                                       tokens.skipQualifiedName(declarator) != parameters))
      declarator = tokens.skip(declarator);
    std::vector<size_t> scopes;
    size_t name = declarator;
    for (size_t next = tokens.skipTemplateArguments(name + 1).value_or(name + 1);
         next < parameters && tokens[next].is(tok::coloncolon);
         next = tokens.skipTemplateArguments(name + 1).value_or(name + 1))
      scopes.push_back(std::exchange(name, next + 1));
    if (scopes.empty() || classes.contains(tokens.nameAt(scopes.back())))
      return;
    const size_t owner = scopes.back();
    for (const size_t scope : llvm::ArrayRef(scopes).drop_while(
             [&](size_t each) { return llvm::is_contained(enclosing, tokens.nameAt(each)); })) {
      const bool isNamespace = namespaces.contains(tokens.nameAt(scope));
      if (!isNamespace && !classes.contains(tokens.nameAt(scope)))
        edits.noteAbsent(scope);
      edits.insertBefore(first, "namespace " + std::string(isNamespace ? "" : "$") +
                                    tokens.nameAt(scope).str() + " {");
      edits.insertBefore(tokens.skip(body), "}");
    }
    edits.drop(declarator, name);
    edits.drop(name + 1, parameters);
    if (tokens.nameAt(name) == tokens.nameAt(owner)) {
      edits.drop(name, name + 1);
      edits.insertBefore(name, "void $" + tokens.nameAt(name).str());
    }
    if (tokens[tokens.skip(parameters)].isNot(tok::arrow))
      edits.drop(tokens.skip(parameters), body);
    mergeTemplateHeaders(first, start);
    for (size_t at = body; at < tokens.skip(body); ++at)
      if (tokens[at].is(tok::kw_this)) {
        const bool namesMember = tokens[at + 1].is(tok::arrow);
        edits.drop(at, at + (!namesMember ? 1 : tokens[at + 2].is(tok::kw_template) ? 3 : 2));
        if (!namesMember)
          edits.insertBefore(at, "$this");
      }
  }

  /// The class's parameters become the function's, and an empty list goes.
  void mergeTemplateHeaders(size_t first, size_t start) {
    for (size_t at = first; at < start; ++at) {
      if (tokens[at].is(tok::kw_template) && tokens[at + 2].is(tok::greater)) {
        edits.drop(at, at + 3);
      } else if (tokens[at].is(tok::greater) && tokens[at + 1].is(tok::kw_template) &&
                 !edits.drops(at)) {
        edits.drop(at, at + 3);
        edits.insertBefore(at, ",");
      }
    }
  }

  TokenEdits &edits;
  const TokenStream &tokens;
  llvm::StringSet<> classes;
  llvm::StringSet<> namespaces;
  std::vector<llvm::StringRef> enclosing;
};

} // namespace

void repairDeclarations(TokenEdits &edits) {
  DeclarationRepair(edits).repairAll(0, edits.tokens.size() - 1, {});
}

} // namespace indexlint::frontend
