#pragma once

#include "checks/frontend/text/SourceTexts.h"
#include "checks/model/result/Finding.h"
#include "tool/embedded/Extract.h"

#include <map>

namespace indexlint::embedded {

/// Python files and notebooks, with their CUDA as files of its own: `HOST#LABEL/NAME`. Those exist
/// only as overlays, and places are moved to the host before anyone sees them.
class Hosts {
public:
  struct Host {
    /// As the user would know it.
    std::string name;
    frontend::SourceLines lines;
    Extraction extraction;

    /// What its files' names begin with, after its own.
    static std::string folderOf(const Module &module) { return "#" + module.label + "/"; }
    Remark remarkOn(const Obstacle &obstacle) const;
  };

  Hosts() = default;
  /// From names and decoded texts.
  Hosts(std::map<std::string, std::string> texts, std::string cacheFolder);

  /// By canonical path.
  const std::map<std::string, Host> &all() const { return hosts; }
  frontend::Overlays::TextsByPath overlays() const;

  /// Any other place stays as it is.
  Place placeInHost(const Place &place) const;
  /// Where a line of a host first is in the files made from it.
  std::optional<Place> placeOfLine(llvm::StringRef name, uint32_t line) const;
  /// "cell 2, line 4", for a place in a notebook.
  std::optional<std::string> cellAt(const Place &place) const;

  struct Splice {
    size_t offset = 0;
    size_t length = 0;
    std::string text;
  };

  /// The same change in the host, if the lines that it touches stand there as they are.
  std::optional<Splice> spliceInHost(llvm::StringRef name, const Splice &splice) const;
  /// Whether a host with this text has its files as they are now, but for the `changed` ones.
  bool wouldGive(const std::string &host, llvm::StringRef text,
                 const std::map<std::string, std::string> &changed) const;

private:
  struct Source {
    const Host *host = nullptr;
    const ExtractedFile *file = nullptr;
  };

  std::optional<Source> find(llvm::StringRef file) const;

  std::map<std::string, Host> hosts;
  std::string cacheFolder;
};

} // namespace indexlint::embedded
