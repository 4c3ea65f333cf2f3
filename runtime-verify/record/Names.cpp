#include "runtime-verify/record/Names.h"

#include "llvm/Demangle/Demangle.h"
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

} // namespace

std::string plainNameOf(llvm::StringRef mangled) {
  static const llvm::Regex kFileScope("_INTERNAL_[A-Za-z0-9_]*::");
  return replaced(llvm::demangle(withoutFile(mangled)), kFileScope, "");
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
