// What a kernel needs is found by name, not through the AST: a name also leads to what templates
// and macros use only when they are expanded, at the price of keeping a namesake now and then.

#include "runtime-verify/compile/Excerpt.h"

#include "checks/support/files/SourceText.h"
#include "runtime-verify/compile/DeviceUnit.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringSet.h"

#include <map>

namespace indexlint::runtime {
namespace {

/// Bytes of one file.
struct Span {
  clang::FileID file;
  unsigned begin = 0;
  unsigned end = 0;
};

/// A declaration at namespace scope, or several that share their text.
struct Item {
  Span span;
  std::vector<llvm::StringRef> names;
  bool isAlwaysNeeded = false;
  bool isHostFunction = false;
  bool isDeviceFunction = false;
  bool isKept = false;
};

bool runsOnDevice(const clang::FunctionDecl &function) {
  return function.hasAttr<clang::CUDADeviceAttr>() || function.hasAttr<clang::CUDAGlobalAttr>() ||
         function.isConstexpr();
}

llvm::StringRef identifierOf(const clang::NamedDecl &declaration) {
  return declaration.getIdentifier() != nullptr ? declaration.getName() : "";
}

class Cutter {
public:
  explicit Cutter(const DeviceUnit &unit)
      : unit(unit), sources(unit.compiler->getSourceManager()),
        language(unit.compiler->getLangOpts()) {
    collect(*unit.compiler->getASTContext().getTranslationUnitDecl());
  }

  /// Keeps all that the names in a piece of code lead to.
  void keepFor(const std::string &code) {
    mentionAll(code, /*byDeviceFunction=*/true);
    for (bool hasChanged = true; std::exchange(hasChanged, false);)
      for (Item &item : items)
        if (!item.isKept && isNeeded(item)) {
          item.isKept = hasChanged = true;
          keep(item.span);
          mentionAll(textOf(item.span).str(), item.isDeviceFunction);
        }
  }

  std::string print(clang::FileID file) {
    const std::string original = originalText(file);
    const llvm::StringRef text = original;
    std::map<unsigned, std::string> inlined;
    for (const Span &directive : directivesOf(file)) {
      const llvm::StringRef words = textOf(directive).drop_front().ltrim();
      if (llvm::is_contained(unit.userIncludes, sources.getComposedLoc(file, directive.begin))) {
        keptBytes(file).reset(directive.begin, directive.end);
        if (const std::optional<clang::FileID> header = headerEnteredAt(directive))
          inlined[directive.begin] = print(*header);
      } else if (!words.starts_with("pragma") || words.contains("pack")) {
        keep(directive);
      }
    }
    std::string printed;
    const llvm::BitVector &isKept = keptBytes(file);
    for (unsigned offset = 0; offset != text.size(); ++offset) {
      if (const auto header = inlined.find(offset); header != inlined.end())
        printed += header->second;
      if (!isKept[offset])
        continue;
      printed += text[offset];
      if (offset + 1 == text.size() || !isKept[offset + 1])
        printed += text.substr(offset + 1).starts_with("\n#") ? "\n" : "\n\n";
    }
    return printed;
  }

private:
  llvm::StringRef textOf(const Span &span) const {
    return sources.getBufferData(span.file).slice(span.begin, span.end);
  }
  /// Clang reads a respelling of nvcc's dialect, in which every byte keeps its offset.
  std::string originalText(clang::FileID file) const {
    const llvm::StringRef respelled = sources.getBufferData(file);
    const std::optional<std::string> original = llvm::expectedToOptional(
        support::readSource(sources.getFileEntryRefForID(file)->getName()));
    return original && original->size() == respelled.size() ? *original : respelled.str();
  }
  llvm::BitVector &keptBytes(clang::FileID file) {
    return kept.try_emplace(file, sources.getBufferData(file).size()).first->second;
  }
  void keep(const Span &span) { keptBytes(span.file).set(span.begin, span.end); }

  /// With a semicolon that follows. Nothing outside the user's files.
  std::optional<Span> spanOf(clang::SourceLocation first, clang::SourceLocation last) const {
    first = sources.getExpansionLoc(first);
    last = sources.getExpansionRange(last).getEnd();
    if (first.isInvalid() || sources.isInSystemHeader(first) ||
        !sources.isWrittenInSameFile(first, last))
      return std::nullopt;
    if (const auto next = clang::Lexer::findNextToken(last, sources, language);
        next && next->is(clang::tok::semi))
      last = next->getLocation();
    const Span span{sources.getFileID(first), sources.getFileOffset(first),
                    sources.getFileOffset(last) +
                        clang::Lexer::MeasureTokenLength(last, sources, language)};
    return span.begin < span.end ? std::optional(span) : std::nullopt;
  }

