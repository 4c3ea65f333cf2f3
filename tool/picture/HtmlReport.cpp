#include "tool/picture/HtmlReport.h"

#include "checks/frontend/text/SourceTexts.h"
#include "checks/rules/RuleTable.h"
#include "checks/support/bytes/Serialize.h"
#include "checks/support/text/Printable.h"
#include "tool/picture/PageAssets.h"
#include "tool/picture/PictureJson.h"
#include "tool/report/Assumptions.h"
#include "tool/report/ContractText.h"
#include "tool/report/MarkedLine.h"
#include "tool/report/Summary.h"
#include "tool/report/TextReport.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SHA256.h"

#include <map>

namespace indexlint::page {
namespace {

constexpr uint32_t kLinesBefore = 2;

/// Safe between tags and in a quoted attribute.
std::string escaped(llvm::StringRef text) {
  std::string html;
  llvm::raw_string_ostream stream(html);
  llvm::printHTMLEscaped(support::printable(text), stream);
  return html;
}

std::string hashOf(llvm::StringRef text) {
  return "'sha256-" + llvm::encodeBase64(llvm::SHA256::hash(llvm::arrayRefFromStringRef(text))) +
         "'";
}

class PageWriter {
public:
  PageWriter(const outcome::Report &report, llvm::raw_ostream &out)
      : report(report), out(out), sources(report.texts) {}

  void write() {
    // The policy lets the browser run the page's own style and script, and load nothing.
    out << "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        << "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
        << hashOf(pageStyle()) << "; script-src " << hashOf(pageScript()) << "\">\n"
        << "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        << "<title>cuda-index-lint report</title>\n<style>" << pageStyle()
        << "</style>\n</head>\n<body>\n<header>\n<h1>cuda-index-lint</h1>\n";
    writeCensus();
    writeFilters();
    out << "</header>\n<main>\n";
    for (const auto [position, finding] : llvm::enumerate(report.findings))
      writeFinding(finding, position + 1);
    if (report.contracts)
      writeContracts(*report.contracts);
    out << "</main>\n<script type=\"module\">" << pageScript() << "</script>\n</body>\n</html>\n";
  }

private:
  void writeRemark(const Remark &remark, llvm::StringRef label) {
    out << "<li>";
    if (!remark.place.file.empty())
      out << "<span class=\"place\">" << escaped(describe(remark.place)) << "</span> ";
    if (!label.empty())
      out << "<b>" << label << ":</b> ";
    out << escaped(remark.message) << "</li>\n";
  }

  void writeContracts(llvm::ArrayRef<Contract> contracts) {
    std::string text;
    llvm::raw_string_ostream stream(text);
    for (const Contract &contract : contracts)
      report::writeContract(contract, stream);
    out << "<section>\n<h2>Contracts</h2>\n<pre>";
    for (const llvm::StringRef line : llvm::split(text, '\n'))
      out << escaped(line) << '\n';
    out << "</pre>\n</section>\n";
  }

  void writeCensus() {
    std::string summary;
    llvm::raw_string_ostream stream(summary);
    report::writeSummary(report, stream);
    for (const llvm::StringRef line : llvm::split(llvm::StringRef(summary).rtrim(), '\n'))
      out << "<p>" << escaped(line) << "</p>\n";
    if (report.problems.empty() && report.census.skippedLaunches.empty())
      return;
    out << "<details id=\"gaps\"" << (report.findings.empty() ? " open" : "")
        << "><summary>Not everything was analysed</summary>\n<ul>\n";
    for (const Problem &problem : report.problems)
      writeRemark(problem.remark, nameOf(problem.severity));
    for (const Remark &launch : report.census.skippedLaunches)
      writeRemark(launch, "launch skipped");
    out << "</ul>\n</details>\n";
  }

  void writeFilter(llvm::StringRef key, llvm::StringRef label,
                   const std::map<std::string, size_t> &counts) {
    out << "<label>" << label << " <select name=\"" << key << "\"><option value=\"\">all</option>";
    for (const auto &[value, count] : counts)
      out << llvm::formatv("<option value=\"{0}\">{0} ({1})</option>", escaped(value), count);
    out << "</select></label>\n";
  }

