#pragma once

#include "checks/frontend/text/Overlays.h"
#include "checks/model/result/Place.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace indexlint::frontend {

/// A file's decoded text, by the lines and columns of places.
class SourceLines {
public:
  explicit SourceLines(std::string text);

  llvm::StringRef text() const { return contents; }
  /// Without its line end. Nothing for a line that the text does not have.
  std::optional<llvm::StringRef> line(uint32_t number) const;
  /// At most the text's size.
  size_t offsetOf(const Place &place) const;
  /// The place of a piece of `text()`, with no file name.
  Place placeOf(llvm::StringRef piece) const;
  /// The column after `bytes` bytes of a line, as editors and code hosts count it: in UTF-16 code
  /// units, from 1.
  uint32_t editorColumn(uint32_t number, uint32_t bytes) const;

private:
  std::string contents;
  std::vector<size_t> starts;
};

/// Reads each file once. One that cannot be read is empty.
class SourceTexts {
public:
  SourceTexts() = default;
  explicit SourceTexts(const Overlays::TextsByPath &overlays) : overlays(overlays) {}

  const SourceLines &operator[](llvm::StringRef file);

private:
  Overlays overlays;
  llvm::StringMap<SourceLines> files;
};

} // namespace indexlint::frontend
