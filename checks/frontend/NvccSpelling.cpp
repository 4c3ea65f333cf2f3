#include "checks/frontend/NvccSpelling.h"

#include "checks/frontend/TextScan.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <algorithm>

namespace indexlint {
namespace {

/// The length of three `bracket`s and the blanks between them at the start of `text`, or 0.
size_t tripleLength(llvm::StringRef text, char bracket) {
  llvm::StringRef rest = text;
  for (int count = 0; count < 3; ++count) {
    if (count > 0)
      rest = rest.ltrim(" \t");
    if (!rest.starts_with(bracket))
      return 0;
    rest = rest.drop_front();
  }
  return text.size() - rest.size();
}

bool mayHaveLaunch(llvm::StringRef text) {
  for (size_t at = text.find('<'); at != llvm::StringRef::npos; at = text.find('<', at + 1))
    if (tripleLength(text.substr(at), '<') != 0)
      return true;
  return false;
}

void closeUpLaunchBrackets(llvm::StringRef text, std::string &result) {
  bool isInLaunch = false;
  int64_t depth = 0;
  llvm::StringRef previous;
  for (size_t at = 0; at < text.size();) {
    llvm::StringRef piece = pieceAt(text, at);
    const char bracket = isInLaunch ? '>' : '<';
    const size_t length = tripleLength(text.substr(at), bracket);
    // `operator<< <T>` names a template, and `size<T>> >>` ends with a template's bracket.
    const bool isLaunchBracket =
        length != 0 &&
        (isInLaunch ? depth == 0 && !text.substr(at + length).ltrim().starts_with('>')
                    : previous != "operator");
    if (isLaunchBracket) {
      std::fill_n(result.data() + at, length, ' ');
      std::fill_n(result.data() + at, 3, bracket);
      piece = text.substr(at, length);
      isInLaunch = !isInLaunch;
      depth = 0;
    } else if (piece == "(" || piece == ")") {
      depth += piece == "(" ? 1 : -1;
    } else if (piece == ";" && depth <= 0) {
      isInLaunch = false;
    }
    if (!llvm::isSpace(piece[0]) && !isComment(piece))
      previous = piece;
    at += piece.size();
  }
}

/// Clang wants `%%laneid`; the blank before it makes the room. One letter and a digit is an
/// operand.
void escapeRegisters(llvm::StringRef literal, char *result) {
  for (size_t at = 0; at + 3 < literal.size(); ++at)
    if (literal.substr(at).starts_with(" %") && llvm::isAlpha(literal[at + 2]) &&
        !llvm::isDigit(literal[at + 3]))
      result[at] = '%';
}

void mendAssembly(llvm::StringRef text, std::string &result) {
  enum class Part : uint8_t { Outside, Template, Operands };
  Part part = Part::Outside;
  int64_t depth = 0;
  std::vector<llvm::StringRef> literals;
  for (size_t at = 0; at < text.size();) {
    const llvm::StringRef piece = pieceAt(text, at);
    at += piece.size();
    if (llvm::is_contained({"asm", "__asm", "__asm__"}, piece)) {
      part = Part::Template;
      depth = 0;
      literals.clear();
    } else if (part == Part::Outside) {
      continue;
    } else if (piece == "(") {
      ++depth;
    } else if (piece == ";" || (piece == ")" && --depth <= 0)) {
      part = Part::Outside;
    } else if (part == Part::Template && piece.starts_with('"')) {
      literals.push_back(piece);
    } else if (part == Part::Template && piece == ":") {
      // Without operands there are no escapes.
      part = Part::Operands;
      for (const llvm::StringRef literal : literals)
        escapeRegisters(literal, &result[literal.data() - text.data()]);
    } else if (part == Part::Operands && piece == ")" && depth == 1 &&
               text.substr(at).starts_with(" \"")) {
      result[at] = ',';
    }
  }
}

/// Unrolling changes no index, and a pragma that Clang does not know is never wrong.
void disableUnrolling(llvm::StringRef text, std::string &result) {
  for (const Directive &directive : scanDirectives(text))
    if (directive.name == "pragma" && directive.argument.starts_with("unroll"))
      result[directive.argument.data() - text.data()] = '_';
}

/// Code that has not heard of Clang asks for `__NVCC__` to learn whether it is compiled as CUDA.
void answerToNvcc(llvm::StringRef text, std::string &result) {
  constexpr llvm::StringLiteral kClangsMacro = "__CUDA__";
  for (size_t at = 0; at < text.size(); at += pieceAt(text, at).size())
    if (pieceAt(text, at) == "__NVCC__")
      result.replace(at, kClangsMacro.size(), kClangsMacro);
}

/// Clang refuses `__device__` on a local variable, and `__shared__` implies it.
void dropDeviceBeforeShared(llvm::StringRef text, std::string &result) {
  for (size_t at = 0; at < text.size();) {
    const llvm::StringRef piece = pieceAt(text, at);
    at += piece.size();
    if (piece == "__device__" && text.substr(at).ltrim().starts_with("__shared__"))
      result.replace(at - piece.size(), piece.size(), piece.size(), ' ');
  }
}

/// Clang's `gridDim` and its kin cannot be copied, only converted.
void nameTypeOfCopiedBuiltIn(llvm::StringRef text, std::string &result) {
  for (size_t at = 0; at < text.size(); at += pieceAt(text, at).size()) {
    if (pieceAt(text, at) != "auto")
      continue;
    llvm::StringRef rest = text.substr(at + 4).ltrim();
    rest = rest.empty() ? rest : rest.substr(pieceAt(rest, 0).size()).ltrim();
    if (!rest.consume_front("="))
      continue;
    rest = rest.ltrim();
    for (const llvm::StringRef name : {"threadIdx", "blockIdx", "blockDim", "gridDim"})
      if (rest.starts_with(name) && rest.substr(name.size()).ltrim().starts_with(';'))
        result.replace(at, 4, "dim3");
  }
}

} // namespace

std::optional<std::string> respellForClang(llvm::StringRef text) {
  std::string result = text.str();
  if (mayHaveLaunch(text))
    closeUpLaunchBrackets(text, result);
  if (text.contains("asm"))
    mendAssembly(text, result);
  if (text.contains("unroll"))
    disableUnrolling(text, result);
  if (text.contains("__NVCC__") && !text.contains("__clang__"))
    answerToNvcc(text, result);
  if (text.contains("__shared__"))
    dropDeviceBeforeShared(text, result);
  if (text.contains("Idx;") || text.contains("Dim;"))
    nameTypeOfCopiedBuiltIn(text, result);
  return result == text ? std::nullopt : std::optional(std::move(result));
}

} // namespace indexlint
