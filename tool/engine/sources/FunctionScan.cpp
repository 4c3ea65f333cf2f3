#include "tool/engine/sources/FunctionScan.h"

#include "checks/frontend/text/Lexer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/xxhash.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

namespace indexlint::engine {
namespace {

/// Whether a body, or a constructor's initialisers, follow a closing parenthesis.
bool startsBody(llvm::ArrayRef<frontend::Lexeme> rest) {
  rest = rest.drop_while([](const frontend::Lexeme &next) {
    return llvm::is_contained({"const", "noexcept", "override", "final"}, next.spelling);
  });
  // In old C, the parameters' declarations come between.
  constexpr size_t kLongestDeclarations = 64;
  const auto declarations =
      rest.take_front(kLongestDeclarations).take_until([](const frontend::Lexeme &next) {
        return llvm::is_contained({"{", "}", "(", ")", "=", "#"}, next.spelling);
      });
  if (declarations.size() > 2 && declarations.front().kind == frontend::Lexeme::Kind::Name &&
      declarations.back().spelling == ";")
    rest = rest.drop_front(declarations.size());
  return rest.size() > 1 &&
         (rest[0].spelling == "{" || (rest[0].spelling == ":" && rest[1].spelling != ":"));
}

/// The last token, or the one before the template arguments that end there.
llvm::StringRef nameAtEndOf(llvm::ArrayRef<frontend::Lexeme> code) {
  constexpr size_t kLongestArguments = 32;
  int depth = 0;
  for (const frontend::Lexeme &lexeme : llvm::reverse(code.take_back(kLongestArguments))) {
    if (lexeme.spelling == ">")
      ++depth;
    else if (depth == 0)
      return lexeme.spelling;
    else if (lexeme.spelling == "<")
      --depth;
  }
  return "";
}

void sortAndDropRepeats(std::vector<NameHash> &names) {
  std::ranges::sort(names);
  names.erase(llvm::unique(names), names.end());
}

} // namespace

NameHash hashOfName(llvm::StringRef name) { return static_cast<NameHash>(llvm::xxh3_64bits(name)); }

bool FunctionScan::defines(NameHash name) const {
  return std::ranges::binary_search(defined, name);
}

bool FunctionScan::definesForDevice(NameHash name) const {
  return std::ranges::binary_search(definedForDevice, name);
}

bool FunctionScan::mentions(NameHash name) const {
  return std::ranges::binary_search(mentioned, name);
}

bool FunctionScan::uses(NameHash name) const {
  return mentions(name) && !std::ranges::binary_search(onlyDefined, name);
}

FunctionScan scanFunctions(llvm::StringRef text) {
  FunctionScan scan;
  // For each open parenthesis, the token before it if that may name a function being defined.
  std::vector<llvm::StringRef> openNames;
  llvm::StringRef previous;
  llvm::StringRef beforePrevious;
  bool isForDevice = false;
  const std::vector<frontend::Lexeme> code = frontend::lexCode(text);
  for (const auto [index, lexeme] : llvm::enumerate(code)) {
    const llvm::StringRef token = lexeme.spelling;
    if (lexeme.kind == frontend::Lexeme::Kind::Name) {
      scan.mentioned.push_back(hashOfName(token));
      isForDevice = isForDevice || token == "__device__" || token == "__global__";
    } else if (token == "(") {
      // In `flag ? call() : other`, the colon starts no initialisers.
      openNames.push_back(
          beforePrevious == "?" ? "" : nameAtEndOf(llvm::ArrayRef(code).take_front(index)));
    } else if (token == ")" && !openNames.empty()) {
      if (!openNames.back().empty() && startsBody(llvm::ArrayRef(code).drop_front(index + 1))) {
        scan.defined.push_back(hashOfName(openNames.back()));
        if (isForDevice)
          scan.definedForDevice.push_back(scan.defined.back());
      }
      openNames.pop_back();
    } else if (token == ";" || token == "{") {
      isForDevice = false;
    } else if (token == "<") {
      scan.hasLaunch = scan.hasLaunch || (previous == "<" && beforePrevious == "<");
    } else if (previous == "include") {
      scan.mentioned.push_back(hashOfName(token.substr(token.rfind('/') + 1).trim('"')));
    }
    beforePrevious = std::exchange(previous, token);
  }
  std::ranges::sort(scan.defined);
  std::ranges::sort(scan.mentioned);
  for (const NameHash name : scan.defined)
    if (std::ranges::equal_range(scan.mentioned, name).size() ==
        std::ranges::equal_range(scan.defined, name).size())
      scan.onlyDefined.push_back(name);
  for (std::vector<NameHash> *names :
       {&scan.defined, &scan.definedForDevice, &scan.mentioned, &scan.onlyDefined})
    sortAndDropRepeats(*names);
  return scan;
}

} // namespace indexlint::engine
