#include "tool/server/Answers.h"

#include "checks/support/files/FileKinds.h"
#include "checks/support/text/JsonText.h"
#include "checks/support/text/Printable.h"
#include "tool/outcome/Relocate.h"
#include "tool/report/Assumptions.h"
#include "tool/server/Explanations.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::server {
namespace {

namespace json = llvm::json;
namespace lsp = llvm::lsp;
using Level = lsp::DiagnosticSeverity;

std::string shown(llvm::StringRef text) { return support::validUtf8(support::printable(text)); }

json::Object diagnosticAt(lsp::Range range, Level level, std::string message) {
  return json::Object{{"range", range},
                      {"severity", static_cast<int>(level)},
                      {"source", "cuda-index-lint"},
                      {"message", std::move(message)}};
}

/// A finding in another file shows where this one has a part in it, or else at the top.
Place anchorOf(const Finding &finding, const Positions &positions) {
  std::vector<Place> places{finding.place, finding.replay.launch};
  for (const Remark &note : finding.related)
    places.push_back(note.place);
  const auto own = llvm::find_if(places, std::bind_front(&Positions::isInDocument, &positions));
  return own != places.end() ? *own : Place();
}

json::Object diagnosticOf(const Finding &finding, Positions &positions) {
  constexpr std::array kLevels{Level::Information, Level::Warning, Level::Error};
  const Place anchor = anchorOf(finding, positions);
  std::string message = shown(finding.message);
  if (finding.help)
    message += "\nhelp: " + shown(finding.help->message);
  if (const std::optional<std::string> assumed = report::assumptionsOf(finding))
    message += "\nassumes: " + shown(*assumed);
  std::vector<Remark> remarks = finding.related;
  if (anchor != finding.place)
    remarks.insert(remarks.begin(), {finding.place, "the fault is here"});
  json::Array related;
  for (const Remark &remark : remarks)
    if (const std::optional<lsp::Location> location = positions.locationOf(remark.place))
      // LLVM's own conversion would keep a view of the URI.
      related.push_back(json::Object{{"location", json::Object{{"uri", location->uri.uri().str()},
                                                               {"range", location->range}}},
                                     {"message", shown(remark.message)}});
  json::Object diagnostic = diagnosticAt(positions.rangeOf(anchor),
                                         kLevels[static_cast<size_t>(finding.severity)], message);
  diagnostic["code"] = finding.rule;
  diagnostic["relatedInformation"] = std::move(related);
  return diagnostic;
}

json::Array diagnosticsIn(const outcome::Report &report, Positions &positions) {
  json::Array diagnostics;
  for (const outcome::ReportedFinding &reported : report.findings)
    diagnostics.push_back(diagnosticOf(reported.finding, positions));
  // Half-typed code is the compiler's to complain of, so these stay in the background.
  std::set<Place> said;
  for (const Problem &problem : report.problems) {
    const auto &[place, message] = problem.remark;
    const bool isOwn = positions.isInDocument(place);
    said.insert(place);
    diagnostics.push_back(diagnosticAt(
        isOwn ? positions.rangeOf(place) : lsp::Range(),
        problem.severity == Severity::Error ? Level::Information : Level::Hint,
        shown(isOwn || place.file.empty() ? message : describe(place) + ": " + message)));
  }
  for (const auto &[place, reason] : report.census.skippedLaunches)
    if (positions.isInDocument(place) && !said.contains(place))
      diagnostics.push_back(diagnosticAt(positions.rangeOf(place), Level::Hint,
                                         "this launch is not analysed: " + shown(reason)));
  return diagnostics;
}

std::optional<outcome::Fix> suppressionOf(const Finding &finding, const outcome::Report &report,
                                          Positions &positions) {
  const Place place = positions.isInDocument(finding.place) ? finding.place : finding.replay.launch;
  const frontend::SourceLines &lines = positions.texts[place.file];
  const std::optional<llvm::StringRef> line = lines.line(place.line);
  if (!line || !positions.isInDocument(place))
    return std::nullopt;
  const std::string keyword = "NOLINT(" + finding.rule + ")";
  const bool goesOn = line->ends_with('\\');
  outcome::Edit edit{{place.file, place.line, static_cast<uint32_t>(line->size() + !goesOn)},
                     goesOn ? "/* " + keyword + " */ " : " // " + keyword};
  if (support::isEmbedded(place.file)) {
    if (!report.hosts->spliceInHost(place.file, {lines.offsetOf(edit.place), 0, edit.text}))
      return std::nullopt;
    // From the line's start, since its end may be written further on.
    const uint32_t before = edit.place.column - 1;
    edit.place = report.hosts->placeInHost({place.file, place.line, 1});
    edit.place.column += before;
  }
  return outcome::Fix{"suppress this with " + keyword, {edit}};
}

json::Array actionsIn(const outcome::Report &report, Positions &positions) {
  json::Array entries;
  std::set<std::pair<lsp::Range, std::string>> offered;
  const auto offer = [&](const Finding &finding, const outcome::Fix &fix, bool isPreferred) {
    lsp::WorkspaceEdit change;
    for (const outcome::Edit &edit : fix.edits) {
      const std::optional<lsp::Location> location = positions.locationOf(edit.place);
      if (!location || !json::isUTF8(edit.text))
        return;
      change.changes[location->uri.uri().str()].push_back({location->range, edit.text});
    }
    const lsp::Range range = positions.rangeOf(anchorOf(finding, positions));
    const llvm::StringRef title = fix.title;
    if (offered.emplace(range, fix.title).second)
      entries.push_back(json::Object{
          {"range", range},
          {"action", json::Object{{"title", title.take_front().upper() + shown(title.substr(1))},
                                  {"kind", lsp::CodeAction::kQuickFix},
                                  {"isPreferred", isPreferred},
                                  {"edit", change}}}});
  };
  for (const outcome::ReportedFinding &reported : report.findings) {
    if (reported.fix)
      offer(reported.finding, *reported.fix, true);
    if (const std::optional<outcome::Fix> fix = suppressionOf(reported.finding, report, positions))
      offer(reported.finding, *fix, false);
  }
  return entries;
}

} // namespace

json::Array answerFrom(outcome::Report &report, Task task, const lsp::URIForFile &uri) {
  Positions positions(report, uri);
  if (task == Task::Suggest)
    return actionsIn(report, positions);
  outcome::moveToHosts(report);
  return task == Task::Explain ? explanationsIn(report, positions)
                               : diagnosticsIn(report, positions);
}

json::Array answerFrom(llvm::StringRef failure, Task task) {
  json::Array answer;
  if (task == Task::Diagnose)
    answer.push_back(diagnosticAt({}, Level::Error, "not analysed: " + shown(failure)));
  return answer;
}

} // namespace indexlint::server
