#include "checks/frontend/precompile/Opening.h"

#include "checks/frontend/text/Lexer.h"
#include "checks/support/files/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace indexlint::frontend {
namespace {

using llvm::sys::path::parent_path;

constexpr size_t kMostIncludes = 128;
constexpr size_t kMostHeadersWithLibraries = 64;

/// headers/dialect/__indexlint_nvcc.h sees to it that these come with the prelude.
bool isInPrelude(llvm::StringRef name) {
  return llvm::is_contained({"assert.h", "cassert", "climits", "cmath", "cstdio", "cstdlib",
                             "cstring", "cuda.h", "cuda_runtime.h", "cuda_runtime_api.h", "math.h",
                             "stdio.h", "stdlib.h", "string.h", "time.h", "type_traits"},
                            name);
}

llvm::StringRef macroOf(const Directive &directive) {
  return directive.argument.take_while(
      [](char character) { return llvm::isAlnum(character) || character == '_'; });
}

bool isPragmaOnce(const Directive &directive) {
  return directive.name == "pragma" && directive.argument == "once";
}

int nestingOf(const Directive &directive) {
  return directive.name.starts_with("if") ? 1 : directive.name == "endif" ? -1 : 0;
}

bool opensGuard(llvm::ArrayRef<Directive> directives) {
  return directives.size() > 2 && directives[0].name == "ifndef" && directives[1].isLeading &&
         directives[1].name == "define" && macroOf(directives[0]) == macroOf(directives[1]);
}

/// Whether a second `#include` of the text has no effect.
bool isGuarded(llvm::StringRef text, llvm::ArrayRef<Directive> directives) {
  if (!directives.empty() && isPragmaOnce(directives[0]))
    return true;
  if (!opensGuard(directives))
    return false;
  int depth = 0;
  for (const Directive &directive : directives.drop_back()) {
    depth += nestingOf(directive);
    const bool isGuards =
        directive.name.starts_with("el") ||
        (directive.name == "undef" && macroOf(directive) == macroOf(directives[0]));
    if (depth == 0 || (depth == 1 && isGuards))
      return false;
  }
  return directives.back().name == "endif" && lexCode(text.substr(directives.back().end)).empty();
}

std::vector<Directive> includesAndMacrosOf(llvm::ArrayRef<Directive> directives, bool isGuarded) {
  std::vector<Directive> found;
  int depth = isGuarded && opensGuard(directives) ? -1 : 0;
  for (const Directive &directive : directives) {
    depth += nestingOf(directive);
    if ((directive.name == "include" && depth <= 0) || directive.name == "define" ||
        directive.name == "undef")
      found.push_back(directive);
  }
  return found;
}

size_t endOfPreamble(llvm::ArrayRef<Directive> leading) {
  size_t end = 0;
  int depth = 0;
  bool hasNewInclude = false;
  for (const Directive &directive : leading) {
    depth += nestingOf(directive);
    hasNewInclude = hasNewInclude || directive.name == "include";
    if (depth == 0 && std::exchange(hasNewInclude, false))
      end = directive.end;
  }
  return end;
}

/// Links in the last step are kept, since a header's own includes are sought beside its name.
std::string placeOf(llvm::StringRef path) {
  const llvm::StringRef folder = parent_path(path);
  return support::joinPath(support::canonicalPath(folder.empty() ? "." : folder),
                           llvm::sys::path::filename(path));
}

} // namespace

size_t Opening::systemCount() const {
  return llvm::find_if_not(includes, std::mem_fn(&Include::isSystems)) - includes.begin();
}

OpeningScanner::OpeningScanner(const Compilation &compilation, HeaderFolders folders,
                               std::shared_ptr<Repository> repository)
    : language(compilation.language), folders(std::move(folders)),
      files(llvm::makeIntrusiveRefCnt<SourceFileSystem>(compilation, std::move(repository))) {}

std::vector<std::string> OpeningScanner::librariesOf(llvm::StringRef file) {
  llvm::StringSet<> seen;
  LibraryOrder order;
  return language != support::Language::C && findLibraries(placeOf(file), seen, order)
             ? order.spellings()
             : std::vector<std::string>();
}

bool OpeningScanner::findLibraries(const std::string &file, llvm::StringSet<> &seen,
                                   LibraryOrder &order) {
  if (!seen.insert(file).second)
    return true;
  return seen.size() <= kMostHeadersWithLibraries &&
         llvm::all_of(startOf(file).includesAndMacros, [&](const Directive &directive) {
           if (directive.name != "include") {
             order.noteMacro(macroOf(directive));
             return true;
           }
           const std::optional<Header> header = find(directive, file);
           if (header && header->include.isSystems && !comesWithPrelude(directive))
             order.noteSystemInclude(directive.includedName());
           return !header || header->include.isSystems || findLibraries(header->path, seen, order);
         });
}

bool OpeningScanner::comesWithPrelude(const Directive &include) const {
  return language == support::Language::Cuda && isInPrelude(include.includedName());
}

