#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

// A host is a Python file or a notebook. Offsets count the bytes of decoded texts.

namespace indexlint::embedded {

/// A file as the host would hand it to a compiler.
struct ExtractedFile {
  std::string name;
  std::string text;
  /// Where each stretch of it begins that is in one piece in the host, and where it begins there.
  std::vector<uint64_t> starts;
  std::vector<uint64_t> origins;

  uint64_t originOf(uint64_t offset) const;
  auto fields() { return std::tie(name, text, starts, origins); }
};

struct Module {
  /// Fit for a file's name, and unique in its host.
  std::string label;
  /// Whether it only looks like CUDA, and no compiler is seen to get it.
  bool isGuess = false;
  /// The CUDA source, then what it includes or is called from.
  std::vector<ExtractedFile> files;

  auto fields() { return std::tie(label, isGuess, files); }
};

struct Obstacle {
  uint64_t offset = 0;
  std::string reason;

  auto fields() { return std::tie(offset, reason); }
};

struct Cell {
  uint64_t number = 0;
  std::vector<uint64_t> lineStarts;

  auto fields() { return std::tie(number, lineStarts); }
};

struct Extraction {
  std::vector<Module> modules;
  /// The CUDA that could not be worked out.
  std::vector<Obstacle> skipped;
  std::vector<Cell> cells;
  /// Why nothing could.
  std::optional<Obstacle> failure;

  auto fields() { return std::tie(modules, skipped, cells, failure); }
};

struct HostText {
  llvm::StringRef path;
  llvm::StringRef text;
};

/// A quick test, which spares most files the start of Python.
bool mayHoldCuda(const HostText &host);

/// Has `python3` parse those that the cache does not know. Their code is not run.
std::vector<Extraction> extract(llvm::ArrayRef<HostText> hosts, llvm::StringRef cacheFolder);

} // namespace indexlint::embedded
