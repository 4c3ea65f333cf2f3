#include "checks/frontend/build/Repository.h"

#include "checks/frontend/text/Directives.h"
#include "checks/frontend/text/HeaderTemplates.h"
#include "checks/frontend/text/Limits.h"
#include "checks/support/files/FileKinds.h"
#include "checks/support/files/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <deque>
#include <set>

namespace indexlint::frontend {
namespace {

namespace fs = llvm::sys::fs;
using llvm::sys::path::filename;
using llvm::sys::path::parent_path;

bool holdsAny(llvm::StringRef folder, std::initializer_list<const char *> names) {
  return llvm::any_of(
      names, [&](const char *name) { return fs::exists(support::joinPath(folder, name)); });
}

/// Folders that hold much more than one project.
bool isTooWide(llvm::StringRef folder) {
  llvm::SmallString<128> home;
  return llvm::is_contained({"/", "/home", "/opt", "/tmp", "/usr", "/usr/local"}, folder) ||
         (llvm::sys::path::home_directory(home) && folder == home);
}

bool isWorthSearching(llvm::StringRef folder) {
  const llvm::StringRef name = filename(folder);
  return !name.starts_with('.') && name != "node_modules" && name != "site-packages" &&
         !holdsAny(folder, {"conda-meta", "pyvenv.cfg"});
}

/// The macro, if the directive is `#ifdef X`, `#if defined(X)` or `#if X`, and X reads as a switch
/// that turns CUDA or PyTorch on.
llvm::StringRef switchTestedBy(const Directive &directive) {
  llvm::StringRef macro = directive.argument;
  if (directive.name == "ifndef")
    return "";
  macro.consume_front("defined");
  macro = macro.trim("() \t");
  llvm::SmallVector<llvm::StringRef> words;
  macro.split(words, '_');
  const auto hasWord = [&](std::initializer_list<llvm::StringRef> any) {
    return llvm::any_of(words, [&](llvm::StringRef word) { return llvm::is_contained(any, word); });
  };
  const bool isOneName = llvm::all_of(words, [](llvm::StringRef word) {
    return !word.empty() && llvm::isAlpha(word[0]) && llvm::all_of(word, llvm::isAlnum);
  });
  return isOneName && hasWord({"CUDA", "GPU", "TORCH"}) &&
                 !hasWord({"NO", "NOT", "WITHOUT", "DISABLE", "DISABLED"})
             ? macro
             : "";
}

void addSwitchesIn(llvm::StringRef text, std::vector<std::string> &switches) {
  if (!text.contains("<cuda") && !text.contains("\"cuda") && !text.contains("<torch/"))
    return;
  std::vector<llvm::StringRef> conditions;
  for (const Directive &directive : scanDirectives(text)) {
    if (directive.name.starts_with("if"))
      conditions.push_back(switchTestedBy(directive));
    else if (conditions.empty())
      continue;
    else if (directive.name == "endif")
      conditions.pop_back();
    else if (directive.name.starts_with("el"))
      conditions.back() = "";
    else if (!conditions.back().empty() && !conditions.back().contains("TORCH") &&
             llvm::is_contained({"cuda_runtime.h", "cuda_runtime_api.h", "cuda.h"},
                                directive.includedName()))
      switches.push_back(conditions.back().str());
    else if (directive.includedName() == "torch/extension.h")
      for (const llvm::StringRef condition : conditions)
        if (condition.contains("TORCH"))
          switches.push_back(condition.str());
  }
}

} // namespace

std::string Repository::rootOf(llvm::StringRef file) {
  std::vector<std::string> folders = support::foldersAbove(file);
  folders.erase(llvm::find_if(folders, isTooWide), folders.end());
  if (folders.empty())
    return "";
  for (const std::string &folder : folders)
    if (holdsAny(folder, {".git", ".hg", ".svn", ".jj"}))
      return folder;
  // An unpacked archive: climb as long as the folders look like parts of a project.
  constexpr size_t kLargestGap = 2;
  const std::string workingFolder = support::canonicalPath(".");
  size_t top = 0;
  for (size_t level = 1; level < folders.size(); ++level)
    if (folders[level] == workingFolder ||
        (level <= top + kLargestGap &&
         holdsAny(folders[level], {"CMakeLists.txt", "Makefile", "meson.build", "setup.py",
                                   "pyproject.toml", "compile_commands.json", "include", "src"})))
      top = level;
  return folders[top];
}

std::vector<std::string> Repository::mainFoldersFor(llvm::StringRef file) const {
  std::vector<std::string> found;
  for (const std::string &folder : support::foldersAbove(file, root))
    for (const char *name : {"include", "src"})
      if (std::string path = support::joinPath(folder, name);
          fs::is_directory(path) || !overlays.pathsUnder(path).empty())
        found.push_back(std::move(path));
  return found;
}

std::optional<std::string> Repository::findHeader(llvm::StringRef name, llvm::StringRef includer) {
  const std::string wanted =
      llvm::sys::path::convert_to_slash(name, llvm::sys::path::Style::windows);
  if (!support::isWithin(includer, root))
    return std::nullopt;
  for (const std::string &folder : support::foldersAbove(includer, root))
    for (const char *usual : {".", "include", "inc", "src", "common", "Common", "common/inc"})
      if (const std::string path = support::joinPath(support::joinPath(folder, usual), wanted);
          overlays.isFile(path) && support::canonicalPath(path) != includer)
        return support::canonicalPath(path);

  const std::vector<std::string> nearest = nearestCopies(wanted, includer);
  const auto read = [&](llvm::StringRef path) { return overlays.readOrNothing(path); };
  if (nearest.empty() ||
      (nearest.size() > 1 && !llvm::all_equal(llvm::map_to_vector(nearest, read))))
    return std::nullopt;
  return nearest[0];
}

std::vector<std::string> Repository::nearestCopies(llvm::StringRef name, llvm::StringRef includer) {
  // Case is ignored, as it was on the system where such code was written. A build may write a
  // template's header to any folder.
  std::vector<std::string> copies = filesByName().lookup(filename(name).lower());
  llvm::erase_if(copies, [&](llvm::StringRef path) {
    return path == includer ||
           (!isHeaderTemplate(path) && !path.ends_with_insensitive(("/" + name).str()));
  });
  const auto distanceOf = [&](llvm::StringRef path) {
    return std::tuple(isHeaderTemplate(path),
                      -static_cast<int64_t>(support::sharedDepth(path, includer)), path.count('/'));
  };
  std::ranges::stable_sort(copies, {}, distanceOf);
  copies.erase(
      llvm::find_if(copies, [&](auto &path) { return distanceOf(path) != distanceOf(copies[0]); }),
      copies.end());
  return copies;
}

std::vector<std::string> Repository::switchesOfCudaFiles() {
  constexpr size_t kMostFiles = 256;
  if (wholeFileSwitches)
    return *wholeFileSwitches;
  std::vector<llvm::StringRef> sources;
  for (const auto &sameName : filesByName())
    for (const std::string &path : sameName.second)
      if (support::languageOfSource(path) == support::Language::Cuda)
        sources.emplace_back(path);
  llvm::sort(sources);
  std::set<std::string> macros;
  for (const llvm::StringRef path : llvm::ArrayRef(sources).take_front(kMostFiles)) {
    const std::string text = overlays.readOrNothing(path);
    if (!llvm::StringRef(text).rtrim().rsplit('\n').second.contains("endif"))
      continue;
    for (const Directive &directive : scanDirectives(text))
      if (directive.isLeading && directive.name.starts_with("if"))
        macros.insert(switchTestedBy(directive).str());
  }
  macros.erase("");
  return wholeFileSwitches.emplace(macros.begin(), macros.end());
}

std::vector<std::string> Repository::cudaSwitchesFor(llvm::StringRef file) {
  std::vector<std::string> folders = mainFoldersFor(file);
  folders.push_back(parent_path(file).str());
  if (std::string shared = support::joinPath(parent_path(parent_path(file)), "common");
      support::isWithin(shared, root))
    folders.push_back(std::move(shared));
  std::vector<std::string> switches;
  for (const std::string &folder : folders) {
    const auto [known, isNew] = switchesByFolder.try_emplace(folder);
    if (isNew)
      for (const std::string &path : support::listFolder(folder))
        if (support::isHeader(path))
          addSwitchesIn(overlays.readOrNothing(path), known->second);
    llvm::append_range(switches, known->second);
  }
  addSwitchesIn(overlays.readOrNothing(file), switches);
  // Host code must see the classes that it shares with the CUDA files as they do.
  if (support::languageOfSource(file).value_or(support::Language::Cuda) != support::Language::Cuda)
    llvm::append_range(switches, switchesOfCudaFiles());
  llvm::sort(switches);
  switches.erase(llvm::unique(switches), switches.end());
  return switches;
}

std::vector<std::string> Repository::findIncluders(llvm::StringRef header, size_t most) {
  const auto rank = [&](llvm::StringRef path) {
    return std::pair(llvm::sys::path::stem(path) == llvm::sys::path::stem(header),
                     support::sharedDepth(path, header));
  };
  llvm::StringSet<> seen = {header};
  std::vector<std::string> found;
  for (std::vector<std::string> level = {header.str()}; !level.empty() && found.size() < most;) {
    std::vector<std::string> next;
    for (const std::string &file : level)
      for (const std::string &includer : includersByHeader().lookup(file))
        if (seen.insert(includer).second)
          next.push_back(includer);
    llvm::sort(next);
    llvm::stable_sort(next, [&](auto &first, auto &second) { return rank(first) > rank(second); });
    llvm::copy_if(next, std::back_inserter(found), std::not_fn(support::isHeader));
    level = std::move(next);
  }
  found.resize(std::min(found.size(), most));
  return found;
}

const Repository::PathsByName &Repository::filesByName() {
  if (files)
    return *files;
  files.emplace();
  size_t entriesSeen = 0;
  // Breadth first, so that the limit cuts off the deepest folders.
  for (std::deque<std::string> pending = {root};
       !pending.empty() && entriesSeen < kMaxRepositoryEntries; pending.pop_front()) {
    for (std::string &path : support::listFolder(pending.front())) {
      ++entriesSeen;
      if (support::isHeader(path) || support::languageOfSource(path)) {
        if (!overlays.hides(path))
          (*files)[filename(path).lower()].push_back(std::move(path));
      } else if (isHeaderTemplate(path)) {
        (*files)[filename(headerOfTemplate(path)).lower()].push_back(std::move(path));
      } else if (fs::get_file_type(path, /*Follow=*/false) == fs::file_type::directory_file &&
                 isWorthSearching(path)) {
        pending.push_back(std::move(path));
      }
    }
  }
  for (std::string &path : overlays.pathsUnder(root))
    if (!fs::exists(path))
      (*files)[filename(path).lower()].push_back(std::move(path));
  return *files;
}

const Repository::PathsByName &Repository::includersByHeader() {
  if (includers)
    return *includers;
  includers.emplace();
  for (const auto &sameName : filesByName()) {
    for (const std::string &file : sameName.second) {
      if (!support::isHeader(file) && support::languageOfSource(file) != support::Language::Cuda)
        continue;
      const std::string text = overlays.readOrNothing(file);
      for (const llvm::StringRef name : includedNames(text))
        if (filesByName().contains(filename(name).lower()))
          if (const std::optional<std::string> header = findHeader(name, file))
            (*includers)[*header].push_back(file);
    }
  }
  return *includers;
}

} // namespace indexlint::frontend
