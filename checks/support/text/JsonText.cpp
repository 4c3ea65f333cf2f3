#include "checks/support/text/JsonText.h"

#include "checks/support/text/Printable.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Format.h"

namespace indexlint::support {

std::string validUtf8(llvm::StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

bool nestsDeeperThan(llvm::StringRef json, int64_t deepest) {
  int64_t depth = 0;
  bool isInString = false;
  for (size_t at = 0; at < json.size() && depth <= deepest; ++at) {
    const char character = json[at];
    if (character == '\\')
      ++at;
    else if (character == '"')
      isInString = !isInString;
    else if (!isInString && (character == '[' || character == '{'))
      ++depth;
    else if (!isInString && (character == ']' || character == '}'))
      --depth;
  }
  return depth > deepest;
}

void writeJsonText(llvm::raw_ostream &out, llvm::function_ref<void(llvm::json::OStream &)> write) {
  std::string written;
  llvm::raw_string_ostream buffer(written);
  llvm::json::OStream json(buffer, /*IndentSize=*/2);
  write(json);

  const llvm::StringRef text = written;
  for (size_t at = 0; at < text.size();) {
    const llvm::StringRef character = text.substr(at, llvm::getNumBytesForUTF8(text[at]));
    const bool isObeyed = character == "[" ? endsInLogMarker(text.take_front(at))
                                           : character != "\n" && printable(character) != character;
    if (llvm::SmallVector<llvm::UTF16> units;
        isObeyed && llvm::convertUTF8ToUTF16String(character, units)) {
      for (const llvm::UTF16 unit : units)
        out << "\\u" << llvm::format_hex_no_prefix(unit, 4);
    } else {
      out << character;
    }
    at += character.size();
  }
  out << '\n';
}

} // namespace indexlint::support
