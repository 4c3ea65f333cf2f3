#include "checks/frontend/precompile/Precompile.h"

#include "checks/frontend/build/BuiltInHeaders.h"
#include "checks/frontend/build/ClangArguments.h"
#include "checks/frontend/precompile/Opening.h"
#include "checks/support/files/Paths.h"

#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/StringSet.h"

#include <set>

#include "llvm/Support/Path.h"

namespace indexlint::frontend {
namespace {

constexpr uint64_t kMostCacheBytes = uint64_t{1} << 30;

/// Chooses a chain of precompiled headers for one file. Up to the project's first header they are
/// built without the project's folders and macros, so that files with other flags can share them.
class Precompiler {
public:
  Precompiler(const Compilation &compilation, Session &session, support::CacheFolder cache,
              Precompiled extent)
      : compilation(compilation), session(session), extent(extent), cache(std::move(cache)),
        folders(session.headerFolders()), check(compilation.overlays) {}

  std::vector<PrecompiledHeader> run() && {
    plan();
    for (size_t pinned = 0; extend() || pinnedMacros.size() > pinned;)
      if (pinnedMacros.size() > pinned) {
        pinned = pinnedMacros.size();
        chain.clear();
        covered = 0;
      }
    if (!opening.preamble.empty() && covered >= librariesEnd() &&
        (!opening.coversPreamble || covered < opening.includes.size()))
      addPreamble();
    prepare(session);
    return std::move(chain);
  }

private:
  bool skipsBodies() const { return session.invocation().getFrontendOpts().SkipFunctionBodies; }
  bool isProjects(size_t end) const { return end > opening.systemCount(); }
  size_t librariesEnd() const { return preludeCount + session.headersReadFirst().size(); }
  /// One past the last include stands for the preamble.
  size_t preambleEnd() const { return opening.includes.size() + 1; }

  PrecompiledSource sourceUpTo(size_t end) const {
    if (end == preambleEnd())
      // Beside the file, and under one name however its path is spelled.
      return {support::joinPath(support::canonicalPath(support::joinPath(
                                    ".", llvm::sys::path::parent_path(compilation.file))),
                                llvm::sys::path::filename(compilation.file)) +
                  "-preamble",
              opening.preamble + "\n"};
    std::string text;
    for (size_t at = covered; at < end; ++at)
      text += "#include " + opening.includes[at].spelling + "\n";
    // The file will include them once more. A header that cannot bear that shows it here.
    return {support::joinPath(kBuiltInRoot, "precompiled" + std::to_string(chain.size())),
            text + text, end - covered};
  }

  void plan() {
    const clang::PreprocessorOptions &options = session.invocation().getPreprocessorOpts();
    if (!options.MacroIncludes.empty() || !options.ImplicitPCHInclude.empty())
      return;
    preludeCount = 1;
    // Forced includes would have to come between the prelude and the opening.
    if (!session.hasForcedIncludes())
      opening = OpeningScanner(compilation, folders, session.files().repository())
                    .scan(compilation.file, session.headersReadFirst());
    opening.includes.insert(opening.includes.begin(), {'"' + preludePath() + '"', true});
    if (extent == Precompiled::LibrariesOnly)
      opening.includes.resize(opening.systemCount());
    if (extent == Precompiled::LibrariesOnly || support::isHeader(compilation.file))
      opening.preamble.clear();

    wantedEnds.insert(preludeCount);
    for (const uint32_t count : compilation.sharedIncludeCounts)
      wantedEnds.insert(preludeCount + count);
    // The last header is the likeliest to be edited, so the others should outlast it.
    if (const size_t all = opening.includes.size(); compilation.isBeingEdited && all > 0)
      wantedEnds.insert({librariesEnd(), opening.includes.back().isSystems ? all : all - 1, all});
  }

