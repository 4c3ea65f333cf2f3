#include "tool/report/SarifReport.h"

#include "checks/frontend/text/SourceTexts.h"
#include "checks/rules/RuleTable.h"
#include "checks/support/files/RootPaths.h"
#include "checks/support/text/JsonText.h"
#include "checks/support/text/Printable.h"
#include "tool/outcome/UnusedNolint.h"
#include "tool/report/Assumptions.h"
#include "tool/report/LineHash.h"
#include "tool/report/TextReport.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

#include <algorithm>

namespace indexlint::report {
namespace {

using llvm::json::Array;
using llvm::json::Object;

constexpr llvm::StringLiteral kSchema =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
constexpr llvm::StringLiteral kRootId = "%SRCROOT%";

std::string percentEncoded(llvm::StringRef path) {
  std::string encoded;
  for (const char byte : path) {
    if (llvm::isAlnum(byte) || llvm::StringRef("/-._~").contains(byte))
      encoded += byte;
    else
      encoded += "%" + llvm::toHex(llvm::StringRef(&byte, 1));
  }
  return encoded;
}

/// In a message, brackets would make a link and braces a placeholder.
std::string literal(llvm::StringRef text) {
  std::string escaped;
  for (const char character : support::printable(text)) {
    if (llvm::StringRef("[]\\").contains(character))
      escaped += '\\';
    else if (character == '{' || character == '}')
      escaped += character;
    escaped += character;
  }
  return escaped;
}

Object message(std::string text) { return Object{{"text", std::move(text)}}; }

/// The paragraph under a page's heading.
std::string introductionOf(const RuleInfo &rule) {
  std::string paragraph = rule.page.split("\n\n").second.split("\n\n").first.str();
  std::ranges::replace(paragraph, '\n', ' ');
  return paragraph;
}

Object describe(const RuleInfo &rule) {
  const bool isSpeed = rule.group == RuleGroup::Speed;
  return Object{
      {"id", rule.name},
      {"shortDescription",
       message(rule.summary.take_front().upper() + rule.summary.substr(1).str())},
      {"fullDescription", message(introductionOf(rule))},
      {"help", Object{{"text", rule.page}, {"markdown", rule.page}}},
      {"defaultConfiguration", Object{{"level", isSpeed ? "note" : "warning"}}},
      {"properties", Object{{"tags", Array{"cuda", isSpeed ? "performance" : "correctness"}}}}};
}

bool endsLinesWithCrLf(llvm::StringRef file) {
  const auto bytes = llvm::MemoryBuffer::getFile(file);
  return bytes && (*bytes)->getBuffer().split('\n').first.rtrim('\0').ends_with('\r');
}

class SarifWriter {
public:
  explicit SarifWriter(const outcome::Report &report) : report(report), rules(rules::allRules()) {
    rules.push_back(outcome::kUnusedNolint);
  }

  Object run(llvm::StringRef version) {
    Array descriptors;
    for (const RuleInfo &rule : rules)
      descriptors.push_back(describe(rule));
    Array results;
    for (const outcome::ReportedFinding &reported : report.findings)
      results.push_back(result(reported));
    const std::string rootUri =
        "file://" + percentEncoded(llvm::StringRef(report.root).rtrim('/')) + "/";
    return Object{{"tool", Object{{"driver", Object{{"name", "cuda-index-lint"},
                                                    {"semanticVersion", version},
                                                    {"rules", std::move(descriptors)}}}}},
                  {"originalUriBaseIds", Object{{kRootId, Object{{"uri", rootUri}}}}},
                  {"columnKind", "utf16CodeUnits"},
                  {"invocations", Array{invocation()}},
                  {"results", std::move(results)}};
  }

private:
  Object artifact(llvm::StringRef file) const {
    const std::string path = support::pathFrom(report.root, file);
    if (path.starts_with('/'))
      return Object{{"uri", "file://" + percentEncoded(path)}};
    return Object{{"uri", percentEncoded(path)}, {"uriBaseId", kRootId}};
  }

  Object region(const Place &place) {
    const frontend::SourceLines &lines = sources[place.file];
    const uint32_t before = std::max(place.column, 1U) - 1;
    return Object{{"startLine", place.line},
                  {"startColumn", lines.editorColumn(place.line, before)},
                  {"endLine", place.line},
                  {"endColumn", lines.editorColumn(place.line, before + place.length)}};
  }

