#include "tool/gate/comments/NolintComments.h"

#include "checks/rules/RuleTable.h"
#include "checks/support/text/NearestName.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"

#include <map>

namespace indexlint::gate {
namespace {

constexpr llvm::StringLiteral kStem = "NOLINT";
constexpr llvm::StringLiteral kAllOurRules = "cuda-index-lint";

bool isNameCharacter(char character) { return llvm::isAlnum(character) || character == '_'; }

class CommentReader {
public:
  CommentReader(const frontend::SourceLines &lines, llvm::StringRef file)
      : lines(lines), file(file) {
    for (const RuleInfo &rule : rules::allRules())
      ruleNames.push_back(rule.name);
  }

  void read(llvm::StringRef comment) {
    // A comment starts with a slash, so there is always a character before.
    for (size_t at = comment.find(kStem); at != llvm::StringRef::npos;
         at = comment.find(kStem, at + 1))
      if (!isNameCharacter(comment[at - 1]))
        readDirective(comment.substr(at).split('\n').first);
  }

  NolintComments finish() && {
    for (const std::vector<Nolint> &unclosed : llvm::make_second_range(openBlocks))
      for (const Nolint &begin : unclosed)
        complainOfUnpaired(begin, "BEGIN", "END");
    return std::move(result);
  }

private:
  Place placeOf(llvm::StringRef piece) const {
    Place place = lines.placeOf(piece);
    place.file = file;
    return place;
  }

  void readDirective(llvm::StringRef text) {
    const llvm::StringRef keyword = text.take_while(isNameCharacter);
    const llvm::StringRef kind = keyword.substr(kStem.size());
    if (!llvm::is_contained({"", "NEXTLINE", "BEGIN", "END"}, kind))
      return;
    llvm::StringRef list = text.substr(keyword.size());
    if (!list.consume_front("(")) {
      add(kind, {.place = placeOf(keyword), .name = ""});
    } else if (list.contains(')')) {
      for (const llvm::StringRef name : llvm::split(list.split(')').first, ','))
        if (!name.trim().empty())
          add(kind, {.place = placeOf(name.trim()), .name = name.trim()});
    }
  }

  void add(llvm::StringRef kind, Nolint entry) {
    if (llvm::none_of(ruleNames, [&](llvm::StringRef rule) { return entry.names(rule); })) {
      constexpr size_t kMostSlips = 2;
      if (const auto meant = support::nearestName(entry.name, ruleNames, kMostSlips))
        result.mistakes.push_back(
            {entry.place,
             ("unknown rule '" + entry.name + "'; did you mean '" + *meant + "'?").str()});
      return;
    }
    entry.firstLine = entry.lastLine = entry.place.line + (kind == "NEXTLINE" ? 1 : 0);
    std::vector<Nolint> &open = openBlocks[entry.name];
    if (kind == "BEGIN") {
      open.push_back(entry);
    } else if (kind != "END") {
      result.entries.push_back(entry);
    } else if (open.empty()) {
      complainOfUnpaired(entry, "END", "BEGIN");
    } else {
      result.entries.emplace_back(open.back()).lastLine = entry.lastLine;
      open.pop_back();
    }
  }

  void complainOfUnpaired(const Nolint &entry, llvm::StringRef kind, llvm::StringRef partner) {
    if (!entry.isBare())
      result.mistakes.push_back(
          {entry.place, (kStem + kind + "(" + entry.name + ") has no " + kStem + partner + "(" +
                         entry.name + "), so it suppresses nothing")
                            .str()});
  }

  const frontend::SourceLines &lines;
  llvm::StringRef file;
  std::vector<llvm::StringRef> ruleNames;
  std::map<llvm::StringRef, std::vector<Nolint>> openBlocks;
  NolintComments result;
};

} // namespace

bool Nolint::names(llvm::StringRef rule) const {
  if (isBare() || name == kAllOurRules || name == rule)
    return true;
  if (!name.contains('*'))
    return false;
  const auto pattern = llvm::expectedToOptional(llvm::GlobPattern::create(name));
  return pattern && pattern->match(rule);
}

NolintComments readNolintComments(CodeIndexes &tokens, llvm::StringRef file) {
  if (!tokens.textOf(file).contains(kStem))
    return {};
  CommentReader reader(tokens[file].lines(), file);
  for (const llvm::StringRef comment : tokens[file].comments())
    reader.read(comment);
  return std::move(reader).finish();
}

} // namespace indexlint::gate
