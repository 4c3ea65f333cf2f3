#include "tool/fix/edits/Encoding.h"

#include "checks/support/files/SourceText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

#include <algorithm>
#include <bit>

namespace indexlint::fix {
namespace {

/// Narrow text in the units that the mark announces.
std::string widened(llvm::StringRef text, const support::ByteOrderMark &mark) {
  if (mark.unitBytes == 1)
    return text.str();
  std::vector<char> units(text.size() * mark.unitBytes);
  char *end = units.data();
  const llvm::UTF8 *mistake = nullptr;
  llvm::ConvertUTF8toWide(mark.unitBytes, text, end, mistake);
  if (mark.isBigEndian != (std::endian::native == std::endian::big))
    for (char *unit = units.data(); unit != end; unit += mark.unitBytes)
      std::reverse(unit, unit + mark.unitBytes);
  return {units.data(), end};
}

/// Where an offset in the decoded text lies in the narrow one, whose lines may end in two bytes.
size_t narrowOffset(llvm::StringRef narrow, size_t offset) {
  for (size_t pair = narrow.find('\r'); pair < offset; pair = narrow.find('\r', pair + 1))
    offset += narrow.substr(pair).starts_with("\r\n") ? 1 : 0;
  return offset;
}

/// That of the line before, or else of this one.
llvm::StringRef lineEndNear(llvm::StringRef narrow, size_t offset) {
  size_t at = narrow.take_front(offset).find_last_of("\r\n");
  if (at == llvm::StringRef::npos)
    at = narrow.find_first_of("\r\n");
  if (at == llvm::StringRef::npos)
    return "\n";
  const bool isPair =
      narrow.substr(at).starts_with("\r\n") || narrow.take_front(at + 1).ends_with("\r\n");
  return isPair ? "\r\n" : narrow.substr(at, 1);
}

} // namespace

std::optional<Replacements> encoded(llvm::StringRef bytes, llvm::StringRef text,
                                    llvm::ArrayRef<Replacement> replacements) {
  const support::ByteOrderMark mark = support::ByteOrderMark::of(bytes);
  const std::string narrow = llvm::expectedToOptional(support::narrowText(bytes)).value_or("");
  Replacements result;
  for (const Replacement &replacement : replacements) {
    const size_t begin = narrowOffset(narrow, replacement.offset);
    const llvm::StringRef replaced =
        llvm::StringRef(narrow).slice(begin, narrowOffset(narrow, replacement.end()));
    const std::string lines =
        llvm::join(llvm::split(replacement.text, '\n'), lineEndNear(narrow, begin));
    result.push_back({mark.bytes.size() + widened(narrow.substr(0, begin), mark).size(),
                      widened(replaced, mark).size(), widened(lines, mark)});
  }
  const bool readsBack = llvm::expectedToOptional(support::decodeSource(applied(bytes, result))) ==
                         applied(text, replacements);
  return readsBack ? std::optional(result) : std::nullopt;
}

} // namespace indexlint::fix
