#include "tool/report/ContractText.h"

#include "checks/support/text/Printable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"

namespace indexlint::report {

void writeContract(const Contract &contract, llvm::raw_ostream &out) {
  using Kind = Contract::Clause::Kind;
  out << support::printable(contract.place.file) << ':' << contract.place.line << ": "
      << support::printable(contract.function + "(" + llvm::join(contract.parameters, ", ") + ")")
      << '\n';
  std::vector<std::array<std::string, 3>> rows;
  std::array<size_t, 2> widths{};
  for (const Contract::Clause &clause : contract.clauses) {
    const bool hasVerb = !clause.subject.empty();
    const std::string verb = clause.kind == Kind::Unknown ? "unknown:" : nameOf(clause.kind);
    rows.push_back(
        {support::printable(hasVerb ? clause.subject : nameOf(clause.kind)),
         support::printable(hasVerb ? verb + " " + clause.text : clause.text),
         support::printable((clause.reason + " at " + llvm::sys::path::filename(clause.place.file) +
                             ":" + llvm::Twine(clause.place.line))
                                .str())});
    // One long formula should not push all the others' reasons off the screen.
    constexpr size_t kWidestColumn = 48;
    for (auto [width, cell] : llvm::zip(widths, rows.back()))
      width = std::max(width, std::min(cell.size(), kWidestColumn));
  }
  for (const auto &[subject, text, reason] : rows)
    out << "  " << llvm::left_justify(subject, widths[0]) << "  "
        << llvm::left_justify(text, widths[1]) << "  " << reason << '\n';
}

} // namespace indexlint::report
