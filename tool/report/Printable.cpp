#include "tool/report/Printable.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Unicode.h"

namespace indexlint {

std::string printable(llvm::StringRef text) {
  std::string shown;
  while (!text.empty()) {
    const llvm::UTF8 *end = text.bytes_begin();
    llvm::UTF32 character = 0;
    if (llvm::convertUTF8Sequence(&end, text.bytes_end(), &character, llvm::strictConversion) !=
        llvm::conversionOK) {
      shown += "<" + llvm::toHex(text.take_front()) + ">";
      text = text.drop_front();
      continue;
    }
    const size_t length = end - text.bytes_begin();
    if (llvm::sys::unicode::isPrintable(static_cast<int>(character)))
      shown += text.take_front(length);
    else
      shown +=
          "<U+" + llvm::utohexstr(character, /*LowerCase=*/false, character > 0xFFFF ? 0 : 4) + ">";
    text = text.drop_front(length);
  }
  return shown;
}

} // namespace indexlint
