#include "tool/fix/Encoding.h"

#include "checks/frontend/SourceText.h"

#include "llvm/Support/ConvertUTF.h"

namespace indexlint::fixing {
namespace {

constexpr size_t kNowhere = llvm::StringRef::npos;

/// A code unit: a byte, or one of UTF-16 or UTF-32.
struct UnitShape {
  size_t bytes = 1;
  bool isBigEndian = false;

  std::string of(char ascii) const {
    std::string unit(bytes, '\0');
    (isBigEndian ? unit.back() : unit.front()) = ascii;
    return unit;
  }

  std::string byteOrderMark() const {
    if (bytes == 1)
      return "\xEF\xBB\xBF";
    const std::string padding(bytes - 2, '\0');
    return isBigEndian ? padding + "\xFE\xFF" : "\xFF\xFE" + padding;
  }
};

llvm::StringRef firstCharacter(llvm::StringRef text) {
  return text.take_front(llvm::getNumBytesForUTF8(text.bytes_begin()[0]));
}

/// Where in the bytes each character of the text starts, if they are of the shape that is tried.
class Alignment {
public:
  Alignment(llvm::StringRef bytes, llvm::StringRef text, UnitShape shape)
      : bytes(bytes), text(text), shape(shape), rest(bytes) {
    while (rest.consume_front(shape.byteOrderMark())) {
    }
    for (llvm::StringRef left = text; isAligned && !left.empty();) {
      const llvm::StringRef line = left.split('\n').first;
      alignLine(line);
      left = left.substr(line.size());
      if (left.consume_front("\n"))
        alignLineEnd();
    }
    starts.push_back(bytes.size() - rest.size());
  }

  bool holds() const { return isAligned; }

  Replacement inBytes(const Replacement &replacement) const {
    const size_t offset = starts[replacement.offset];
    Replacement result{offset, starts[replacement.end()] - offset, ""};
    for (llvm::StringRef left = replacement.text; !left.empty();) {
      const llvm::StringRef character = firstCharacter(left);
      result.text += spellingNear(replacement.offset, character);
      left = left.drop_front(character.size());
    }
    return result;
  }

private:
  /// Fixes add only ASCII; any other character they copy, so the file shows how to write it.
  std::string spellingNear(size_t offset, llvm::StringRef character) const {
    size_t found = kNowhere;
    if (character == "\n")
      found = text.take_front(offset).rfind('\n');
    if (found == kNowhere && (character == "\n" || character.size() > 1)) {
      const size_t line = text.take_front(offset).rfind('\n') + 1;
      found = text.find(character, line);
      if (found == kNowhere)
        found = text.rfind(character);
    }
    if (found == kNowhere)
      return shape.of(character[0]);
    return bytes.slice(starts[found], starts[found + character.size()]).str();
  }

  /// A legacy file is decoded line by line: as UTF-8, as Latin-1, or as GBK.
  void alignLine(llvm::StringRef line) {
    const llvm::StringRef raw = rest.take_front(rest.find_first_of("\r\n"));
    const bool isUtf8 = raw.starts_with(line);
    size_t characters = 0;
    for (llvm::StringRef left = line; !left.empty(); ++characters)
      left = left.drop_front(firstCharacter(left).size());
    const bool isLatin1 = shape.bytes == 1 && raw.rtrim('\x1A').size() == characters;

    while (isAligned && !line.empty()) {
      const llvm::StringRef character = firstCharacter(line);
      starts.insert(starts.end(), character.size(), bytes.size() - rest.size());
      if (character.size() == 1)
        isAligned = rest.consume_front(shape.of(character[0]));
      else if (shape.bytes > 1)
        rest = rest.substr(character.size() == 4 ? 4 : shape.bytes);
      else if (isUtf8)
        rest = rest.substr(character.size());
      else
        rest = rest.substr(isLatin1 ? 1 : 2);
      line = line.drop_front(character.size());
    }
  }

  void alignLineEnd() {
    starts.push_back(bytes.size() - rest.size());
    const bool hasReturn = rest.consume_front(shape.of('\r'));
    const bool hasFeed = rest.consume_front(shape.of('\n'));
    isAligned = isAligned && (hasReturn || hasFeed);
  }

  llvm::StringRef bytes;
  llvm::StringRef text;
  UnitShape shape;
  /// The bytes that are not yet aligned.
  llvm::StringRef rest;
  /// For each offset in the text, and for its end.
  std::vector<size_t> starts;
  bool isAligned = true;
};

} // namespace

std::optional<Replacements> encoded(llvm::StringRef bytes, llvm::StringRef text,
                                    llvm::ArrayRef<Replacement> replacements) {
  constexpr UnitShape kShapes[] = {{1, false}, {2, false}, {2, true}, {4, false}, {4, true}};
  for (const UnitShape shape : kShapes) {
    const Alignment alignment(bytes, text, shape);
    if (!alignment.holds())
      continue;
    Replacements result;
    for (const Replacement &replacement : replacements)
      result.push_back(alignment.inBytes(replacement));
    if (llvm::expectedToOptional(decodeSource(applied(bytes, result))) ==
        applied(text, replacements))
      return result;
  }
  return std::nullopt;
}

} // namespace indexlint::fixing
