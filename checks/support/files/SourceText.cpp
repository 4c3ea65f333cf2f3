#include "checks/support/files/SourceText.h"

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"

namespace indexlint::support {
namespace {

constexpr char kDosEndOfFile = '\x1A';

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

ByteOrderMark ByteOrderMark::of(llvm::StringRef file) {
  static constexpr ByteOrderMark kMarks[] = {{{"\xFF\xFE\0\0", 4}, 4, false},
                                             {{"\0\0\xFE\xFF", 4}, 4, true},
                                             {"\xFF\xFE", 2, false},
                                             {"\xFE\xFF", 2, true},
                                             {"\xEF\xBB\xBF", 1, false}};
  for (const ByteOrderMark &mark : kMarks)
    if (file.starts_with(mark.bytes))
      return mark;
  return {};
}

llvm::Expected<std::string> narrowText(llvm::StringRef bytes) {
  const ByteOrderMark mark = ByteOrderMark::of(bytes);
  // A copy is aligned for wide units.
  const std::vector<char> units(bytes.begin(), bytes.end());
  std::string text;
  if (mark.unitBytes == 1)
    text = bytes.substr(mark.bytes.size());
  else if (!(mark.unitBytes == 2 ? llvm::convertUTF16ToUTF8String(units, text)
                                 : llvm::convertUTF32ToUTF8String(units, text)))
    return llvm::createStringError("it is not the UTF-%zu that its byte order mark announces",
                                   mark.unitBytes * 8);
  if (llvm::StringRef(text).contains('\0'))
    return llvm::createStringError("it is a binary file, or UTF-16 or UTF-32 "
                                   "with no byte order mark, which should be saved as UTF-8");
  return text;
}

bool isPlainText(llvm::StringRef bytes) {
  return !bytes.contains('\0') && !bytes.contains('\r') && !bytes.ends_with(kDosEndOfFile) &&
         ByteOrderMark::of(bytes).bytes.empty();
}

llvm::Expected<std::string> decodeSource(llvm::StringRef bytes) {
  if (isPlainText(bytes))
    return bytes.str();
  llvm::Expected<std::string> text = narrowText(bytes);
  if (!text)
    return text;
  return withUnixLineEnds(llvm::StringRef(*text).rtrim(kDosEndOfFile));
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

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readSourceBytes(llvm::StringRef path) {
  llvm::sys::fs::file_status status;
  if (const std::error_code error = llvm::sys::fs::status(path, status))
    return llvm::createStringError(error.message());
  return readSourceBytes(path, status.type(), status.getSize());
}

llvm::Expected<std::string> readSource(llvm::StringRef path) {
  auto bytes = readSourceBytes(path);
  if (!bytes)
    return bytes.takeError();
  return decodeSource((*bytes)->getBuffer());
}

} // namespace indexlint::support