  void writeFilters() {
    if (report.findings.empty())
      return;
    std::map<std::string, size_t> rules;
    std::map<std::string, size_t> files;
    for (const outcome::ReportedFinding &reported : report.findings) {
      ++rules[reported.finding.rule];
      ++files[reported.finding.place.file];
    }
    out << "<form id=\"filters\" hidden>\n";
    writeFilter("rule", "Rule", rules);
    writeFilter("file", "File", files);
    out << "<output></output>\n</form>\n<noscript>The pictures need JavaScript.</noscript>\n";
  }

  void writeSource(const Place &place, uint32_t linesBefore) {
    const frontend::SourceLines &lines = sources[place.file];
    if (lines.line(place.line).value_or("").empty())
      return;
    out << "<pre>";
    for (uint32_t number = place.line - std::min(linesBefore, place.line - 1); number <= place.line;
         ++number) {
      const bool isMarked = number == place.line;
      const report::MarkedLine marked = report::markLine(
          *lines.line(number), isMarked ? place.column : 1, isMarked ? place.length : UINT32_MAX);
      out << llvm::formatv("<span class=\"number\">{0,5}  </span>{1}\n", number,
                           escaped(marked.code));
      if (isMarked)
        out << "<span class=\"marks\" aria-hidden=\"true\">       " << marked.marks << "</span>";
    }
    out << "</pre>\n";
  }

  void writeVerification(const runtime::Verification &verification) {
    constexpr std::array kLeads{"Confirmed by a run", "Not reproduced by a run",
                                "Inconclusive run"};
    out << "<p class=\"verdict " << nameOf(verification.verdict) << "\"><b>"
        << kLeads[static_cast<size_t>(verification.verdict)]
        << (verification.device.empty() ? "" : " on " + escaped(verification.device)) << ":</b> "
        << escaped(report::resultOf(verification)) << "</p>\n";
  }

  void writePicture(const Finding &finding) {
    const std::optional<picture::Picture> picture =
        support::deserialize<picture::Picture>(finding.picture);
    if (!picture)
      return;
    // In JSON, a '<' can only be in a string, where it might otherwise end the element.
    out << "<figure><script type=\"application/json\">"
        << llvm::join(llvm::split(toJson(*picture), '<'), "\\u003c") << "</script></figure>\n";
  }

  void writeFinding(const outcome::ReportedFinding &reported, size_t number) {
    const Finding &finding = reported.finding;
    const RuleInfo *rule = rules::findRule(finding.rule);
    out << llvm::formatv("<article id=\"finding-{0}\" data-rule=\"{1}\" data-file=\"{2}\">\n"
                         "<h2><span class=\"severity {3}\">{3}</span> {4}</h2>\n"
                         "<p class=\"where\"><a class=\"place\" href=\"#finding-{0}\">{5}</a> "
                         "kernel <code>{6}</code>, "
                         "rule <code>{1}</code>{7}</p>\n",
                         number, escaped(finding.rule), escaped(finding.place.file),
                         nameOf(finding.severity), escaped(finding.message),
                         escaped(describe(finding.place)), escaped(finding.kernel),
                         rule != nullptr ? ": " + escaped(rule->summary) : "");
    writePicture(finding);
    writeSource(finding.place, kLinesBefore);
    // A bug is in the pair of an access and a launch, so the other of the two is shown as well.
    const bool isAtLaunch = finding.place.line == finding.replay.launch.line &&
                            finding.place.file == finding.replay.launch.file;
    if (!isAtLaunch)
      writeSource(finding.replay.launch, 0);
    else if (!finding.replay.sites.empty())
      writeSource(finding.replay.sites.front(), kLinesBefore);
    out << "<ul>\n";
    for (const Remark &note : finding.related)
      writeRemark(note, "");
    if (finding.help)
      writeRemark(*finding.help, "help");
    if (const std::optional<std::string> assumed = report::assumptionsOf(finding))
      writeRemark({{}, *assumed}, "assumes");
    if (reported.fix)
      writeRemark({{}, reported.fix->title}, "fix");
    if (reported.repro)
      writeRemark({{}, *reported.repro}, "repro");
    out << "</ul>\n";
    if (reported.verification)
      writeVerification(*reported.verification);
    out << "</article>\n";
  }

  const outcome::Report &report;
  llvm::raw_ostream &out;
  frontend::SourceTexts sources;
};

} // namespace

void writeHtml(const outcome::Report &report, llvm::raw_ostream &out) {
  PageWriter(report, out).write();
}

} // namespace indexlint::page
