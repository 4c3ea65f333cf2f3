#include "checks/analyses/alone/Roles.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace indexlint::analyses {
namespace {

llvm::StringRef memberIn(llvm::StringRef name) {
  if (name.size() > 2 && llvm::is_contained({".x", ".y", ".z"}, name.take_back(2)))
    name = name.drop_back(2);
  return name.substr(name.find_last_of(".>") + 1);
}

/// In lower case, and with nothing between the words.
std::string lettersOf(llvm::StringRef name) {
  std::string letters;
  for (const char c : memberIn(name))
    if (llvm::isAlpha(c))
      letters += llvm::toLower(c);
  return letters;
}

bool hasAny(llvm::StringRef word, llvm::ArrayRef<llvm::StringRef> parts) {
  return llvm::any_of(parts, [&](llvm::StringRef part) { return word.contains(part); });
}

} // namespace

Role roleOf(llvm::StringRef name) {
  const std::string word = lettersOf(name);
  if (hasAny(word, {"perblock", "blocksize", "blockdim", "blocksdim"}) || word == "tpb" ||
      word == "tids")
    return Role::Block;
  if (hasAny(word, {"grid", "blocks", "blockcount", "blocknum", "numblock", "nblock"}))
    return Role::Grid;
  return hasAny(word, {"thread"}) || word.ends_with("block") ? Role::Block : Role::Unknown;
}

// A parameter's name says what a wrapper expects, and not what a caller in sight gave it.
Role roleOf(const Dim3 &extents) {
  for (auto named = outermostNamed(extents[0]); named; named = outermostNamed(named->operand(0)))
    if (const Role role = roleOf(named->name());
        role != Role::Unknown && (named->index() == 0 || named->core().is(SymbolKind::Parameter)))
      return role;
  const Expr given = extents[0].core();
  return given.is(ExprKind::Symbol) ? roleOf(given.name()) : Role::Unknown;
}

bool namesCount(llvm::StringRef name) {
  const std::string word = lettersOf(name);
  const llvm::StringRef member = memberIn(name);
  const bool isNumberOf =
      member.size() > 1 && member[0] == 'n' && (member[1] == '_' || llvm::isUpper(member[1]));
  return !hasAny(word, {"last", "minus", "index", "idx"}) &&
         (word == "n" || isNumberOf ||
          hasAny(word, {"num", "size", "count", "len", "total", "elem", "width", "height", "rows",
                        "cols", "columns", "channels"}));
}

bool namesOffsets(llvm::StringRef name) {
  return hasAny(lettersOf(name), {"offset", "indptr", "rowptr", "colptr", "cuseqlen", "cumsum",
                                  "prefix", "starts", "boundaries", "splits"});
}

std::optional<Expr> outermostNamed(Expr value) {
  while (value.is(ExprKind::Cast))
    value = value.operand(0);
  return value.is(ExprKind::Named) ? std::optional(value) : std::nullopt;
}

} // namespace indexlint::analyses
