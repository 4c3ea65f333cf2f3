#include "checks/frontend/SourceText.h"

#include "checks/frontend/Limits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"

#include <array>
#include <iconv.h>
#include <numeric>
#include <optional>

namespace indexlint {
namespace {

constexpr llvm::StringLiteral kUtf8Mark = "\xEF\xBB\xBF";
constexpr char kDosEndOfFile = '\x1A';
constexpr uint32_t kReplacement = 0xFFFD;

bool isUtf8(llvm::StringRef bytes) {
  // Most stretches of most files are ASCII, which this loop passes many bytes at a time.
  constexpr size_t kStretch = 256;
  const llvm::UTF8 *end = bytes.bytes_end();
  for (const llvm::UTF8 *at = bytes.bytes_begin(); at < end;) {
    const llvm::UTF8 *stop = at + std::min<size_t>(kStretch, end - at);
    if (std::accumulate(at, stop, uint8_t{0}, std::bit_or<>()) < 0x80)
      at = stop;
    for (; at < stop; at += llvm::getNumBytesForUTF8(*at))
      if (llvm::isLegalUTF8Sequence(at, end) == 0)
        return false;
  }
  return true;
}

void appendCodePoint(std::string &text, uint32_t codePoint) {
  std::array<char, UNI_MAX_UTF8_BYTES_PER_CODE_POINT> bytes{};
  char *end = bytes.data();
  if (llvm::ConvertCodePointToUTF8(codePoint, end))
    text.append(bytes.data(), end);
  else
    appendCodePoint(text, kReplacement);
}

/// UTF-16 or UTF-32.
struct WideEncoding {
  size_t unitBytes = 2;
  bool isBigEndian = false;

  uint32_t unitAt(llvm::StringRef bytes, size_t offset) const {
    uint32_t unit = 0;
    for (size_t byte = 0; byte < unitBytes; ++byte)
      unit = unit << 8 | bytes.bytes_begin()[offset + (isBigEndian ? byte : unitBytes - 1 - byte)];
    return unit;
  }
};

std::optional<WideEncoding> wideEncodingOf(llvm::StringRef bytes) {
  constexpr std::array<WideEncoding, 4> kEncodings{{{4, false}, {4, true}, {2, false}, {2, true}}};
  for (const WideEncoding &encoding : kEncodings)
    if (bytes.size() >= encoding.unitBytes && encoding.unitAt(bytes, 0) == 0xFEFF)
      return encoding;
  // Without a mark, source code gives itself away by being mostly ASCII.
  const llvm::StringRef sample = bytes.take_front(4096);
  for (const WideEncoding &encoding : kEncodings) {
    const size_t units = sample.size() / encoding.unitBytes;
    size_t asciiUnits = 0;
    for (size_t index = 0; index < units; ++index) {
      const uint32_t unit = encoding.unitAt(sample, index * encoding.unitBytes);
      asciiUnits += unit >= '\t' && unit < 0x7F ? 1 : 0;
    }
    if (asciiUnits * 2 > units)
      return encoding;
  }
  return std::nullopt;
}

std::string decodeWide(llvm::StringRef bytes, WideEncoding encoding) {
  std::string text;
  const size_t step = encoding.unitBytes;
  for (size_t offset = 0; offset + step <= bytes.size(); offset += step) {
    uint32_t codePoint = encoding.unitAt(bytes, offset);
    if (step == 2 && (codePoint & 0xFC00) == 0xD800 && offset + 2 * step <= bytes.size()) {
      if (const uint32_t low = encoding.unitAt(bytes, offset + step); (low & 0xFC00) == 0xDC00) {
        codePoint = 0x10000 + ((codePoint & 0x3FF) << 10 | (low & 0x3FF));
        offset += step;
      }
    }
    appendCodePoint(text, codePoint);
  }
  return text;
}

bool startsWithGbkPair(llvm::StringRef bytes) {
  if (bytes.size() < 2)
    return false;
  const uint8_t lead = bytes[0];
  const uint8_t trail = bytes[1];
  return lead >= 0x81 && lead != 0xFF && trail >= 0x40 && trail != 0x7F && trail != 0xFF;
}

/// Latin-1 has its accented letters singly or inside words; GBK has pairs that stand apart.
bool looksLikeGbk(llvm::ArrayRef<llvm::StringRef> lines) {
  int64_t evidence = 0;
  for (const llvm::StringRef line : lines) {
    if (isUtf8(line))
      continue;
    for (size_t at = 0; at < line.size(); ++at) {
      if (llvm::isASCII(line[at]))
        continue;
      if (!startsWithGbkPair(line.substr(at))) {
        --evidence;
        continue;
      }
      const bool isInWord = (at > 0 && llvm::isAlpha(line[at - 1])) || llvm::isAlpha(line[at + 1]);
      evidence += isInWord ? -1 : 1;
      ++at;
    }
  }
  return evidence > 0;
}

/// The second byte of a pair may be a backslash, which would join a comment to the next line, so
/// pairs are consumed whole even where the system cannot convert them.
class GbkDecoder {
public:
  GbkDecoder() = default;
  GbkDecoder(const GbkDecoder &) = delete;
  GbkDecoder &operator=(const GbkDecoder &) = delete;
  ~GbkDecoder() {
    if (isAvailable())
      iconv_close(converter);
  }

