#include "tool/picture/MapReport.h"

#include "checks/picture/map/LaunchMap.h"
#include "checks/support/bytes/Serialize.h"
#include "checks/support/text/Printable.h"
#include "tool/report/TextReport.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace indexlint::page {
namespace {

constexpr size_t kLabelWidth = 7;
constexpr size_t kMostLinesListed = 8;

void writeEdges(llvm::ArrayRef<picture::MapEntry> edges, llvm::raw_ostream &out) {
  size_t width = 0;
  for (const picture::MapEntry &edge : edges)
    width = std::max(width, edge.label.size());
  for (const picture::MapEntry &edge : edges)
    out << "    " << llvm::left_justify(edge.label, width) << " -> " << edge.text << '\n';
}

void writeMap(const picture::LaunchMap &map, llvm::StringRef way, const embedded::Hosts &hosts,
              llvm::raw_ostream &out) {
  const auto describe = [&](const Place &place) {
    return indexlint::describe(hosts.placeInHost(place));
  };
  out << describe(map.place) << ": launch of " << support::printable(map.kernel) << way << '\n';
  for (const Place &call : llvm::reverse(map.calls))
    writeEntries({{"from", describe(call)}}, out);
  if (map.refusal)
    return writeEntries({{"skipped", *map.refusal}}, out);
  writeEntries(map.entries, out);
  if (map.accesses.empty())
    out << "\nThe kernel makes no indexed access.\n";
  for (const auto [position, access] : llvm::enumerate(map.accesses)) {
    out << '\n'
        << describe(access.heading.place) << ": " << support::printable(access.heading.message)
        << '\n';
    writeEntries(access.entries, out);
    if (position > 0 && !access.edges.empty() && access.edges == map.accesses[position - 1].edges)
      out << "    (threads and elements as above)\n";
    else
      writeEdges(access.edges, out);
  }
  if (!map.findings.empty())
    out << '\n';
  for (const Remark &finding : map.findings)
    out << describe(finding.place) << ": " << support::printable(finding.message) << '\n';
}

std::string whyNoLaunch(const picture::MapRequest &request,
                        llvm::ArrayRef<const engine::UnitReport *> reports,
                        const embedded::Hosts &hosts) {
  const auto distanceOf = [&](uint32_t line) { return std::abs(int64_t{line} - request.line); };
  std::set<std::pair<int64_t, uint32_t>> nearest;
  for (const engine::UnitReport *report : reports) {
    for (const auto &[own, reason] : report->skippedLaunches) {
      if (const Place place = hosts.placeInHost(own);
          place.file == request.file && place.line == request.line)
        return "the launch on this line was not analysed: " + reason;
    }
    for (const engine::LaunchTally &launch : report->launches) {
      if (const Place place = hosts.placeInHost(launch.place); place.file == request.file)
        nearest.emplace(distanceOf(place.line), place.line);
    }
  }
  if (nearest.empty())
    return "no launch was analysed on this line, nor in the rest of the file";
  std::set<uint32_t> lines;
  for (const uint32_t line : llvm::make_second_range(nearest)) {
    if (lines.size() < kMostLinesListed)
      lines.insert(line);
  }
  return llvm::formatv("no launch was found on this line; try {0} {1:$[, ]}",
                       lines.size() == 1 ? "line" : "lines", llvm::iterator_range(lines));
}

} // namespace

void writeEntries(llvm::ArrayRef<picture::MapEntry> entries, llvm::raw_ostream &out) {
  for (const picture::MapEntry &entry : entries)
    out << "  " << llvm::left_justify(entry.label, kLabelWidth) << "  "
        << support::printable(entry.text) << '\n';
}

llvm::Expected<picture::MapRequest> parseMapRequest(llvm::StringRef place,
                                                    llvm::ArrayRef<std::string> settings) {
  picture::MapRequest request;
  auto [file, line] = place.rsplit(':');
  // A place that is copied from a report ends in a column.
  if (const auto [shorter, number] = file.rsplit(':');
      !number.empty() && !line.empty() && llvm::all_of((number + line).str(), llvm::isDigit))
    std::tie(file, line) = std::pair(shorter, number);
  if (file.empty() || line.getAsInteger(10, request.line) || request.line == 0)
    return llvm::createStringError("--map takes FILE:LINE, not '" + place + "'");
  request.file = file;

  for (const llvm::StringRef setting : settings) {
    const auto [name, number] = setting.rsplit('=');
    NamedValue parsed{name.trim().str(), 0};
    if (parsed.name.empty() || number.trim().getAsInteger(10, parsed.value))
      return llvm::createStringError("--set takes NAME=VALUE with a whole number, not '" + setting +
                                     "'");
    llvm::erase_if(request.settings,
                   [&](const NamedValue &earlier) { return earlier.name == parsed.name; });
    request.settings.push_back(std::move(parsed));
  }
  return request;
}

llvm::Error writeMaps(const picture::MapRequest &request,
                      llvm::ArrayRef<const engine::UnitReport *> reports,
                      const embedded::Hosts &hosts, llvm::raw_ostream &out) {
  const auto fail = [&](const llvm::Twine &reason) {
    return llvm::createStringError(request.file + ":" + llvm::Twine(request.line) + ": " + reason);
  };
  // Each file that includes the launch reports it.
  llvm::SetVector<llvm::StringRef> distinct;
  for (const engine::UnitReport *report : reports)
    distinct.insert_range(report->maps);
  std::vector<picture::LaunchMap> maps;
  for (const llvm::StringRef bytes : distinct)
    maps.push_back(support::deserialize<picture::LaunchMap>(bytes).value());
  if (maps.empty())
    return fail(whyNoLaunch(request, reports, hosts));
  if (llvm::all_of(maps, [](const picture::LaunchMap &map) { return map.refusal.has_value(); })) {
    llvm::SetVector<llvm::StringRef> reasons;
    for (const picture::LaunchMap &map : maps)
      reasons.insert(*map.refusal);
    return fail(llvm::join(reasons, ". Reached another way, "));
  }
  for (const auto [position, map] : llvm::enumerate(maps)) {
    if (position > 0)
      out << "\n\n";
    writeMap(map,
             maps.size() > 1 ? llvm::formatv(" (way {0} of {1})", position + 1, maps.size()).str()
                             : "",
             hosts, out);
  }
  return llvm::Error::success();
}

} // namespace indexlint::page