  void keepBraces(const clang::Decl &scope, clang::SourceLocation closing) {
    if (std::optional<Span> opening = spanOf(scope.getBeginLoc(), closing)) {
      const size_t brace = textOf(*opening).find('{');
      // The braces come from macros if there is none in the text before the first declaration.
      if (scope.getBeginLoc().isMacroID() || brace == llvm::StringRef::npos)
        opening = spanOf(scope.getBeginLoc(), scope.getBeginLoc());
      else
        opening->end = opening->begin + brace + 1;
      keep(*opening);
      keep(*spanOf(closing, closing));
    }
  }

  void collect(const clang::DeclContext &scope) {
    for (const clang::Decl *declaration : scope.decls()) {
      const auto *linkage = llvm::dyn_cast<clang::LinkageSpecDecl>(declaration);
      if (declaration->isImplicit() || sources.isInSystemHeader(declaration->getLocation()))
        continue;
      if (llvm::isa<clang::NamespaceDecl>(declaration) ||
          (linkage != nullptr && linkage->hasBraces())) {
        keepBraces(*declaration, declaration->getEndLoc());
        collect(*llvm::cast<clang::DeclContext>(declaration));
      } else if (linkage == nullptr) {
        add(*declaration, declaration->getBeginLoc());
      } else if (!linkage->decls_empty()) {
        add(**linkage->decls_begin(), linkage->getBeginLoc());
      }
    }
  }

  void add(const clang::Decl &declaration, clang::SourceLocation first) {
    for (const clang::Attr *attribute : declaration.attrs())
      if (!attribute->isInherited() && attribute->getLocation().isValid() &&
          sources.isBeforeInTranslationUnit(attribute->getLocation(), first))
        first = attribute->getLocation();
    const std::optional<Span> span = spanOf(first, declaration.getEndLoc());
    if (!span)
      return;
    if (items.empty() || items.back().span.file != span->file ||
        items.back().span.end <= span->begin)
      items.emplace_back().span = *span;
    Item &item = items.back();
    item.span.begin = std::min(item.span.begin, span->begin);
    item.span.end = std::max(item.span.end, span->end);
    describe(declaration, item);
  }

  static void describe(const clang::Decl &declaration, Item &item) {
    const clang::FunctionDecl *function = declaration.getAsFunction();
    if (function != nullptr)
      (runsOnDevice(*function) ? item.isDeviceFunction : item.isHostFunction) = true;
    // A member that is defined outside its class goes with the class.
    if (const auto *owner = llvm::dyn_cast<clang::RecordDecl>(declaration.getDeclContext())) {
      if (!item.isHostFunction)
        item.names.push_back(identifierOf(*owner));
      return;
    }
    item.isAlwaysNeeded |=
        llvm::isa<clang::UsingDirectiveDecl>(declaration) ||
        (item.isDeviceFunction && function != nullptr && function->isOverloadedOperator());
    if (const auto *named = llvm::dyn_cast<clang::NamedDecl>(&declaration))
      item.names.push_back(identifierOf(*named));
    if (const auto *enumeration = llvm::dyn_cast<clang::EnumDecl>(&declaration))
      for (const clang::EnumConstantDecl *enumerator : enumeration->enumerators())
        item.names.push_back(enumerator->getName());
  }

  bool isNeeded(const Item &item) const {
    const llvm::StringSet<> &mentioned =
        item.isHostFunction && !item.isDeviceFunction ? mentionedByHost : mentionedAnywhere;
    return item.isAlwaysNeeded ||
           llvm::any_of(item.names, [&](llvm::StringRef name) { return mentioned.contains(name); });
  }

  void mentionAll(const std::string &code, bool byDeviceFunction) {
    clang::Lexer lexer({}, language, code.data(), code.data(), code.data() + code.size());
    clang::Token token{};
    do {
      lexer.LexFromRawLexer(token);
      if (token.is(clang::tok::raw_identifier))
        mention(token.getRawIdentifier(), byDeviceFunction);
    } while (token.isNot(clang::tok::eof));
  }

