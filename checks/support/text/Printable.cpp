#include "checks/support/text/Printable.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Unicode.h"

namespace indexlint::support {

std::string printable(llvm::StringRef text) {
  // GitHub's runner skips every kind of blank before it looks for `::`.
  const llvm::StringRef lead =
      text.take_until([](char byte) { return byte != ' ' && llvm::isPrint(byte); });
  text = text.drop_front(lead.size());
  std::string shown;
  appendPrintable(shown, lead);
  if (text.consume_front("::"))
    shown += "<U+003A>:";
  appendPrintable(shown, text);
  return shown;
}

bool endsInLogMarker(llvm::StringRef text) {
  return text.ends_with("##") || text.ends_with("##vso");
}

void appendPrintable(std::string &line, llvm::StringRef text) {
  while (!text.empty()) {
    const llvm::UTF8 *end = text.bytes_begin();
    llvm::UTF32 character = 0;
    if (llvm::convertUTF8Sequence(&end, text.bytes_end(), &character, llvm::strictConversion) !=
        llvm::conversionOK) {
      line += "<" + llvm::toHex(text.take_front()) + ">";
      text = text.drop_front();
      continue;
    }
    const size_t length = end - text.bytes_begin();
    if (llvm::sys::unicode::isPrintable(static_cast<int>(character)) &&
        !(character == '[' && endsInLogMarker(line)))
      line += text.take_front(length);
    else
      line +=
          "<U+" + llvm::utohexstr(character, /*LowerCase=*/false, character > 0xFFFF ? 0 : 4) + ">";
    text = text.drop_front(length);
  }
}

} // namespace indexlint::support
