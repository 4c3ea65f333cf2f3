#include "tool/picture/HtmlReport.h"

#include "llvm/ADT/StringExtras.h"

namespace indexlint {

void writeHtml(const Report &report, llvm::raw_ostream &out) {
  out << "<!DOCTYPE html>\n<meta charset=\"utf-8\">\n<title>cuda-index-lint</title>\n";
  for (const ReportedFinding &reported : report.findings) {
    out << "<p>";
    llvm::printHTMLEscaped(reported.finding.message, out);
    out << "</p>\n";
  }
}

} // namespace indexlint
