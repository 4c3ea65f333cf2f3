#include "tool/report/GitHubReport.h"

#include "checks/frontend/text/SourceTexts.h"
#include "checks/support/files/RootPaths.h"
#include "checks/support/text/Printable.h"
#include "tool/report/Assumptions.h"
#include "tool/report/TextReport.h"

#include "llvm/ADT/StringExtras.h"

namespace indexlint::report {
namespace {

// What the runner unescapes in a command's message, and in its properties.
constexpr llvm::StringLiteral kSpecialInMessage = "%\n";
constexpr llvm::StringLiteral kSpecialInProperty = "%:,";

std::string escaped(llvm::StringRef text, llvm::StringRef special) {
  std::string result;
  for (const char character : text) {
    if (special.contains(character))
      result += "%" + llvm::toHex(llvm::StringRef(&character, 1));
    else
      result += character;
  }
  return result;
}

class AnnotationWriter {
public:
  AnnotationWriter(const outcome::Report &report, llvm::raw_ostream &out)
      : root(report.root), out(out), sources(report.texts) {}

  void write(const outcome::ReportedFinding &reported) {
    const Finding &finding = reported.finding;
    std::string text = lineOf({finding.place, finding.message + " [" + finding.rule + "]"});
    for (const Remark &note : finding.related)
      text += "\n" + lineOf({note.place, "note: " + note.message});
    if (finding.help)
      text += "\n" + lineOf({finding.help->place, "help: " + finding.help->message});
    if (const std::optional<std::string> assumed = assumptionsOf(finding))
      text += "\nassumes: " + *assumed;
    if (reported.verification)
      text += "\n" +
              support::printable(leadOf(*reported.verification) + resultOf(*reported.verification));
    annotate(finding.severity, "cuda-index-lint (" + finding.rule + ")", finding.place, text);
  }

  void write(const Problem &problem) {
    annotate(problem.severity, "cuda-index-lint", problem.remark.place, lineOf(problem.remark));
  }

private:
  /// With its place, since the job's log shows nothing of a command but its message.
  std::string lineOf(Remark remark) const {
    if (remark.place.file.empty())
      return support::printable(remark.message);
    remark.place.file = support::pathFrom(root, remark.place.file);
    return describe(remark.place) + ": " + support::printable(remark.message);
  }

  void annotate(Severity severity, llvm::StringRef title, const Place &place,
                llvm::StringRef text) {
    out << "::" << (severity == Severity::Note ? "notice" : nameOf(severity))
        << " title=" << escaped(title, kSpecialInProperty);
    if (!place.file.empty())
      out << ",file="
          << escaped(support::printable(support::pathFrom(root, place.file)), kSpecialInProperty);
    if (place.line != 0)
      out << ",line=" << place.line << ",endLine=" << place.line;
    if (place.line != 0 && place.column != 0) {
      const frontend::SourceLines &lines = sources[place.file];
      out << ",col=" << lines.editorColumn(place.line, place.column - 1)
          << ",endColumn=" << lines.editorColumn(place.line, place.column - 1 + place.length);
    }
    out << "::" << escaped(text, kSpecialInMessage) << '\n';
  }

  llvm::StringRef root;
  llvm::raw_ostream &out;
  frontend::SourceTexts sources;
};

} // namespace

void writeGitHub(const outcome::Report &report, llvm::raw_ostream &out) {
  AnnotationWriter writer(report, out);
  for (const outcome::ReportedFinding &reported : report.findings)
    writer.write(reported);
  for (const Problem &problem : report.problems)
    if (!problem.predatesChange)
      writer.write(problem);
  for (const Problem &entry : uncomparedIn(report))
    writer.write(entry);
}

} // namespace indexlint::report