  void mention(llvm::StringRef name, bool byDeviceFunction) {
    const bool isNewToHost = !byDeviceFunction && mentionedByHost.insert(name).second;
    if (!mentionedAnywhere.insert(name).second && !isNewToHost)
      return;
    const clang::Preprocessor &preprocessor = unit.compiler->getPreprocessor();
    for (const clang::MacroDirective *directive =
             preprocessor.getLocalMacroDirectiveHistory(preprocessor.getIdentifierInfo(name));
         directive != nullptr; directive = directive->getPrevious())
      if (const clang::MacroInfo *macro = directive->getMacroInfo())
        for (const clang::Token &token : macro->tokens())
          if (const clang::IdentifierInfo *identifier = token.getIdentifierInfo())
            mention(identifier->getName(), byDeviceFunction);
  }

  std::vector<Span> directivesOf(clang::FileID file) const {
    std::vector<Span> directives;
    clang::Lexer lexer(file, sources.getBufferOrFake(file), sources, language);
    bool isInDirective = false;
    clang::Token token{};
    for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token)) {
      const unsigned offset = sources.getFileOffset(token.getLocation());
      if (token.isAtStartOfLine()) {
        isInDirective = token.is(clang::tok::hash);
        if (isInDirective)
          directives.push_back({file, offset, offset});
      }
      if (isInDirective)
        directives.back().end = offset + token.getLength();
    }
    return directives;
  }

  std::optional<clang::FileID> headerEnteredAt(const Span &directive) const {
    for (unsigned index = 0; index != sources.local_sloc_entry_size(); ++index) {
      const clang::SrcMgr::SLocEntry &entry = sources.getLocalSLocEntry(index);
      if (!entry.isFile() || entry.getFile().getIncludeLoc().isInvalid())
        continue;
      const auto [file, offset] =
          sources.getDecomposedExpansionLoc(entry.getFile().getIncludeLoc());
      if (file == directive.file && offset >= directive.begin && offset < directive.end)
        return sources.getFileID(clang::SourceLocation::getFromRawEncoding(entry.getOffset()));
    }
    return std::nullopt;
  }

  const DeviceUnit &unit;
  const clang::SourceManager &sources;
  const clang::LangOptions &language;
  std::vector<Item> items;
  std::map<clang::FileID, llvm::BitVector> kept;
  llvm::StringSet<> mentionedAnywhere;
  /// Device code cannot call a host function, however its variables are named.
  llvm::StringSet<> mentionedByHost;
};

std::string addressOf(const clang::FunctionDecl &kernel) {
  clang::PrintingPolicy policy = kernel.getASTContext().getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  policy.PrintAsCanonical = true;
  std::string text;
  llvm::raw_string_ostream stream(text);
  stream << "static_cast<void (*)(";
  llvm::interleaveComma(kernel.parameters(), stream, [&](const clang::ParmVarDecl *parameter) {
    parameter->getType().getCanonicalType().getUnqualifiedType().print(stream, policy);
  });
  stream << ")>(";
  kernel.getNameForDiagnostic(stream, policy, /*Qualified=*/true);
  return text + ")";
}

llvm::Expected<Excerpt> excerptOf(const DeviceUnit &unit, llvm::StringRef linkName) {
  llvm::Expected<clang::FunctionDecl *> kernel = unit.findKernel(linkName);
  if (!kernel)
    return kernel.takeError();
  const std::string address = addressOf(**kernel);
  if (llvm::StringRef(address).contains("(lambda") || llvm::StringRef(address).contains("(unnamed"))
    return llvm::createStringError("the kernel is instantiated with a type that has no name");
  Cutter cutter(unit);
  cutter.keepFor(address);
  return Excerpt{cutter.print(unit.compiler->getSourceManager().getMainFileID()), address};
}

} // namespace

llvm::Expected<Excerpt> excerptKernel(const frontend::Compilation &compilation,
                                      llvm::StringRef linkName) {
  std::optional<llvm::Expected<Excerpt>> excerpt;
  if (llvm::Error error = parseDeviceUnit(
          compilation, [&](const DeviceUnit &unit) { excerpt.emplace(excerptOf(unit, linkName)); }))
    return error;
  return std::move(*excerpt);
}

} // namespace indexlint::runtime
