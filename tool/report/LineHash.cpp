#include "tool/report/LineHash.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

#include <map>

namespace indexlint::report {

// A line's hash reads the next 100 UTF-16 code units other than blanks as digits in base 37.
std::vector<std::string> hashLines(llvm::StringRef text) {
  constexpr size_t kDigits = 100;
  constexpr uint64_t kBase = 37;
  constexpr llvm::UTF16 kEndOfFile = 0xFFFF;

  llvm::SmallVector<llvm::UTF16> units;
  llvm::convertUTF8ToUTF16String(text, units);
  llvm::erase_if(units, [](llvm::UTF16 unit) { return unit == ' ' || unit == '\t'; });
  units.push_back(kEndOfFile);
  const size_t size = units.size();
  units.append(kDigits, 0);

  std::vector<std::string> hashes;
  std::map<uint64_t, uint32_t> repeats;
  for (size_t start = 0; start < size; ++start) {
    if (start != 0 && units[start - 1] != '\n')
      continue;
    uint64_t hash = 0;
    for (const llvm::UTF16 digit : llvm::ArrayRef(units).slice(start, kDigits))
      hash = hash * kBase + digit;
    hashes.push_back(llvm::utohexstr(hash, /*LowerCase=*/true) + ":" +
                     std::to_string(++repeats[hash]));
  }
  return hashes;
}

} // namespace indexlint::report
