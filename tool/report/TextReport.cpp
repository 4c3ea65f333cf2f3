#include "tool/report/TextReport.h"

#include "checks/frontend/SourceText.h"
#include "tool/report/MarkedLine.h"
#include "tool/report/Printable.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

namespace indexlint {
namespace {

using Colour = llvm::raw_ostream::Colors;

Colour colourOf(Severity severity) {
  constexpr std::array kColours{Colour::CYAN, Colour::MAGENTA, Colour::RED};
  return kColours[static_cast<size_t>(severity)];
}

const char *leadOf(Verdict verdict) {
  constexpr std::array kLeads{"verified", "not reproduced", "inconclusive"};
  return kLeads[static_cast<size_t>(verdict)];
}

std::optional<llvm::StringRef> lineAt(llvm::StringRef text, uint32_t number) {
  for (; number > 1 && !text.empty(); --number)
    text = text.split('\n').second;
  if (number != 1 || text.empty())
    return std::nullopt;
  return text.split('\n').first;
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
    const auto [source, isNew] = sources.try_emplace(place.file);
    if (isNew)
      source->second = llvm::expectedToOptional(readSource(place.file)).value_or("");
    const std::optional<llvm::StringRef> line = lineAt(source->second, place.line);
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
    const std::string where = verification.device.empty() ? "" : " on " + verification.device;
    writeBold(leadOf(verification.verdict) + printable(where) + ": ");
    out << printable(verification.message) << '\n';
  }

  llvm::raw_ostream &out;
  llvm::StringMap<std::string> sources;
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
  std::string text = printable(place.file);
  if (place.line != 0)
    text += ":" + std::to_string(place.line);
  if (place.line != 0 && place.column != 0)
    text += ":" + std::to_string(place.column);
  return text;
}

} // namespace indexlint
