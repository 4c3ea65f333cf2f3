#include "tool/FunctionScan.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

namespace indexlint {
namespace {

bool isWordCharacter(char character) { return llvm::isAlnum(character) || character == '_'; }

/// A literal ends with its line at the latest, so a stray apostrophe costs little.
size_t literalLength(llvm::StringRef text) {
  size_t end = 1;
  while (end < text.size() && text[end] != text.front() && text[end] != '\n')
    end += text[end] == '\\' ? 2 : 1;
  return end + 1;
}

/// Takes the next word, literal or punctuation mark off `text`. Empty at the end.
llvm::StringRef takeToken(llvm::StringRef &text) {
  for (text = text.ltrim(); text.starts_with("//") || text.starts_with("/*"); text = text.ltrim())
    text = text.drop_front(2).split(text[1] == '/' ? "\n" : "*/").second;
  llvm::StringRef token = text.take_while(isWordCharacter);
  if (token.empty())
    token = text.take_front(text.starts_with("\"") || text.starts_with("'") ? literalLength(text)
                            : text.starts_with("::")                        ? 2
                                                                            : 1);
  text = text.drop_front(token.size());
  return token;
}

/// Whether a body, or a constructor's initialisers, follow a closing parenthesis.
bool startsBody(llvm::StringRef text) {
  constexpr std::array<llvm::StringRef, 4> kQualifiers{"const", "noexcept", "override", "final"};
  llvm::StringRef token = takeToken(text);
  while (llvm::is_contained(kQualifiers, token))
    token = takeToken(text);
  return token == "{" || token == ":";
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

FunctionScan scanFunctions(llvm::StringRef text) {
  FunctionScan scan;
  // For each open parenthesis, the token before it if that may name a function being defined.
  std::vector<llvm::StringRef> openNames;
  llvm::StringRef previous;
  llvm::StringRef beforePrevious;
  bool isForDevice = false;
  for (llvm::StringRef token = takeToken(text); !token.empty(); token = takeToken(text)) {
    if (isWordCharacter(token.front())) {
      scan.mentioned.push_back(hashOfName(token));
      isForDevice = isForDevice || token == "__device__" || token == "__global__";
    } else if (token == "(") {
      // In `flag ? call() : other`, the colon starts no initialisers.
      openNames.push_back(beforePrevious == "?" ? "" : previous);
    } else if (token == ")" && !openNames.empty()) {
      if (!openNames.back().empty() && startsBody(text)) {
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
  for (std::vector<NameHash> *names : {&scan.defined, &scan.definedForDevice, &scan.mentioned})
    sortAndDropRepeats(*names);
  return scan;
}

} // namespace indexlint
