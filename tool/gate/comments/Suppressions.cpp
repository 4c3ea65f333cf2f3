#include "tool/gate/comments/Suppressions.h"

#include "checks/frontend/text/Directives.h"
#include "tool/outcome/UnusedNolint.h"

#include "llvm/ADT/STLExtras.h"

#include <functional>

namespace indexlint::gate {
namespace {

struct LineRange {
  uint32_t first = 0;
  uint32_t last = 0;

  bool holds(uint32_t line) const { return first <= line && line <= last; }
};

/// The branches of every `#if`, other than an include guard.
std::vector<LineRange> conditionalSections(const frontend::SourceLines &lines) {
  const std::vector<frontend::Directive> directives = frontend::scanDirectives(lines.text());
  const bool hasGuard = directives.size() > 1 && directives[0].name == "ifndef" &&
                        directives[1].name == "define" &&
                        directives[0].argument == directives[1].argument;
  std::vector<LineRange> sections;
  std::vector<uint32_t> openLines;
  for (const frontend::Directive &directive : llvm::drop_begin(directives, hasGuard ? 1 : 0)) {
    const uint32_t line = lines.placeOf(directive.name).line;
    const bool isAlternative = directive.name.starts_with("el");
    if ((isAlternative || directive.name == "endif") && !openLines.empty()) {
      sections.push_back({openLines.back(), line});
      openLines.pop_back();
    }
    if (isAlternative || directive.name.starts_with("if"))
      openLines.push_back(line);
  }
  return sections;
}

} // namespace

NolintComments &Suppressions::commentsOf(llvm::StringRef file) {
  const auto [entry, isNew] = files.try_emplace(file);
  if (isNew)
    entry->second = readNolintComments(tokens, file);
  return entry->second;
}

bool Suppressions::coversStatement(const Place &place, llvm::StringRef rule) {
  const CodeIndex &code = tokens[place.file];
  LineRange lines{place.line, place.line};
  if (const llvm::ArrayRef<llvm::StringRef> statement = code.statementAt(place); !statement.empty())
    lines = {code.lines().placeOf(statement.front()).line,
             code.lines().placeOf(statement.back()).line};
  bool isCovered = false;
  for (Nolint &entry : commentsOf(place.file).entries)
    if (entry.firstLine <= lines.last && lines.first <= entry.lastLine && entry.names(rule) &&
        (!entry.isBare() || configuration.settingsFor(place.file).heedsBareNolint))
      isCovered = entry.isUsed = true;
  return isCovered;
}

bool Suppressions::covers(const Finding &finding, const Place &place) {
  std::vector<Place> candidates{place, finding.replay.launch};
  // Other accesses that take part in this very bug, such as the read of a race.
  if (place == finding.place) {
    const std::vector<Place> bugs = faultyPlacesOf(finding);
    llvm::copy_if(finding.replay.sites, std::back_inserter(candidates),
                  [&](const Place &site) { return !llvm::is_contained(bugs, site); });
  }
  // Counted rather than searched, so that each comment which applies is marked as used.
  return llvm::count_if(candidates, [&](const Place &candidate) {
           return coversStatement(candidate, finding.rule);
         }) != 0;
}

void Suppressions::applyTo(std::vector<Occurrence> &occurrences) {
  dropAccepted(occurrences,
               [&](const Finding &finding, const Place &place) { return covers(finding, place); });
}

bool Suppressions::namesRulesIn(llvm::StringRef file) {
  return !llvm::all_of(commentsOf(file).entries, std::mem_fn(&Nolint::isBare));
}

std::vector<Finding> Suppressions::unusedIn(llvm::StringRef file, llvm::ArrayRef<Place> compiled) {
  std::vector<LineRange> unseen = conditionalSections(tokens[file].lines());
  llvm::erase_if(unseen, [&](const LineRange &section) {
    return llvm::any_of(compiled, [&](const Place &place) { return section.holds(place.line); });
  });
  std::vector<Finding> findings;
  for (const Nolint &entry : commentsOf(file).entries) {
    if (entry.isUsed || !llvm::is_contained(configuration.settingsFor(file).rules, entry.name) ||
        llvm::any_of(unseen, [&](const LineRange &lines) { return lines.holds(entry.place.line); }))
      continue;
    Finding &finding = findings.emplace_back();
    finding.rule = outcome::kUnusedNolint.name;
    finding.severity = Severity::Warning;
    finding.message = ("no finding of '" + entry.name + "' needs this suppression").str();
    finding.place = entry.place;
  }
  return findings;
}

} // namespace indexlint::gate
