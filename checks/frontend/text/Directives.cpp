#include "checks/frontend/text/Directives.h"

#include "checks/frontend/text/Lexer.h"

#include "clang/Lex/DependencyDirectivesScanner.h"
#include "llvm/ADT/STLExtras.h"

namespace indexlint::frontend {
namespace {

llvm::StringRef withoutDelimiters(llvm::StringRef header) {
  const bool isDelimited = (header.starts_with('<') && header.ends_with('>')) ||
                           (header.starts_with('"') && header.ends_with('"'));
  return isDelimited ? header.slice(1, header.size() - 1) : "";
}

} // namespace

llvm::StringRef Directive::includedName() const {
  return name == "include" ? withoutDelimiters(argument) : "";
}

std::vector<Directive> scanDirectives(llvm::StringRef text) {
  std::vector<Directive> directives;
  bool isLeading = true;
  for (const Lexeme &lexeme : lexCode(text)) {
    const llvm::StringRef spelling = lexeme.spelling;
    isLeading = isLeading && lexeme.isInDirective;
    if (!lexeme.isInDirective)
      continue;
    if (lexeme.startsDirective) {
      directives.push_back({spelling.drop_front(), spelling.drop_front(), 0, isLeading});
    } else if (Directive &last = directives.back(); last.name.empty()) {
      last.name = spelling;
      last.argument = spelling.take_back(0);
    } else {
      const char *begin = last.argument.empty() ? spelling.begin() : last.argument.begin();
      last.argument = llvm::StringRef(begin, spelling.end() - begin);
    }
    directives.back().end = spelling.end() - text.begin();
  }
  return directives;
}

std::vector<llvm::StringRef> includedNames(llvm::StringRef text) {
  namespace scan = clang::dependency_directives_scan;
  // The scanner needs a zero after the text.
  const std::string copy = text.str();
  llvm::SmallVector<scan::Token> tokens;
  llvm::SmallVector<scan::Directive> directives;
  clang::scanSourceForDependencyDirectives(copy, tokens, directives);
  std::vector<llvm::StringRef> names;
  for (const scan::Directive &directive : directives) {
    // `#`, `include`, the name and the line's end.
    if (directive.Kind == scan::pp_include && directive.Tokens.size() > 3)
      names.push_back(
          withoutDelimiters(text.substr(directive.Tokens[2].Offset, directive.Tokens[2].Length)));
  }
  return names;
}

} // namespace indexlint::frontend
