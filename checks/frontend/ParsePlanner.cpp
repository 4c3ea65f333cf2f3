#include "checks/frontend/ParsePlanner.h"

#include "checks/frontend/build/ClangArguments.h"
#include "checks/frontend/parse/Session.h"
#include "checks/support/files/Paths.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::frontend {

ParsePlanner::Group &ParsePlanner::groupOf(const Compilation &compilation) {
  const support::Digest flags =
      support::digestOfAll(clangArguments(compilation), compilation.repository);
  const auto [entry, isNew] = groups.try_emplace(flags);
  Group &group = entry->second;
  if (isNew) {
    // The folders depend on the environment, and on which compilers are installed.
    if (const std::optional<Session> session = llvm::expectedToOptional(Session::open(compilation)))
      group.folders = session->headerFolders();
    group.fingerprint =
        support::digestOfAll(frontendIdentity(), flags, group.folders, support::canonicalPath("."));
  }
  return group;
}

support::Digest ParsePlanner::fingerprintOf(const Compilation &compilation) {
  return support::digestOfAll(groupOf(compilation).fingerprint, compilation.file);
}

std::vector<support::Digest> ParsePlanner::beginningsOf(const Compilation &compilation) {
  Group &group = groupOf(compilation);
  std::shared_ptr<Repository> &repository = repositories[compilation.repository];
  if (!repository)
    repository = std::make_shared<Repository>(compilation.repository, compilation.overlays);
  if (!group.scanner)
    group.scanner.emplace(compilation, group.folders, repository);

  std::vector<support::Digest> beginnings;
  support::Digest beginning =
      support::digestOfAll(clangArguments(withoutProjectFlags(compilation)));
  const std::vector<std::string> libraries = group.scanner->librariesOf(compilation.file);
  for (const Opening::Include &include :
       group.scanner->scan(compilation.file, libraries).includes) {
    beginning = support::digestOfAll(beginning, include.spelling,
                                     include.isSystems ? support::Digest{} : group.fingerprint);
    beginnings.push_back(beginning);
  }
  return beginnings;
}

void ParsePlanner::findSharedIncludes(llvm::ArrayRef<Compilation *> compilations) {
  std::vector<std::vector<support::Digest>> all;
  for (const Compilation *compilation : compilations)
    for (const support::Digest &beginning : all.emplace_back(beginningsOf(*compilation)))
      ++filesByBeginning[beginning];
  // One precompiled header for each stretch that the same files have in common.
  for (const auto [compilation, beginnings] : llvm::zip_equal(compilations, all))
    for (size_t count = 1; count <= beginnings.size(); ++count) {
      const size_t files = filesByBeginning[beginnings[count - 1]];
      if (files > 1 && (count == beginnings.size() || filesByBeginning[beginnings[count]] < files))
        compilation->sharedIncludeCounts.push_back(count);
    }
}

} // namespace indexlint::frontend
