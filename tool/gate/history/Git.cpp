#include "tool/gate/history/Git.h"

#include "checks/frontend/text/Directives.h"
#include "checks/frontend/text/HeaderTemplates.h"
#include "checks/support/files/FileKinds.h"
#include "checks/support/files/Paths.h"
#include "checks/support/files/SourceText.h"
#include "checks/support/process/RunProgram.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <unistd.h>

namespace indexlint::gate {
namespace {

using Words = std::vector<llvm::StringRef>;

/// Without the variables by which a hook would tie every command to one repository.
Words gitEnvironment() {
  Words variables;
  for (char **variable = environ; *variable != nullptr; ++variable)
    if (!llvm::is_contained({"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"},
                            llvm::StringRef(*variable).split('=').first))
      variables.emplace_back(*variable);
  return variables;
}

/// The command's output. If it fails, the error is its whole complaint, which may end in a remedy.
llvm::Expected<std::string> git(llvm::StringRef workTree, const Words &arguments,
                                llvm::StringRef input = "") {
  const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName("git");
  if (!program)
    return llvm::createStringError("git is not installed");
  Words command{"git", "--no-optional-locks", "-C", workTree};
  llvm::append_range(command, arguments);
  llvm::Expected<support::ProgramOutput> output =
      support::runProgram(*program, command, input, gitEnvironment());
  if (!output)
    return output.takeError();
  if (output->hasSucceeded)
    return std::move(output->out);
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::SplitString(output->errors, lines, "\r\n\t");
  return llvm::createStringError("git " + arguments.front() + " failed: " + llvm::join(lines, " "));
}

std::optional<std::string> gitLine(llvm::StringRef workTree, const Words &arguments) {
  const std::optional<std::string> output = llvm::expectedToOptional(git(workTree, arguments));
  return output ? std::optional(llvm::StringRef(*output).rtrim().str()) : std::nullopt;
}

llvm::SmallVector<llvm::StringRef> fieldsOf(llvm::StringRef output) {
  llvm::SmallVector<llvm::StringRef> fields;
  output.split(fields, '\0', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  return fields;
}

struct OldFile {
  std::string path;
  /// As `git cat-file` takes it.
  std::string blob;
};

struct ChangeReader {
  /// With no commit, all of the work tree is new.
  llvm::Error read(llvm::StringRef workTree, llvm::StringRef commit) {
    if (!llvm::sys::fs::exists(support::joinPath(workTree, ".git")))
      return llvm::Error::success();
    Words listing{"ls-files", "-z", "--others", "--exclude-standard"};
    if (commit.empty())
      listing.emplace_back("--cached");
    llvm::Expected<std::string> names = git(workTree, listing);
    if (!names)
      return names.takeError();
    for (const llvm::StringRef name : fieldsOf(*names))
      if (llvm::Error error = addUntracked(support::joinPath(workTree, name.rtrim('/'))))
        return error;
    return commit.empty() ? llvm::Error::success() : readDifferences(workTree, commit);
  }

  /// A work tree within this one, unless it is a submodule, is no part of the change.
  llvm::Error addUntracked(const std::string &path) {
    const bool isWorkTree = !llvm::sys::fs::is_symlink_file(path) &&
                            llvm::sys::fs::exists(support::joinPath(path, ".git"));
    const std::optional<std::string> head =
        isWorkTree ? gitLine(path, {"rev-parse", "--verify", "--quiet", "HEAD"}) : std::nullopt;
    return head ? read(path, *head) : addNew(path);
  }

  llvm::Error addNew(const std::string &path) {
    if (llvm::sys::fs::is_directory(path))
      return llvm::sys::fs::is_symlink_file(path) ? addAllBehind(path) : read(path, "");
    if (isWanted(path))
      texts.try_emplace(path);
    return llvm::Error::success();
  }

  /// What a link to a folder led to before cannot be laid over what it leads to now. Taking that
  /// for new may repeat old findings, but hides none.
  llvm::Error addAllBehind(const std::string &link) {
    for (const std::string &file : filesRead)
      if (support::isWithin(file, support::canonicalPath(link)))
        texts.try_emplace(file);
    return llvm::Error::success();
  }

  llvm::Error readSubmodule(const std::string &path, llvm::StringRef commit) {
    if (!llvm::sys::fs::exists(support::joinPath(path, ".git")) ||
        gitLine(path, {"cat-file", "-t", commit}))
      return read(path, commit);
    if (llvm::none_of(filesRead,
                      [&](const std::string &file) { return support::isWithin(file, path); }))
      return llvm::Error::success();
    return llvm::createStringError("the submodule lacks its old commit " + commit +
                                   "; run 'git fetch --unshallow' there");
  }

  llvm::Error readDifferences(llvm::StringRef workTree, llvm::StringRef commit) {
    llvm::Expected<std::string> output = git(
        workTree, {"diff-index", "-z", "--no-renames", "--ignore-submodules=none", commit, "--"});
    if (!output)
      return output.takeError();
    std::vector<OldFile> files;
    // Each file is ":OLD-MODE NEW-MODE OLD-OBJECT NEW-OBJECT STATUS" and then its name.
    const llvm::SmallVector<llvm::StringRef> fields = fieldsOf(*output);
    for (size_t at = 0; at + 1 < fields.size(); at += 2) {
      const llvm::StringRef oldObject =
          fields[at].split(' ').second.split(' ').second.split(' ').first;
      const std::string path = support::joinPath(workTree, fields[at + 1]);
      const bool wasFile = fields[at].starts_with(":100");
      const bool wasLink = fields[at].starts_with(":120000");
      if (wasFile || wasLink)
        files.push_back({path, wasFile ? oldObject.str() : (commit + ":" + fields[at + 1]).str()});
      if (!wasFile && !(wasLink && isWanted(path))) {
        if (llvm::Error error =
                fields[at].starts_with(":160000") ? readSubmodule(path, oldObject) : addNew(path))
          return llvm::createStringError("in '" + fields[at + 1] +
                                         "': " + toString(std::move(error)));
      }
    }
    // The old texts may include files of any name, which today's no longer do.
    while (true) {
      const auto wanted =
          std::ranges::partition(files, [&](const OldFile &file) { return !isWanted(file.path); });
      if (wanted.empty())
        return llvm::Error::success();
      if (llvm::Error error = readBlobs(workTree, {&wanted.front(), wanted.size()}))
        return error;
      files.erase(wanted.begin(), wanted.end());
    }
  }

  llvm::Error readBlobs(llvm::StringRef workTree, llvm::ArrayRef<OldFile> files) {
    std::string blobs;
    for (const OldFile &file : files)
      blobs += file.blob + "\n";
    llvm::Expected<std::string> output =
        git(workTree, {"cat-file", "--batch=%(objectsize)", "--follow-symlinks"}, blobs);
    if (!output)
      return output.takeError();
    llvm::StringRef rest = *output;
    for (const auto &[path, blob] : files) {
      const auto [header, contents] = rest.split('\n');
      // For a link that leads out of the tree or nowhere, a word comes before the size.
      const auto [word, number] = header.rsplit(' ');
      size_t size = 0;
      if (!llvm::to_integer(number.empty() ? word : number, size, 10))
        return llvm::createStringError("git does not have the old text of '" + path + "'");
      rest = contents.substr(size + 1);
      texts[path] = number.empty()
                        ? llvm::expectedToOptional(support::decodeSource(contents.take_front(size)))
                        : std::nullopt;
      // Git also lists a file that was only touched.
      if (texts[path] == llvm::expectedToOptional(support::readSource(path)))
        texts.erase(path);
      else if (const std::optional<std::string> &text = texts[path])
        for (const llvm::StringRef name : frontend::includedNames(*text))
          includedBefore.insert(llvm::sys::path::filename(name).lower());
    }
    return llvm::Error::success();
  }

  bool isWanted(const std::string &path) const {
    return support::languageOfSource(path) || support::isHeader(path) || support::isHost(path) ||
           frontend::isHeaderTemplate(path) || filesRead.contains(support::canonicalPath(path)) ||
           includedBefore.contains(llvm::sys::path::filename(path).lower());
  }

  const std::set<std::string> &filesRead;
  OldTexts texts;
  llvm::StringSet<> includedBefore = {};
};

} // namespace

llvm::Expected<std::vector<std::string>> findBaseCommits(llvm::StringRef workTree,
                                                         llvm::StringRef revision) {
  llvm::Expected<std::string> isShallow = git(workTree, {"rev-parse", "--is-shallow-repository"});
  if (!isShallow)
    return isShallow.takeError();
  const char *advice =
      isShallow->starts_with("true")
          ? "; this clone is shallow, so run 'git fetch --unshallow', or check out "
            "with 'fetch-depth: 0' on GitHub or 'GIT_DEPTH: 0' on GitLab"
          : "";
  const std::string peeled = (revision + "^{commit}").str();
  const std::optional<std::string> commit =
      gitLine(workTree, {"rev-parse", "--verify", "--quiet", "--end-of-options", peeled});
  if (!commit || !llvm::all_of(*commit, llvm::isHexDigit))
    return llvm::createStringError("'" + revision + "' is not a commit of this repository" +
                                   advice);
  const std::optional<std::string> merged =
      gitLine(workTree, {"rev-parse", "--verify", "--quiet", "MERGE_HEAD"});
  if (merged && llvm::is_contained({"HEAD", "@"}, revision))
    return std::vector{*commit, *merged};
  Words query{"merge-base", *commit, "HEAD"};
  if (merged)
    query.emplace_back(*merged);
  if (std::optional<std::string> base = gitLine(workTree, query))
    return std::vector{std::move(*base)};
  return llvm::createStringError("'" + revision + "' and HEAD have no commit in common" + advice);
}

llvm::Expected<OldTexts> readChangedFiles(llvm::StringRef workTree, llvm::StringRef commit,
                                          const std::set<std::string> &filesRead,
                                          const std::set<std::string> &missingIncludes) {
  ChangeReader reader{filesRead, {}};
  for (const llvm::StringRef name : missingIncludes)
    reader.includedBefore.insert(llvm::sys::path::filename(name).lower());
  if (llvm::Error error = reader.read(workTree, commit))
    return error;
  return std::move(reader.texts);
}

} // namespace indexlint::gate
