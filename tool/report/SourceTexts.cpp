#include "tool/report/SourceTexts.h"

#include "checks/frontend/Paths.h"
#include "checks/frontend/SourceText.h"

#include <algorithm>

namespace indexlint {

SourceLines::SourceLines(std::string text) : contents(std::move(text)), starts{0} {
  for (size_t end = contents.find('\n'); end != std::string::npos;
       end = contents.find('\n', end + 1))
    starts.push_back(end + 1);
}

std::optional<llvm::StringRef> SourceLines::line(uint32_t number) const {
  if (number == 0 || number > starts.size() || starts[number - 1] == contents.size())
    return std::nullopt;
  return text().substr(starts[number - 1]).split('\n').first;
}

size_t SourceLines::offsetOf(const Place &place) const {
  if (!line(place.line))
    return contents.size();
  return std::min(starts[place.line - 1] + std::max(place.column, 1U) - 1, contents.size());
}

Place SourceLines::placeOf(llvm::StringRef piece) const {
  const size_t offset = piece.data() - contents.data();
  const size_t number = std::ranges::upper_bound(starts, offset) - starts.begin();
  return {"", static_cast<uint32_t>(number), static_cast<uint32_t>(offset - starts[number - 1] + 1),
          static_cast<uint32_t>(piece.split('\n').first.size())};
}

uint32_t SourceLines::editorColumn(uint32_t number, uint32_t bytes) const {
  const llvm::StringRef before = line(number).value_or("").take_front(bytes);
  uint32_t column = 1 + bytes - before.size();
  for (const unsigned char byte : before) {
    const bool continuesCharacter = (byte & 0xC0) == 0x80;
    const bool startsSurrogatePair = byte >= 0xF0;
    if (!continuesCharacter)
      column += startsSurrogatePair ? 2 : 1;
  }
  return column;
}

const SourceLines &SourceTexts::operator[](llvm::StringRef file) {
  if (const auto known = files.find(file); known != files.end())
    return known->second;
  const auto overlay = overlays.find(canonicalPath(file));
  std::string text = overlay != overlays.end()
                         ? overlay->second
                         : llvm::expectedToOptional(readSource(file)).value_or("");
  return files.try_emplace(file, std::move(text)).first->second;
}

} // namespace indexlint