  /// Adds the longest header that the cache has, or else builds the shortest that is wanted.
  bool extend() {
    const size_t pinned = pinnedMacros.size();
    std::set<size_t> refused;
    for (size_t end = opening.includes.size(); end > covered; --end) {
      if (covered < preludeCount && end > preludeCount)
        continue;
      if (std::optional<PrecompiledHeader> header = load(end)) {
        if (add(std::move(*header)) || pinnedMacros.size() > pinned)
          return true;
        refused.insert(end);
      }
    }
    const auto end = wantedEnds.upper_bound(covered);
    if (end == wantedEnds.end() || *end > opening.includes.size() || refused.contains(*end))
      return false;
    std::optional<PrecompiledHeader> header = make(*end);
    return header && add(std::move(*header));
  }

  /// What cannot be shared can still be kept for the file's next edit, as the very text it is.
  void addPreamble() {
    std::optional<PrecompiledHeader> header = load(preambleEnd());
    if (!header && compilation.isBeingEdited)
      header = make(preambleEnd());
    if (!header || header->entry.bulk.empty() ||
        header->facts.firstToMeet(support::canonicalPath(compilation.file)))
      return;
    chain.push_back(std::move(*header));
    covered = preambleEnd();
    session.invocation().getPreprocessorOpts().PrecompiledPreambleBytes = {opening.preamble.size(),
                                                                           false};
  }

  std::optional<PrecompiledHeader> make(size_t end) {
    std::optional<PrecompiledHeader> header;
    // What overlays lead to would only push out what the files on disk do.
    if (isProjects(end) && compilation.overlays.mayHoldHeaderOf(compilation.file))
      return header;
    cache.makeAlone(keyOf(end), [&] {
      header = load(end);
      if (header)
        return;
      build(end);
      // A file may have changed since it was last looked at.
      check = DependencyCheck(compilation.overlays);
      header = load(end);
      cache.prune(kMostCacheBytes);
    });
    return header;
  }

  Compilation compilationUpTo(size_t end) const {
    Compilation result = compilation;
    if (!isProjects(end))
      result = withoutProjectFlags(compilation, pinnedMacros);
    result.file = sourceUpTo(end).path;
    result.overlays = {};
    return result;
  }

  support::Digest keyOf(size_t end) const {
    std::vector<std::string> words = clangArguments(compilationUpTo(end));
    const PrecompiledSource source = sourceUpTo(end);
    llvm::append_values(words, source.path, source.text);
    const support::Digest place =
        isProjects(end)
            ? support::digestOfAll(folders, compilation.repository, support::canonicalPath("."))
            : support::digestOfAll(folders.system);
    return support::digestOfAll(frontendIdentity(), skipsBodies(), words, place,
                                chain.empty() ? support::Digest{}
                                              : chain.back().entry.digestOfBulk);
  }

  std::optional<PrecompiledHeader> load(size_t end) {
    std::optional<support::CacheEntry> entry = cache.load(keyOf(end));
    if (!entry)
      return std::nullopt;
    std::optional<PrecompiledFacts> facts = support::deserialize<PrecompiledFacts>(entry->details);
    if (!facts || !check.areCurrent(facts->dependencies))
      return std::nullopt;
    return PrecompiledHeader{std::move(*entry), std::move(*facts), sourceUpTo(end)};
  }

  void build(size_t end) {
    std::optional<Session> builder = llvm::expectedToOptional(Session::open(compilationUpTo(end)));
    if (!builder)
      return;
    prepare(*builder);
    clang::CompilerInvocation &invocation = builder->invocation();
    invocation.getPreprocessorOpts().Includes.clear();
    invocation.getFrontendOpts().SkipFunctionBodies = skipsBodies();
    // What the project's templates mean may depend on what comes after the header.
    invocation.getLangOpts().PCHInstantiateTemplates = !isProjects(end);
    // CPATH adds such folders without any flag.
    if (!isProjects(end))
      llvm::erase_if(invocation.getHeaderSearchOpts().UserEntries, [](const auto &folder) {
        return folder.Group == clang::frontend::Quoted || folder.Group == clang::frontend::Angled;
      });
    buildPrecompiled(*builder, sourceUpTo(end), cache, keyOf(end));
  }

