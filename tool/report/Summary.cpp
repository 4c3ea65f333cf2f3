#include "tool/report/Summary.h"

#include "checks/support/text/Printable.h"
#include "tool/report/TextReport.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

#include <algorithm>

namespace indexlint::report {
namespace {

std::string describeFindings(const outcome::Report &report) {
  std::vector<std::string> parts;
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note}) {
    const uint64_t count =
        llvm::count_if(report.findings, [&](const outcome::ReportedFinding &reported) {
          return reported.finding.severity == severity;
        });
    if (count != 0)
      parts.push_back(countOf(count, nameOf(severity)));
  }
  if (!parts.empty())
    return llvm::join(parts, ", ");
  const std::string none = report.omitted.findings() == 0 ? "no findings" : "no other findings";
  return report.census.isComplete() ? none : none + " in the code that was analysed";
}

void writeGaps(const Census &census, llvm::raw_ostream &out) {
  std::vector<std::string> parts;
  if (census.incompleteFiles != 0)
    parts.push_back(countOf(census.incompleteFiles, "file") + " incomplete");
  if (!census.skippedLaunches.empty())
    parts.push_back(countOf(census.skippedLaunches.size(), "launch") +
                    " skipped (--stats says why)");
  if (!parts.empty())
    out << llvm::join(parts, ", ") << '\n';
  if (census.kernels != 0 && census.launches == 0)
    out << "no launch is in sight, so only what any launch would show was checked\n";
}

void writeOmissions(const outcome::Omissions &omitted, llvm::raw_ostream &out) {
  std::vector<std::string> parts;
  const auto add = [&](uint64_t count, llvm::StringRef noun, const char *reason) {
    if (count != 0)
      parts.push_back(countOf(count, noun) + reason);
  };
  add(omitted.excludedFiles, "file", " excluded");
  add(omitted.untouchedFiles, "file", " untouched by the change");
  add(omitted.suppressed, "finding", " suppressed by NOLINT");
  add(omitted.inBaseline, "finding", " in the baseline");
  add(omitted.beforeChange, "finding", " from before the change");
  if (!parts.empty())
    out << llvm::join(parts, ", ") << '\n';
}

/// `labels` follows the order of `Verdict`.
void writeVerdicts(llvm::ArrayRef<const runtime::Verification *> runs, llvm::StringRef noun,
                   llvm::StringRef qualifier, const std::array<llvm::StringRef, 3> &labels,
                   llvm::raw_ostream &out) {
  if (runs.empty())
    return;
  std::array<uint64_t, 3> counts{};
  for (const runtime::Verification *run : runs)
    ++counts[static_cast<size_t>(run->verdict)];
  out << "ran " << countOf(runs.size(), noun) << qualifier << " on the "
      << llvm::StringRef(nameOf(runs.front()->backend)).upper() << ": ";
  llvm::ListSeparator comma;
  for (const auto [count, label] : llvm::zip_equal(counts, labels))
    if (count != 0)
      out << comma << count << ' ' << label;
  out << '\n';
}

void writeRuns(const outcome::Report &report, llvm::raw_ostream &out) {
  std::vector<const runtime::Verification *> runs;
  for (const outcome::ReportedFinding &reported : report.findings)
    if (reported.verification && !reported.verification->isRecorded)
      runs.push_back(&*reported.verification);
  writeVerdicts(runs, "finding", "", {"confirmed", "not reproduced", "inconclusive"}, out);
  runs.clear();
  for (const outcome::QuietRun &run : report.quietRuns)
    runs.push_back(&run.verification);
  writeVerdicts(runs, "launch", " without a finding", {"faulted", "clean", "inconclusive"}, out);
}

void writeLaunchCounts(const std::map<std::string, uint64_t> &byReason, llvm::StringRef fate,
                       llvm::raw_ostream &out) {
  for (const auto &[reason, count] : byReason)
    out << countOf(count, "launch") << ' ' << fate << ": " << support::printable(reason) << '\n';
}

std::string namesOf(llvm::ArrayRef<Remark> kernels) {
  constexpr size_t kMostNamed = 8;
  std::vector<std::string> names;
  for (const Remark &kernel : kernels.take_front(kMostNamed))
    names.push_back(support::printable(kernel.message));
  return llvm::join(names, ", ") +
         (kernels.size() > kMostNamed ? " and more (--stats lists them)" : "");
}

void writeReplay(const outcome::ReplayAccount &account, llvm::raw_ostream &out) {
  std::vector<const runtime::Verification *> runs;
  runs.reserve(account.runs.size());
  for (const outcome::QuietRun &run : account.runs)
    runs.push_back(&run.verification);
  writeVerdicts(runs, "recorded launch", "", {"faulted", "clean", "inconclusive"}, out);
  out << "the recording covers " << account.covered.size() << " of "
      << countOf(account.covered.size() + account.neverLaunched.size(), "kernel")
      << (account.covered.empty() ? "" : ": " + namesOf(account.covered)) << '\n';
  if (!account.neverLaunched.empty())
    out << "never launched: " << namesOf(account.neverLaunched) << '\n';
  writeLaunchCounts(account.notRecorded, "not recorded", out);
  writeLaunchCounts(account.notReplayed, "not replayed", out);
}

