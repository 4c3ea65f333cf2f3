#include "tool/report/MarkedLine.h"

#include "checks/support/text/Printable.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Unicode.h"

#include <algorithm>

namespace indexlint::report {
namespace {

constexpr size_t kTabStop = 8;
/// For each of the parts before, in and after the place.
constexpr size_t kLongestPartBytes = 120;

size_t widthOf(llvm::StringRef shown) {
  return std::max(llvm::sys::unicode::columnWidthUTF8(shown), 0);
}

/// Returns the width of `code` afterwards.
size_t append(std::string &code, llvm::StringRef part) {
  for (size_t tab = part.find('\t'); tab != llvm::StringRef::npos; tab = part.find('\t')) {
    support::appendPrintable(code, part.take_front(tab));
    code.append(kTabStop - widthOf(code) % kTabStop, ' ');
    part = part.drop_front(tab + 1);
  }
  support::appendPrintable(code, part);
  return widthOf(code);
}

/// The nearest offset, at or before this one, that does not split a character.
size_t boundaryAt(llvm::StringRef line, size_t offset) {
  if (offset >= line.size())
    return line.size();
  const size_t earliest = offset - std::min<size_t>(offset, 3);
  while (offset > earliest && (line[offset] & 0xC0) == 0x80)
    --offset;
  return offset;
}

} // namespace

MarkedLine markLine(llvm::StringRef line, uint32_t column, uint32_t length) {
  const size_t start = boundaryAt(line, std::max(column, 1U) - 1);
  const size_t end = boundaryAt(line, start + std::min<size_t>(length, kLongestPartBytes));
  const size_t first = boundaryAt(line, start - std::min(start, kLongestPartBytes));
  const size_t last = boundaryAt(line, end + kLongestPartBytes);

  MarkedLine marked;
  if (first > 0)
    marked.code = "...";
  const size_t startWidth = append(marked.code, line.slice(first, start));
  const size_t endWidth = append(marked.code, line.slice(start, end));
  append(marked.code, line.slice(end, last));
  if (last < line.size())
    marked.code += "...";
  marked.marks = std::string(startWidth, ' ') + '^';
  marked.marks.resize(std::max(endWidth, startWidth + 1), '~');
  return marked;
}

} // namespace indexlint::report
