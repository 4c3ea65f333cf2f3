#include "tool/report/TextReport.h"

#include "tool/report/MarkedLine.h"
#include "tool/report/Printable.h"
#include "tool/report/SourceTexts.h"

#include "llvm/Support/FormatVariadic.h"

namespace indexlint {
namespace {

using Colour = llvm::raw_ostream::Colors;

Colour colourOf(Severity severity) {
  constexpr std::array kColours{Colour::CYAN, Colour::MAGENTA, Colour::RED};
  return kColours[static_cast<size_t>(severity)];
}

class TextWriter {
public:
  TextWriter(llvm::raw_ostream &out, bool usesColour) : out(out) { out.enable_colors(usesColour); }

  void writeFinding(const ReportedFinding &reported) {
    const Finding &finding = reported.finding;
    writeLead(finding.place, nameOf(finding.severity), colourOf(finding.severity));
    writeBold(printable(finding.message));
    out << " [" << finding.rule << "]\n";
    writeSourceLine(finding.place);
    for (const Remark &note : finding.related)
      writeRemark(note, "note", Colour::CYAN);
    if (finding.help)
      writeRemark(*finding.help, "help", Colour::GREEN);
    if (reported.verification)
      writeVerification(*reported.verification);
    if (reported.repro) {
      writeBold("repro: ");
      out << printable(*reported.repro) << '\n';
    }
  }

  void writeRemark(const Remark &remark, llvm::StringRef label, Colour colour) {
    writeLead(remark.place, label, colour);
    out << printable(remark.message) << '\n';
  }

private:
  void writeBold(const llvm::Twine &text, Colour colour = Colour::SAVEDCOLOR) {
    out.changeColor(colour, /*Bold=*/true) << text;
    out.resetColor();
  }

  void writeLead(const Place &place, llvm::StringRef label, Colour colour) {
    if (!place.file.empty())
      writeBold(describe(place) + ": ");
    writeBold(label + ": ", colour);
  }

  void writeSourceLine(const Place &place) {
    const std::optional<llvm::StringRef> line = sources[place.file].line(place.line);
    if (!line)
      return;
    const MarkedLine marked = markLine(*line, place.column, place.length);
    const std::string number = llvm::formatv("{0,5}", place.line);
    out << number << " | " << marked.code << '\n';
    out.indent(number.size()) << " | ";
    writeBold(marked.marks, Colour::GREEN);
    out << '\n';
  }

  void writeVerification(const Verification &verification) {
    writeBold(printable(leadOf(verification)));
    out << printable(verification.message) << '\n';
  }

  llvm::raw_ostream &out;
  SourceTexts sources;
};

} // namespace

void writeText(const Report &report, llvm::raw_ostream &out, bool usesColour) {
  TextWriter writer(out, usesColour);
  for (const ReportedFinding &finding : report.findings) {
    writer.writeFinding(finding);
    out << '\n';
  }
}

void writeProblems(const Report &report, llvm::raw_ostream &out, bool usesColour) {
  TextWriter writer(out, usesColour);
  for (const Problem &problem : report.problems)
    writer.writeRemark(problem.remark, nameOf(problem.severity), colourOf(problem.severity));
}

std::string describe(const Place &place) {
  std::string text = place.file;
  if (place.line != 0)
    text += ":" + std::to_string(place.line);
  if (place.line != 0 && place.column != 0)
    text += ":" + std::to_string(place.column);
  return printable(text);
}

std::string leadOf(const Verification &verification) {
  constexpr std::array kLeads{"verified", "not reproduced", "inconclusive"};
  const std::string where = verification.device.empty() ? "" : " on " + verification.device;
  return kLeads[static_cast<size_t>(verification.verdict)] + where + ": ";
}

} // namespace indexlint
