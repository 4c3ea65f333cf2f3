#include "checks/model/print/Names.h"

#include "llvm/Demangle/Demangle.h"

#include <cstdlib>
#include <memory>

#include "llvm/ADT/StringExtras.h"

#include <array>

namespace indexlint {

std::string nameOf(ScalarType type) {
  constexpr std::array kNames{"void", "bool", "i", "u", "int", "f", "ptr"};
  const std::string name = kNames[static_cast<size_t>(type.kind)];
  return name.size() == 1 ? name + std::to_string(type.bits) : name;
}

llvm::StringRef nameOf(Operator op) {
  constexpr std::array kNames{"+",  "-",  "*",  "/",  "floorDiv", "ceilDiv", "%",
                              "<<", ">>", "&",  "|",  "^",        "min",     "max",
                              "<",  "<=", "==", "&&", "||",       "ceilLog"};
  static_assert(kNames.size() == static_cast<size_t>(Operator::CeilLog) + 1);
  return kNames[static_cast<size_t>(op)];
}

llvm::StringRef nameOf(MemorySpace space) {
  constexpr std::array kNames{"host", "global", "shared", "constant", "local"};
  return kNames[static_cast<size_t>(space)];
}

llvm::StringRef nameOf(Scope scope) {
  constexpr std::array kNames{"warp", "block", "cluster", "grid"};
  return kNames[static_cast<size_t>(scope)];
}

llvm::StringRef nameOf(GateOp op) {
  constexpr std::array kNames{"init",        "enrol",         "arrive",      "drop",
                              "expect",      "attach",        "wait",        "namedArrive",
                              "namedSync",   "clusterArrive", "clusterWait", "commit",
                              "awaitCopies", "awaitOldest",   "trigger",     "awaitLaunch"};
  static_assert(kNames.size() == static_cast<size_t>(GateOp::AwaitLaunch) + 1);
  return kNames[static_cast<size_t>(op)];
}

llvm::StringRef nameOf(StreamOp op) {
  constexpr std::array kNames{"make",        "makeEvent", "record", "follow", "await", "awaitEvent",
                              "awaitDevice", "begin",     "read",   "write",  "submit"};
  static_assert(kNames.size() == static_cast<size_t>(StreamOp::Submit) + 1);
  return kNames[static_cast<size_t>(op)];
}

std::string spellOperation(Operator op, const std::string &a, const std::string &b) {
  const llvm::StringRef name = nameOf(op);
  return llvm::isAlpha(name[0])
             ? (name + "(" + withoutBrackets(a) + ", " + withoutBrackets(b) + ")").str()
             : "(" + a + " " + name.str() + " " + b + ")";
}

llvm::StringRef withoutBrackets(llvm::StringRef spelled) {
  return spelled.starts_with("(") ? spelled.drop_front().drop_back() : spelled;
}

std::string qualifiedNameOf(const std::string &mangled) {
  llvm::ItaniumPartialDemangler demangler;
  const std::unique_ptr<char, decltype(&std::free)> name(
      demangler.partialDemangle(mangled.c_str()) ? nullptr
                                                 : demangler.getFunctionName(nullptr, nullptr),
      std::free);
  return name ? name.get() : mangled;
}

} // namespace indexlint