  /// Unless it would change the meaning of the file.
  bool add(PrecompiledHeader header) {
    const size_t count = header.source.includeCount;
    if (!isProjects(covered + count) && (pinMacros(header.facts) || isShadowed(header.facts)))
      return false;
    if (header.entry.bulk.empty())
      return false;
    chain.push_back(std::move(header));
    covered += count;
    if (llvm::all_of(opening.assumptions, [&](const auto &made) { return holds(made); }))
      return true;
    chain.pop_back();
    covered -= count;
    return false;
  }

  /// The position in the opening of the first include of the chain that meets a name.
  size_t firstToMeet(llvm::StringRef name) const {
    size_t position = 0;
    for (const PrecompiledHeader &header : chain) {
      if (const std::optional<size_t> index = header.facts.firstToMeet(name))
        return position + *index;
      position += header.source.includeCount;
    }
    return SIZE_MAX;
  }

  bool holds(const Opening::Assumption &assumption) const {
    const size_t first = preludeCount + assumption.first;
    const size_t end = preludeCount + std::min(assumption.end, covered - preludeCount);
    const size_t entered = firstToMeet(assumption.path);
    // A header that an earlier include led to has brought its own opening with it.
    if (end <= first || (entered < first && assumption.end != SIZE_MAX))
      return true;
    return entered >= end && llvm::all_of(assumption.macros, [&](const std::string &macro) {
             return firstToMeet(macro) >= end && !isMacroInFlags(compilation.flags, macro);
           });
  }

  /// Marks the file's macros that the headers mention as ones to build them with. Returns whether
  /// there were new ones.
  bool pinMacros(const PrecompiledFacts &facts) {
    const size_t before = pinnedMacros.size();
    for (const std::string &flag : compilation.flags)
      if (const llvm::StringRef macro = macroOfFlag(flag);
          !macro.empty() && macro != "NDEBUG" && facts.firstToMeet(macro))
        pinnedMacros.insert(macro);
    return pinnedMacros.size() > before;
  }

  /// Whether the project's folders, which it was built without, would change what it includes.
  bool isShadowed(const PrecompiledFacts &facts) {
    for (const std::string &folder : llvm::concat<std::string>(folders.quoted, folders.angled))
      for (const std::string &name : facts.namesSearchedFor)
        if (!name.starts_with('/') && session.files().holdsFile(folder, name))
          return true;
    return false;
  }

  /// Starts a session from the chain, without the flags that have had their effect in it.
  void prepare(Session &user) const {
    if (chain.empty())
      return;
    startFrom(chain, user);
    // The prelude was read under the pinned macros alone, and Clang may look at its text again.
    user.files().addCopy(macroShieldPath(), macroShieldOf(compilationUpTo(preludeCount).flags));
    clang::PreprocessorOptions &options = user.invocation().getPreprocessorOpts();
    llvm::erase(options.Includes, preludePath());
    llvm::erase_if(options.Macros, [&](const auto &macro) {
      return isProjects(covered) || pinnedMacros.contains(macroOfFlag("-D" + macro.first));
    });
  }

  const Compilation &compilation;
  Session &session;
  Precompiled extent;
  support::CacheFolder cache;
  HeaderFolders folders;
  DependencyCheck check;

  /// Its includes begin with the prelude, which its assumptions do not count.
  Opening opening;
  size_t preludeCount = 0;
  /// The numbers of includes after which a header is worth ending.
  std::set<size_t> wantedEnds;
  llvm::StringSet<> pinnedMacros;
  std::vector<PrecompiledHeader> chain;
  /// How many includes the chain holds.
  size_t covered = 0;
};

} // namespace

std::vector<PrecompiledHeader> usePrecompiledHeaders(const Compilation &compilation,
                                                     Session &session, Precompiled extent) {
  std::optional<support::CacheFolder> cache =
      support::CacheFolder::open(compilation.cacheFolder, "precompiled");
  if (!cache)
    return {};
  return Precompiler(compilation, session, std::move(*cache), extent).run();
}

} // namespace indexlint::frontend
