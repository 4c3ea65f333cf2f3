#include "runtime-verify/record/Names.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

#include <memory>

namespace indexlint::record {
namespace {

/// nvcc puts the file's name before that of a static function or variable that is linked.
llvm::StringRef withoutFile(llvm::StringRef mangled) {
  llvm::StringRef rest = mangled;
  if (size_t length = 0; rest.consume_front("__nv_static_") && !rest.consumeInteger(10, length))
    return rest.substr(length + 2);
  return mangled;
}

std::string replaced(std::string text, const llvm::Regex &pattern, llvm::StringRef with) {
  while (pattern.match(text))
    text = pattern.sub(with, text);
  return text;
}

/// PyTorch has moved its accessors to another namespace, and put further arguments before those
/// that users give: the element, the rank, the pointer's traits and the index.
std::string withPlainAccessors(llvm::StringRef rest) {
  constexpr llvm::StringLiteral kAccessor = "GenericPackedTensorAccessor<";
  std::string plain;
  while (rest.contains(kAccessor)) {
    const auto [before, after] = rest.split(kAccessor);
    plain += before.take_front(before.find_last_of(" (<") + 1);
    llvm::SmallVector<std::string> arguments(1);
    int depth = 0;
    for (rest = after; !rest.empty() && (depth > 0 || rest.front() != '>');
         rest = rest.drop_front()) {
      depth += (rest.front() == '<' ? 1 : 0) - (rest.front() == '>' ? 1 : 0);
      if (depth == 0 && rest.front() == ',')
        arguments.emplace_back();
      else if (rest.front() != ' ')
        arguments.back() += rest.front();
    }
    const llvm::ArrayRef<std::string> given = llvm::ArrayRef(arguments).take_back(4);
    plain += llvm::formatv("PackedTensorAccessor<{0}, {1}", llvm::join(given.take_front(2), ", "),
                           given.back());
  }
  return plain + rest.str();
}

} // namespace

std::string plainNameOf(llvm::StringRef mangled) {
  static const llvm::Regex kFileScope("_INTERNAL_[A-Za-z0-9_]*::");
  return withPlainAccessors(replaced(llvm::demangle(withoutFile(mangled)), kFileScope, ""));
}

std::string withoutLambdaNumbers(std::string plain) {
  static const llvm::Regex kNumbered("'lambda[0-9]+'");
  return replaced(std::move(plain), kNumbered, "'lambda'");
}

std::string shortNameOf(llvm::StringRef mangled) {
  llvm::ItaniumPartialDemangler demangler;
  const std::string name = withoutFile(mangled).str();
  if (demangler.partialDemangle(name.c_str()) || !demangler.isFunction()) {
    const std::string plain = plainNameOf(mangled);
    return plain.substr(plain.rfind(':') + 1);
  }
  const std::unique_ptr<char, decltype(&std::free)> own(
      demangler.getFunctionBaseName(nullptr, nullptr), std::free);
  return own ? own.get() : name;
}

} // namespace indexlint::record
