#include "checks/frontend/text/SourceTexts.h"

#include "checks/support/text/JsonText.h"

#include "llvm/Support/ConvertUTF.h"

#include <algorithm>

namespace indexlint::frontend {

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
  llvm::SmallVector<llvm::UTF16> units;
  llvm::convertUTF8ToUTF16String(support::validUtf8(before), units);
  return 1 + bytes - before.size() + units.size();
}

const SourceLines &SourceTexts::operator[](llvm::StringRef file) {
  if (const auto known = files.find(file); known != files.end())
    return known->second;
  return files.try_emplace(file, overlays.readOrNothing(file)).first->second;
}

} // namespace indexlint::frontend