Opening OpeningScanner::scan(llvm::StringRef file, llvm::ArrayRef<std::string> libraries) {
  Progress progress;
  for (const std::string &library : libraries) {
    progress.seen.insert(library);
    progress.opening.includes.push_back({library, /*isSystems=*/true});
  }
  progress.seen.insert(support::canonicalPath(file));
  const std::string place = placeOf(file);
  const size_t reached = scanStart(place, /*isMainFile=*/true, progress);
  const size_t end = endOfPreamble(startOf(place).directives);
  progress.opening.preamble =
      llvm::expectedToOptional(files->textOf(place)).value_or("").take_front(end);
  progress.opening.coversPreamble = reached > end;
  return std::move(progress.opening);
}

size_t OpeningScanner::scanStart(const std::string &file, bool isMainFile, Progress &progress) {
  std::vector<Opening::Assumption> &assumptions = progress.opening.assumptions;
  const std::string path = support::canonicalPath(file);
  const auto assume = [&](std::vector<std::string> macros) {
    assumptions.push_back({progress.opening.includes.size(), SIZE_MAX, path, std::move(macros)});
  };
  assume({});
  const Start &start = startOf(file);
  for (const auto [index, directive] : llvm::enumerate(start.directives)) {
    // In a header, only the guard: its other macros would be missed if it was included earlier.
    const bool mayUseMacros =
        isMainFile || (start.isGuarded && index < 2 && !isPragmaOnce(start.directives.front()));
    if (directive.name == "include") {
      if (!include(directive, file, progress))
        return directive.end;
    } else if (mayUseMacros && (directive.name == "ifndef" || directive.name == "define")) {
      assume({macroOf(directive).str()});
    } else if (!isPragmaOnce(directive) && !(isMainFile && directive.name == "endif")) {
      return directive.end;
    }
  }
  return SIZE_MAX;
}

bool OpeningScanner::include(const Directive &directive, llvm::StringRef includer,
                             Progress &progress) {
  Opening &opening = progress.opening;
  const std::optional<Header> header = find(directive, includer);
  if (!header || opening.includes.size() + opening.assumptions.size() >= kMostIncludes)
    return false;
  if (header->include.isSystems) {
    if (!comesWithPrelude(directive) && progress.seen.insert(header->include.spelling).second)
      opening.includes.push_back(header->include);
    return true;
  }
  const std::string path = support::canonicalPath(header->path);
  if (!progress.seen.insert(path).second)
    return startOf(header->path).isGuarded;
  const size_t earlier = opening.assumptions.size();
  scanStart(header->path, /*isMainFile=*/false, progress);
  if (!startOf(header->path).isGuarded)
    return false;
  for (Opening::Assumption &assumption : llvm::drop_begin(opening.assumptions, earlier))
    assumption.end = std::min(assumption.end, opening.includes.size());
  opening.includes.push_back(header->include);
  return true;
}

std::optional<OpeningScanner::Header> OpeningScanner::find(const Directive &directive,
                                                           llvm::StringRef includer) {
  const llvm::StringRef name = directive.includedName();
  const auto byPath = [](const std::string &path) -> std::optional<Header> {
    const std::string place = placeOf(path);
    if (place.find_first_of("\"\\\n") != std::string::npos)
      return std::nullopt;
    return Header{{'"' + place + '"'}, place};
  };
  if (name.empty() || llvm::sys::path::is_absolute(name) ||
      name.find_first_of("\">\\") != llvm::StringRef::npos)
    return std::nullopt;
  if (directive.argument.starts_with('"')) {
    if (const std::optional<std::string> path = findIn(parent_path(includer).str(), name))
      return byPath(*path);
    if (const std::optional<std::string> path = findIn(folders.quoted, name))
      return Header{{directive.argument.str()}, placeOf(*path)};
  }
  const std::string angled = ("<" + name + ">").str();
  if (const std::optional<std::string> path = findIn(folders.angled, name))
    return Header{{angled}, placeOf(*path)};
  if (findIn(folders.system, name))
    return Header{{angled, /*isSystems=*/true}, ""};
  const std::optional<std::string> guess = files->guessHeader(name, includer);
  return guess ? byPath(*guess) : std::nullopt;
}

std::optional<std::string> OpeningScanner::findIn(llvm::ArrayRef<std::string> searched,
                                                  llvm::StringRef name) {
  for (const std::string &folder : searched)
    if (files->holdsFile(folder, name))
      return support::joinPath(folder, name);
  return std::nullopt;
}

const OpeningScanner::Start &OpeningScanner::startOf(llvm::StringRef file) {
  const auto [entry, isNew] = starts.try_emplace(file);
  Start &start = entry->second;
  if (isNew) {
    const llvm::StringRef text = llvm::expectedToOptional(files->textOf(file)).value_or("");
    start.directives = scanDirectives(text);
    start.isGuarded = isGuarded(text, start.directives);
    start.includesAndMacros = includesAndMacrosOf(start.directives, start.isGuarded);
    llvm::erase_if(start.directives, std::not_fn(&Directive::isLeading));
  }
  return start;
}

} // namespace indexlint::frontend
