#include "checks/frontend/text/NvccSpelling.h"

#include "checks/frontend/text/Lexer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <algorithm>

namespace indexlint::frontend {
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

/// A text, and the copy of it that is being changed.
struct Respelling {
  llvm::StringRef text;
  std::vector<Lexeme> code = lexCode(text);
  std::string result = text.str();
  /// Where a `$` has to be put in, for want of a blank to replace. The rest of that line moves.
  std::vector<size_t> insertions = {};

  size_t offsetOf(llvm::StringRef piece) const { return piece.data() - text.data(); }
  /// Empty before the first lexeme and after the last.
  llvm::StringRef operator[](size_t index) const {
    return index < code.size() ? code[index].spelling : "";
  }
  void replace(size_t index, llvm::StringRef spelling) {
    llvm::copy(spelling, &result[offsetOf(code[index].spelling)]);
  }
};

void closeUpLaunchBrackets(Respelling &source) {
  const llvm::StringRef text = source.text;
  std::string &result = source.result;
  bool isInLaunch = false;
  int64_t depth = 0;
  for (size_t index = 0; index < source.code.size(); ++index) {
    const llvm::StringRef piece = source[index];
    const size_t at = source.offsetOf(piece);
    const char bracket = isInLaunch ? '>' : '<';
    const size_t length = tripleLength(text.substr(at), bracket);
    // `operator<< <T>` names a template, and `size<T>> >>` ends with a template's bracket.
    const bool isLaunchBracket =
        length != 0 &&
        (isInLaunch ? depth == 0 && !text.substr(at + length).ltrim().starts_with('>')
                    : source[index - 1] != "operator");
    if (isLaunchBracket) {
      std::fill_n(result.data() + at, length, ' ');
      std::fill_n(result.data() + at, 3, bracket);
      index += 2;
      isInLaunch = !isInLaunch;
      depth = 0;
    } else if (isInLaunch && depth == 0 && piece == "{" &&
               llvm::is_contained({"<", ","}, source[index - 1])) {
      // Clang takes no braced list here. The prelude makes `$` a name of `dim3`.
      if (result[at - 1] == ' ')
        result[at - 1] = '$';
      else
        source.insertions.push_back(at);
    } else if (piece == "(" || piece == ")") {
      depth += piece == "(" ? 1 : -1;
    } else if (piece == ";" && depth <= 0) {
      isInLaunch = false;
    }
  }
}

/// Clang wants `%%laneid`; the blank before it makes the room. Where there is none, it is a
/// register of the text's own, whose name matters to no index. One letter and a digit is an
/// operand.
void escapeRegisters(llvm::StringRef literal, char *result) {
  for (size_t at = 1; at + 2 < literal.size(); ++at)
    if (literal[at] == '%' && literal[at - 1] != '%' && llvm::isAlpha(literal[at + 1]) &&
        !llvm::isDigit(literal[at + 2])) {
      if (literal[at - 1] == ' ')
        result[at - 1] = '%';
      else
        result[at] = '_';
    }
}

void mendAssembly(Respelling &source) {
  enum class Part : uint8_t { Outside, Template, Operands };
  Part part = Part::Outside;
  int64_t depth = 0;
  std::vector<llvm::StringRef> literals;
  for (const Lexeme &lexeme : source.code) {
    const llvm::StringRef piece = lexeme.spelling;
    const size_t at = source.offsetOf(piece) + piece.size();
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
        escapeRegisters(literal, &source.result[source.offsetOf(literal)]);
    } else if (part == Part::Operands && piece == ")" && depth == 1 &&
               source.text.substr(at).starts_with(" \"")) {
      source.result[at] = ',';
    }
  }
}

/// Unrolling changes no index, and a pragma that Clang does not know is never wrong.
void disableUnrolling(Respelling &source) {
  for (size_t index = 0; index < source.code.size(); ++index)
    if (source.code[index].startsDirective && source[index + 1] == "pragma" &&
        source[index + 2].starts_with("unroll"))
      source.replace(index + 2, "_");
}

/// Code that has not heard of Clang asks for `__NVCC__` to learn whether it is compiled as CUDA.
void answerToNvcc(Respelling &source) {
  for (size_t index = 0; index < source.code.size(); ++index)
    if (source[index] == "__NVCC__")
      source.replace(index, "__CUDA__");
}

/// Clang refuses `__device__` on a local variable, and `__shared__` implies it.
void dropDeviceBeforeShared(Respelling &source) {
  for (size_t index = 0; index < source.code.size(); ++index)
    if (source[index] == "__device__" && source[index + 1] == "__shared__")
      source.replace(index, std::string(source[index].size(), ' '));
}

/// Clang's `gridDim` and its kin cannot be copied, only converted.
void nameTypeOfCopiedBuiltIn(Respelling &source) {
  for (size_t index = 0; index < source.code.size(); ++index)
    if (source[index] == "auto" && source[index + 2] == "=" && source[index + 4] == ";" &&
        llvm::is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim"}, source[index + 3]))
      source.replace(index, "dim3");
}

} // namespace

std::optional<std::string> respellForClang(llvm::StringRef text) {
  const std::pair<bool, void (*)(Respelling &)> steps[] = {
      {mayHaveLaunch(text), closeUpLaunchBrackets},
      {text.contains("asm"), mendAssembly},
      {text.contains("unroll"), disableUnrolling},
      {text.contains("__NVCC__") && !text.contains("__clang__"), answerToNvcc},
      {text.contains("__shared__"), dropDeviceBeforeShared},
      {text.contains("Idx;") || text.contains("Dim;"), nameTypeOfCopiedBuiltIn}};
  // Most headers need no step, and are spared the lexer.
  if (!llvm::is_contained(llvm::make_first_range(steps), true))
    return std::nullopt;
  Respelling source{text};
  for (const auto &[isNeeded, step] : steps)
    if (isNeeded)
      step(source);
  for (const size_t at : llvm::reverse(source.insertions))
    source.result.insert(at, 1, '$');
  return source.result == text ? std::nullopt : std::optional(std::move(source.result));
}

} // namespace indexlint::frontend
