#pragma once

#include "checks/model/result/Finding.h"
#include "tool/embedded/Hosts.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem/UniqueID.h"

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace indexlint::engine {

/// Whether it is of the kinds that a folder stands for.
bool isCudaFile(llvm::StringRef path);

/// The name in reports of a file that the user did not name.
std::string nameOfRealPath(const std::string &canonical);

using FilePredicate = llvm::function_ref<bool(llvm::StringRef)>;

/// The files that the user asked about, directly or by their folder.
class Inputs {
public:
  /// Fails if a path is missing or is not source code, or if the paths hold no CUDA file.
  /// Of a folder's C and C++ files it takes those that `isBuiltAsCuda` picks.
  static llvm::Expected<Inputs> collect(llvm::ArrayRef<std::string> paths,
                                        FilePredicate isBuiltAsCuda = {},
                                        const frontend::Overlays &overlays = {});
  /// Adds the CUDA of the Python files and notebooks to the files.
  void extractCuda(const std::string &cacheFolder);

  /// Sorted, each once however often and by whichever path it was named.
  llvm::ArrayRef<std::string> files() const { return sortedFiles; }
  /// What in the folders could not be looked at, with the reason.
  llvm::ArrayRef<Remark> unreadable() const { return unreadableEntries; }
  /// The Python files and notebooks, each with its CUDA that could not be worked out.
  const std::map<std::string, std::vector<Remark>> &hostFiles() const { return skippedByHost; }
  const std::shared_ptr<const embedded::Hosts> &hosts() const { return extracted; }
  bool contains(const std::string &file) const;

  /// Takes files and unreadable entries out, and returns how many. They keep their names.
  size_t remove(FilePredicate isUnwanted);
  /// Has these files checked for no input's sake, since nothing is wanted of them.
  void leaveOut(const std::set<std::string> &files);
  bool isLeftOut(const std::string &file) const { return leftOut.contains(file); }
  /// These files instead, with every name as it is here. They need not exist.
  Inputs with(const std::set<std::string> &files) const;

  /// The one name by which reports know a file: the user's for an input, else its real path, which
  /// is relative if the file is under the working folder.
  std::string nameOf(llvm::StringRef path) const;

private:
  struct HostText {
    std::string text;
    bool isNamed = false;
  };

  llvm::Error addFile(llvm::StringRef path, const frontend::Overlays &overlays = {});
  void addHost(const std::string &path, bool isNamed, const frontend::Overlays &overlays);
  void addFolder(llvm::StringRef folder, FilePredicate isBuiltAsCuda,
                 const frontend::Overlays &overlays);

  std::map<llvm::sys::fs::UniqueID, std::string> names;
  /// By canonical path, for files that only an overlay gives.
  std::map<std::string, std::string> namesOfAbsentFiles;
  std::vector<std::string> sortedFiles;
  mutable llvm::StringMap<std::string> folderNames;
  std::set<std::string> leftOut;
  std::vector<Remark> unreadableEntries;
  /// Until their CUDA is extracted.
  std::map<std::string, HostText> hostTexts;
  std::map<std::string, std::vector<Remark>> skippedByHost;
  std::shared_ptr<const embedded::Hosts> extracted = std::make_shared<embedded::Hosts>();
};

} // namespace indexlint::engine
