#include "tool/server/Explanations.h"

#include "checks/picture/map/LaunchMap.h"
#include "checks/support/bytes/Serialize.h"
#include "checks/support/text/JsonText.h"
#include "checks/support/text/Printable.h"
#include "tool/picture/MapReport.h"
#include "tool/report/ContractText.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace indexlint::server {
namespace {

namespace json = llvm::json;
namespace lsp = llvm::lsp;

constexpr size_t kMostWays = 4;

/// The different things that the ways to a place say of it.
using Texts = std::map<lsp::Range, std::vector<std::string>>;

void add(std::vector<std::string> &texts, std::string text) {
  if (!llvm::is_contained(texts, text))
    texts.push_back(std::move(text));
}

/// In a block of code, which no text of the user's can end.
json::Value markupOf(llvm::ArrayRef<std::string> ways) {
  std::string text = llvm::join(ways.take_front(kMostWays), "\n");
  if (ways.size() > kMostWays)
    text += "\nand more ways, which --map lists\n";
  const std::string fence(llvm::count(text, '`') + 3, '`');
  return lsp::MarkupContent{lsp::MarkupKind::Markdown,
                            support::validUtf8(fence + "text\n" + text + fence)};
}

std::string describeLaunch(const picture::LaunchMap &map, const outcome::Report &report) {
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "launch of " << support::printable(map.kernel) << '\n';
  page::writeEntries(map.formulas, out);
  page::writeEntries(map.entries, out);
  const Place entry = report.hosts->placeInHost(map.entry);
  for (Contract contract : *report.contracts)
    if (contract.place == entry) {
      contract.place.file = llvm::sys::path::filename(entry.file);
      out << "\ncontract of ";
      report::writeContract(contract, out);
    }
  return text;
}

std::string describeAccess(const picture::AccessMap &access, const picture::LaunchMap &map,
                           const outcome::Report &report) {
  std::string text;
  llvm::raw_string_ostream out(text);
  if (map.isAssumed) {
    std::vector<picture::MapEntry> entries = access.entries;
    llvm::erase_if(entries, [](const picture::MapEntry &entry) {
      return entry.label == "where" || entry.label == "verdict";
    });
    entries.push_back({"verdict", "undecided: no launch is in sight"});
    out << support::printable(access.heading.message) << '\n';
    page::writeEntries(entries, out);
    return text;
  }
  const Place launch = report.hosts->placeInHost(map.place);
  out << support::printable(access.heading.message + ", as launched at " +
                            llvm::sys::path::filename(launch.file).str())
      << ':' << launch.line << '\n';
  page::writeEntries(access.entries, out);
  page::writeEntries(map.entries, out);
  return text;
}

} // namespace

json::Array explanationsIn(const outcome::Report &report, Positions &positions) {
  Texts hovers;
  Texts hints;
  for (const std::string &bytes : report.maps) {
    const auto map = support::deserialize<picture::LaunchMap>(bytes).value();
    if (positions.isInDocument(map.place) && !map.isAssumed) {
      add(hovers[positions.rangeOf(map.place)], describeLaunch(map, report));
      if (!map.threads.empty())
        add(hints[positions.rangeOf(map.configuration).end], support::printable(map.threads));
    }
    for (const picture::AccessMap &access : map.accesses)
      if (positions.isInDocument(access.heading.place))
        add(hovers[positions.rangeOf(access.heading.place)], describeAccess(access, map, report));
  }
  json::Array entries;
  for (const auto &[range, ways] : hovers)
    entries.push_back(json::Object{{"range", range}, {"contents", markupOf(ways)}});
  for (const auto &[range, ways] : hints)
    entries.push_back(
        json::Object{{"range", range},
                     {"hint", json::Object{{"position", range.end},
                                           {"label", support::validUtf8(ways.front()) +
                                                         (ways.size() > 1 ? ", or others" : "")},
                                           {"paddingLeft", true},
                                           {"paddingRight", true}}}});
  return entries;
}

} // namespace indexlint::server