  void appendLine(std::string &text, llvm::StringRef line) {
    while (!line.empty()) {
      const bool isPair = startsWithGbkPair(line);
      if (isPair)
        appendPair(text, {line[0], line[1]});
      else
        appendCodePoint(text, llvm::isASCII(line[0]) ? line.bytes_begin()[0] : kReplacement);
      line = line.drop_front(isPair ? 2 : 1);
    }
  }

private:
  bool isAvailable() const { return reinterpret_cast<intptr_t>(converter) != -1; }

  void appendPair(std::string &text, std::array<char, 2> pair) {
    std::array<char, UNI_MAX_UTF8_BYTES_PER_CODE_POINT> converted{};
    char *from = pair.data();
    char *to = converted.data();
    size_t fromLeft = pair.size();
    size_t toLeft = converted.size();
    if (isAvailable() && iconv(converter, &from, &fromLeft, &to, &toLeft) == 0)
      text.append(converted.data(), to);
    else
      appendCodePoint(text, kReplacement);
  }

  iconv_t converter = iconv_open("UTF-8", "GBK");
};

/// Goes by lines, since files that several editors have touched mix UTF-8 with something else.
std::string decodeLegacy(llvm::StringRef bytes) {
  llvm::SmallVector<llvm::StringRef> lines;
  bytes.split(lines, '\n');
  const bool isGbk = looksLikeGbk(lines);
  GbkDecoder gbk;
  std::string text;
  for (const llvm::StringRef line : lines) {
    if (isUtf8(line))
      text += line;
    else if (isGbk)
      gbk.appendLine(text, line);
    else
      for (const uint8_t byte : line.bytes())
        appendCodePoint(text, byte);
    text += '\n';
  }
  text.pop_back();
  return text;
}

std::string withUnixLineEnds(llvm::StringRef text) {
  std::string result;
  result.reserve(text.size());
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\r')
      result += text[at];
    else if (!text.substr(at + 1).starts_with('\n'))
      result += '\n';
  }
  return result;
}

} // namespace

bool isPlainText(llvm::StringRef bytes) {
  return !bytes.contains('\0') && !bytes.contains('\r') && !bytes.starts_with(kUtf8Mark) &&
         !bytes.ends_with(kDosEndOfFile) && isUtf8(bytes);
}

llvm::Expected<std::string> decodeSource(llvm::StringRef bytes) {
  if (isPlainText(bytes))
    return bytes.str();
  std::string widened;
  if (const std::optional<WideEncoding> encoding = wideEncodingOf(bytes)) {
    widened = decodeWide(bytes, *encoding);
    bytes = widened;
  }
  if (bytes.contains('\0'))
    return llvm::createStringError("it is a binary file, not source code");
  while (bytes.consume_front(kUtf8Mark)) {
  }
  const std::string text = withUnixLineEnds(bytes.rtrim(kDosEndOfFile));
  return isUtf8(text) ? text : decodeLegacy(text);
}

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readSourceBytes(llvm::StringRef path, llvm::sys::fs::file_type type, uint64_t size) {
  // Reading a pipe or a device may never end.
  if (type != llvm::sys::fs::file_type::regular_file)
    return llvm::createStringError("it is not a regular file");
  if (size > kMaxSourceMebibytes << 20)
    return llvm::createStringError(
        llvm::formatv("it is larger than the file size limit of {0} MiB", kMaxSourceMebibytes));
  // Copied rather than mapped, so that an editor cannot change the bytes under a parse.
  return llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(
      path, /*IsText=*/false, /*RequiresNullTerminator=*/true, /*IsVolatile=*/true));
}

llvm::Expected<std::string> readSource(llvm::StringRef path) {
  llvm::sys::fs::file_status status;
  if (const std::error_code error = llvm::sys::fs::status(path, status))
    return llvm::createStringError(error.message());
  auto bytes = readSourceBytes(path, status.type(), status.getSize());
  if (!bytes)
    return bytes.takeError();
  return decodeSource((*bytes)->getBuffer());
}

} // namespace indexlint
