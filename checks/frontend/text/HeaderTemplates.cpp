#include "checks/frontend/text/HeaderTemplates.h"

#include "checks/support/files/FileKinds.h"

#include "llvm/Support/Regex.h"

namespace indexlint::frontend {

llvm::StringRef headerOfTemplate(llvm::StringRef path) {
  path.consume_back(".in");
  path.consume_back(".cmake");
  return path;
}

bool isHeaderTemplate(llvm::StringRef path) {
  return headerOfTemplate(path) != path && support::isHeader(headerOfTemplate(path));
}

std::string unconfiguredHeader(llvm::StringRef text) {
  static const llvm::Regex blank(R"(@[A-Za-z_0-9]+@|\$\{[A-Za-z_0-9]+\}|# *cmakedefine)");
  static const llvm::Regex cudaSwitch(
      "^[ \t]+([A-Z0-9]+_)*(HAVE|HAS|USE|WITH|ENABLE)_(CUDA|GPU)[^A-Za-z0-9_]");
  std::string header = text.str();
  llvm::SmallVector<llvm::StringRef> match;
  for (llvm::StringRef rest = text; blank.match(rest, &match);
       rest = text.substr(match[0].end() - text.begin())) {
    char *first = &header[match[0].begin() - text.begin()];
    if (match[0].starts_with("#") && cudaSwitch.match(text.substr(match[0].end() - text.begin()))) {
      std::fill_n(first + match[0].find("cmake"), llvm::StringRef("cmake").size(), ' ');
    } else if (match[0].starts_with("#")) {
      std::fill_n(first, 2, '/');
    } else {
      std::replace_if(
          first, first + match[0].size(),
          [](char each) { return llvm::StringRef("@{}").contains(each); }, '_');
      *first = '_';
    }
  }
  return header;
}

} // namespace indexlint::frontend
