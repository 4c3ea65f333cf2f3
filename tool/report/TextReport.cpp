#include "tool/report/TextReport.h"

#include "checks/frontend/text/SourceTexts.h"
#include "checks/support/text/Printable.h"
#include "tool/report/Assumptions.h"
#include "tool/report/ContractText.h"
#include "tool/report/MarkedLine.h"

#include "llvm/Support/FormatVariadic.h"

namespace indexlint::report {
namespace {

using Colour = llvm::raw_ostream::Colors;

Colour colourOf(Severity severity) {
  constexpr std::array kColours{Colour::CYAN, Colour::MAGENTA, Colour::RED};
  return kColours[static_cast<size_t>(severity)];
}

class TextWriter {
public:
  TextWriter(const outcome::Report &report, llvm::raw_ostream &out, bool usesColour)
      : out(out), sources(report.texts) {
    out.enable_colors(usesColour);
  }

  void writeFinding(const outcome::ReportedFinding &reported) {
    const Finding &finding = reported.finding;
    writeLead(finding.place, nameOf(finding.severity), colourOf(finding.severity));
    writeBold(support::printable(finding.message));
    out << " [" << finding.rule << "]\n";
    writeSourceLine(finding.place);
    for (const Remark &note : finding.related)
      writeRemark(note, "note", Colour::CYAN);
    if (finding.help)
      writeRemark(*finding.help, "help", Colour::GREEN);
    if (const std::optional<std::string> assumed = assumptionsOf(finding)) {
      writeBold("assumes: ");
      out << *assumed << '\n';
    }
    if (reported.verification)
      writeVerification(*reported.verification);
    if (reported.repro) {
      writeBold("repro: ");
      out << support::printable(*reported.repro) << '\n';
    }
  }

  void writeRemark(const Remark &remark, llvm::StringRef label, Colour colour) {
    writeLead(remark.place, label, colour);
    out << support::printable(remark.message) << '\n';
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

  void writeVerification(const runtime::Verification &verification) {
    writeBold(support::printable(leadOf(verification)));
    out << support::printable(resultOf(verification)) << '\n';
  }

  llvm::raw_ostream &out;
  frontend::SourceTexts sources;
};

} // namespace

void writeText(const outcome::Report &report, llvm::raw_ostream &out, bool usesColour) {
  for (const Contract &contract : report.contracts.value_or(std::vector<Contract>())) {
    writeContract(contract, out);
    out << '\n';
  }
  TextWriter writer(report, out, usesColour);
  for (const outcome::ReportedFinding &finding : report.findings) {
    writer.writeFinding(finding);
    out << '\n';
  }
}

void writeProblems(const outcome::Report &report, llvm::raw_ostream &out, bool usesColour) {
  TextWriter writer(report, out, usesColour);
  for (const Problem &problem : report.problems)
    writer.writeRemark(problem.remark, nameOf(problem.severity), colourOf(problem.severity));
}

std::string leadOf(const runtime::Verification &verification) {
  constexpr std::array kLeads{"verified", "not reproduced", "inconclusive"};
  const std::string where = verification.device.empty() ? "" : " on " + verification.device;
  if (verification.isRecorded && verification.observed)
    return "observed" + where + ": ";
  return kLeads[static_cast<size_t>(verification.verdict)] + where + ": ";
}

std::string resultOf(const runtime::Verification &verification) {
  return verification.message + (verification.isRecorded
                                     ? " (with the arguments and contents of a recorded launch)"
                                     : " (at the sizes that the analysis worked out)");
}

} // namespace indexlint::report
