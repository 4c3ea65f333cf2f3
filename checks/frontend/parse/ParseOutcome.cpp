#include "checks/frontend/parse/ParseOutcome.h"

#include "checks/frontend/build/ToolkitSearch.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace indexlint::frontend {
namespace {

std::string andMore(size_t count, llvm::StringRef noun) {
  if (count <= 1)
    return "";
  return llvm::formatv(" (and {0} more {1}{2})", count - 1, noun, count > 2 ? "s" : "");
}

} // namespace

Remark ParseOutcome::explain() const {
  if (!missingHeaders.empty()) {
    const Remark &first = missingHeaders.front();
    if (!copiesOfHeader.empty())
      return {first.place, llvm::formatv("header '{0}' may be {1}; name its folder with -I DIR",
                                         first.message, llvm::join(copiesOfHeader, " or "))};
    const char *remedy = usedBuiltInCuda && comesWithToolkit(first.message)
                             ? "name a CUDA toolkit with --cuda-path DIR"
                             : "name its folder with -I DIR, or the build with -p DIR";
    return {first.place, llvm::formatv("header '{0}' not found{1}; {2}", first.message,
                                       andMore(missingHeaders.size(), "header"), remedy)};
  }
  if (!continuedComments.empty())
    return {continuedComments.front(),
            "this // comment swallows the next line, since it ends in a backslash" +
                andMore(continuedComments.size(), "comment") +
                "; in Shift-JIS, GBK or Big5 that may be half of a character, so save the file as "
                "UTF-8 or put a full stop after it"};
  if (errors.empty())
    return {{.file = filesRead.front()},
            "its templates are too large to instantiate them all; split the file, or hide some "
            "instantiations behind a macro"};
  Remark remark = errors.front();
  remark.message += andMore(errors.size(), "error");
  if (usedBuiltInTorch)
    remark.message += "; if the code compiles, name PyTorch's headers with -I DIR";
  else if (usedBuiltInCuda)
    remark.message += "; if the code compiles, name a CUDA toolkit with --cuda-path DIR";
  else
    remark.message += "; if the code compiles, give its flags with -p DIR or after --";
  return remark;
}

} // namespace indexlint::frontend