void writeRemarks(llvm::StringRef title, llvm::ArrayRef<Remark> remarks, llvm::raw_ostream &out) {
  if (!remarks.empty())
    out << title << ":\n";
  for (const Remark &remark : remarks)
    out << "  " << describe(remark.place) << ": " << support::printable(remark.message) << '\n';
}

void writeUncompared(const outcome::Report &report, llvm::raw_ostream &out) {
  constexpr size_t kMostNamed = 8;
  writeRemarks(countOf(report.launchesNotCompared.value_or(0), "changed launch") +
                   " not compared with the base revision",
               llvm::ArrayRef(report.uncompared).take_front(kMostNamed), out);
  if (report.uncompared.size() > kMostNamed)
    out << "  and " << report.uncompared.size() - kMostNamed << " more (--stats lists them)\n";
}

} // namespace

std::string countOf(uint64_t count, llvm::StringRef noun) {
  const char *ending = count == 1 ? "" : noun.ends_with("h") || noun.ends_with("s") ? "es" : "s";
  return (llvm::Twine(count) + " " + noun + ending).str();
}

void writeRecordingSummary(const record::Recording &recording, llvm::StringRef folder,
                           llvm::raw_ostream &out) {
  std::set<llvm::StringRef> kernels;
  std::map<std::string, uint64_t> shortfalls;
  for (const record::RecordedLaunch &launch : recording.launches) {
    kernels.insert(launch.replay.kernelLinkName);
    if (!launch.shortfall.empty())
      ++shortfalls[launch.shortfall];
  }
  for (const std::string &trouble : recording.troubles)
    out << "warning: a process was not recorded: " << support::printable(trouble) << '\n';
  if (recording.isCutShort)
    out << "warning: the recording is cut short\n";
  out << "recorded " << countOf(recording.launches.size(), "launch") << " of "
      << countOf(kernels.size(), "kernel") << " in " << support::printable(folder) << '\n';
  writeLaunchCounts(shortfalls, "recorded in part", out);
  writeLaunchCounts(recording.omitted, "not recorded", out);
}

void writeSummary(const outcome::Report &report, llvm::raw_ostream &out) {
  const Census &census = report.census;
  out << countOf(census.files, "file") << ", " << countOf(census.kernels, "kernel") << ", "
      << countOf(census.launches, "launch") << ", " << countOf(census.accesses(), "access");
  if (census.accesses() != 0)
    out << " (" << census.proved << " proved in bounds, " << census.refuted << " refuted, "
        << census.undecided << " undecided)";
  out << '\n';
  if (census.underContract != 0)
    out << census.underContract << " of the undecided "
        << (census.underContract == 1 ? "is" : "are")
        << " in bounds if callers keep the contracts (--contracts)\n";
  writeUncompared(report, out);
  writeGaps(census, out);
  writeOmissions(report.omitted, out);
  writeRuns(report, out);
  if (report.replay)
    writeReplay(*report.replay, out);
  out << describeFindings(report) << '\n';
}

void writeStats(const outcome::Report &report, llvm::raw_ostream &out) {
  std::vector<std::pair<std::string, uint64_t>> causes(report.census.undecidedByCause.begin(),
                                                       report.census.undecidedByCause.end());
  llvm::stable_sort(causes, [](const auto &a, const auto &b) { return a.second > b.second; });
  if (!causes.empty())
    out << "undecided accesses:\n";
  for (const auto &[cause, count] : causes)
    out << llvm::format_decimal(static_cast<int64_t>(count), 7) << "  " << support::printable(cause)
        << '\n';

  writeRemarks("skipped launches", report.census.skippedLaunches, out);

  std::vector<Remark> errors;
  errors.reserve(report.census.readingErrors.size());
  for (const auto &[error, count] : report.census.readingErrors)
    errors.push_back(
        {error.place, error.message + (count > 1 ? " (" + countOf(count, "time") + ")" : "")});
  writeRemarks("errors in reading", errors, out);
  writeRemarks("not compared", report.uncompared, out);
  const outcome::ReplayAccount replay = report.replay.value_or(outcome::ReplayAccount());
  writeRemarks("kernels that the recording covers", replay.covered, out);
  writeRemarks("kernels that it never launches", replay.neverLaunched, out);
  std::vector<Remark> inconclusive;
  for (const auto &run : llvm::concat<const outcome::QuietRun>(report.quietRuns, replay.runs))
    if (run.verification.verdict == runtime::Verdict::Inconclusive)
      inconclusive.push_back({run.replay.launch, run.verification.message});
  writeRemarks("inconclusive runs", inconclusive, out);
}

} // namespace indexlint::report