  Object location(const Place &place) {
    Object physical{{"artifactLocation", artifact(place.file)}};
    if (place.line != 0)
      physical["region"] = region(place);
    return Object{{"physicalLocation", std::move(physical)}};
  }

  Object fingerprints(const outcome::ReportedFinding &reported) {
    const Place &place = reported.finding.place;
    const auto [hashes, isNew] = lineHashes.try_emplace(place.file);
    if (isNew)
      hashes->second = hashLines(sources[place.file].text());
    Object known{{"cudaIndexLint/v1", reported.fingerprint}};
    if (place.line != 0 && place.line <= hashes->second.size())
      known["primaryLocationLineHash"] = hashes->second[place.line - 1];
    return known;
  }

  Object fix(const outcome::Fix &fix) {
    std::map<std::string, Array> byFile;
    for (const outcome::Edit &edit : fix.edits) {
      const char *lineEnd = endsLinesWithCrLf(edit.place.file) ? "\r\n" : "\n";
      const std::string text = llvm::join(llvm::split(edit.text, '\n'), lineEnd);
      byFile[edit.place.file].push_back(Object{{"deletedRegion", region(edit.place)},
                                               {"insertedContent", Object{{"text", text}}}});
    }
    Array changes;
    for (auto &[file, replacements] : byFile)
      changes.push_back(
          Object{{"artifactLocation", artifact(file)}, {"replacements", std::move(replacements)}});
    return Object{{"description", message(literal(fix.title))},
                  {"artifactChanges", std::move(changes)}};
  }

  Object result(const outcome::ReportedFinding &reported) {
    const Finding &finding = reported.finding;
    std::vector<Remark> remarks = finding.related;
    if (finding.help)
      remarks.push_back({finding.help->place, "help: " + finding.help->message});
    // GitHub shows only those related places that the message links to.
    std::string text = literal(finding.message) + ".";
    if (const std::optional<std::string> assumed = assumptionsOf(finding))
      text += " Assumes: " + *assumed + ".";
    Array related;
    for (const Remark &remark : remarks) {
      Object place = location(remark.place);
      place["id"] = related.size() + 1;
      place["message"] = message(literal(remark.message));
      related.push_back(std::move(place));
      text += "\n[" + literal(remark.message) + "](" + std::to_string(related.size()) + ")";
    }
    if (reported.verification)
      text += "\n" + literal(leadOf(*reported.verification) + resultOf(*reported.verification));

    Object result{{"ruleId", finding.rule},
                  {"level", nameOf(finding.severity)},
                  {"message", message(text)},
                  {"locations", Array{location(finding.place)}},
                  {"relatedLocations", std::move(related)},
                  {"partialFingerprints", fingerprints(reported)}};
    if (const auto rule = std::ranges::find(rules, finding.rule, &RuleInfo::name);
        rule != rules.end())
      result["ruleIndex"] = rule - rules.begin();
    if (reported.fix)
      result["fixes"] = Array{fix(*reported.fix)};
    return result;
  }

  Object notification(const Remark &remark, Severity severity) {
    Object notification{{"level", nameOf(severity)}, {"message", message(literal(remark.message))}};
    if (!remark.place.file.empty())
      notification["locations"] = Array{location(remark.place)};
    return notification;
  }

  Object invocation() {
    Array notifications;
    for (const Problem &problem : report.problems)
      notifications.push_back(notification(problem.remark, problem.severity));
    for (const Problem &entry : uncomparedIn(report))
      notifications.push_back(notification(entry.remark, entry.severity));
    for (const Remark &skip : report.census.skippedLaunches)
      notifications.push_back(
          notification({skip.place, "launch skipped: " + skip.message}, Severity::Note));
    const auto isError = [](const Problem &problem) { return problem.severity == Severity::Error; };
    return Object{{"executionSuccessful", llvm::none_of(report.problems, isError)},
                  {"toolExecutionNotifications", std::move(notifications)}};
  }

  const outcome::Report &report;
  std::vector<RuleInfo> rules;
  frontend::SourceTexts sources{report.texts};
  llvm::StringMap<std::vector<std::string>> lineHashes;
};

} // namespace

void writeSarif(const outcome::Report &report, llvm::raw_ostream &out, llvm::StringRef version) {
  support::writeJsonText(out, [&](llvm::json::OStream &json) {
    json.object([&] {
      json.attribute("$schema", kSchema);
      json.attribute("version", "2.1.0");
      json.attribute("runs", Array{SarifWriter(report).run(version)});
    });
  });
}

} // namespace indexlint::report
