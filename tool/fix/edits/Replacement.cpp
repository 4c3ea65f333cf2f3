#include "tool/fix/edits/Replacement.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

namespace indexlint::fix {

std::optional<Replacements> combined(Replacements first, llvm::ArrayRef<Replacement> second) {
  const size_t known = first.size();
  for (const Replacement &replacement : second)
    if (!llvm::is_contained(llvm::ArrayRef(first).take_front(known), replacement))
      first.push_back(replacement);
  std::ranges::stable_sort(
      first, {}, [](const Replacement &each) { return std::pair(each.offset, each.length); });
  const auto overlap = [](const Replacement &one, const Replacement &next) {
    return one.end() > next.offset;
  };
  if (std::ranges::adjacent_find(first, overlap) != first.end())
    return std::nullopt;
  return first;
}

std::string applied(llvm::StringRef text, llvm::ArrayRef<Replacement> replacements) {
  std::string result;
  size_t done = 0;
  for (const Replacement &replacement : replacements) {
    result += text.slice(done, replacement.offset);
    result += replacement.text;
    done = replacement.end();
  }
  return result + text.substr(done).str();
}

size_t offsetBefore(size_t offset, llvm::ArrayRef<Replacement> replacements) {
  for (const Replacement &replacement : replacements) {
    if (offset < replacement.offset)
      break;
    if (offset < replacement.offset + replacement.text.size())
      return replacement.offset;
    offset = offset - replacement.text.size() + replacement.length;
  }
  return offset;
}

std::pair<size_t, size_t> offsetsAfter(size_t begin, size_t end,
                                       llvm::ArrayRef<Replacement> replacements) {
  std::pair after(begin, end);
  for (const Replacement &replacement : replacements) {
    const size_t growth = replacement.text.size() - replacement.length;
    if (replacement.offset < begin && replacement.end() <= begin)
      after.first += growth;
    if (replacement.end() <= end)
      after.second += growth;
  }
  return after;
}

} // namespace indexlint::fix
