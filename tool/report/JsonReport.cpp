#include "tool/report/JsonReport.h"

#include "checks/analyses/inspection/Triage.h"
#include "checks/support/text/JsonText.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/JSON.h"

namespace indexlint::report {
namespace {

constexpr int kFormatVersion = 1;

class JsonWriter {
public:
  explicit JsonWriter(llvm::json::OStream &json) : json(json) {}

  void write(const outcome::Report &report) {
    json.object([&] {
      json.attribute("version", kFormatVersion);
      objects("findings", report.findings);
      objects("problems", report.problems);
      objects("skipped_launches", report.census.skippedLaunches);
      if (report.contracts)
        objects("contracts", *report.contracts);
      if (!report.uncompared.empty())
        objects("uncompared", report.uncompared);
      if (!report.quietRuns.empty())
        objects("quiet_runs", report.quietRuns);
      if (report.replay)
        object("replay", *report.replay);
      json.attributeObject("summary", [&] {
        members(report.census);
        if (report.launchesNotCompared) {
          json.attribute("launches_not_compared", *report.launchesNotCompared);
          json.attribute("launches_compared", report.launchesCompared);
        }
      });
      if (report.omitted.findings() != 0 || report.omitted.excludedFiles != 0 ||
          report.omitted.untouchedFiles != 0)
        object("omitted", report.omitted);
    });
  }

private:
  template <typename T> void object(llvm::StringRef key, const T &value) {
    json.attributeObject(key, [&] { members(value); });
  }

  template <typename T> void objects(llvm::StringRef key, const std::vector<T> &values) {
    json.attributeArray(key, [&] {
      for (const T &value : values)
        json.object([&] { members(value); });
    });
  }

  void text(llvm::StringRef key, llvm::StringRef value) {
    json.attribute(key, support::validUtf8(value));
  }

  void counts(llvm::StringRef key, const std::map<std::string, uint64_t> &byCause) {
    json.attributeObject(key, [&] {
      for (const auto &[cause, count] : byCause)
        json.attribute(support::validUtf8(cause), count);
    });
  }

  void triple(llvm::StringRef key, const Triple &value) {
    json.attributeBegin(key);
    json.rawValue([&](llvm::raw_ostream &out) {
      out << '[' << value[0] << ", " << value[1] << ", " << value[2] << ']';
    });
    json.attributeEnd();
  }

  void members(const outcome::ReportedFinding &reported) {
    const Finding &finding = reported.finding;
    text("rule", finding.rule);
    text("severity", nameOf(finding.severity));
    text("message", finding.message);
    text("kernel", finding.kernel);
    members(finding.place);
    objects("related", finding.related);
    if (finding.help)
      object("help", *finding.help);
    object("witness", finding.witness);
    objects("doubts", analyses::infosOf(finding.doubts));
    if (reported.verification)
      object("verification", *reported.verification);
    if (reported.repro)
      text("repro", *reported.repro);
    if (!reported.fingerprint.empty())
      text("fingerprint", reported.fingerprint);
    if (reported.fix)
      object("fix", *reported.fix);
  }

  void members(const analyses::DoubtInfo &doubt) {
    text("name", doubt.name);
    text("meaning", doubt.meaning);
  }

  void members(const Contract &contract) {
    text("function", contract.function);
    json.attributeArray("parameters", [&] {
      for (const std::string &name : contract.parameters)
        json.value(support::validUtf8(name));
    });
    members(contract.place);
    objects("clauses", contract.clauses);
  }

  void members(const Contract::Clause &clause) {
    text("kind", nameOf(clause.kind));
    if (!clause.subject.empty())
      text("buffer", clause.subject);
    text("text", clause.text);
    text("reason", clause.reason);
    members(clause.place);
  }

  void members(const outcome::Fix &fix) {
    text("title", fix.title);
    objects("edits", fix.edits);
  }

  void members(const outcome::Edit &edit) {
    members(edit.place);
    json.attribute("length", edit.place.length);
    text("text", edit.text);
  }

  void members(const Place &place) {
    text("file", place.file);
    json.attribute("line", place.line);
    json.attribute("column", place.column);
  }

  void members(const Remark &remark) {
    members(remark.place);
    text("message", remark.message);
  }

  void members(const Example &witness) {
    triple("grid", witness.grid);
    triple("block", witness.block);
    json.attributeObject("values", [&] {
      // Two variables may share a name, but two keys may not.
      llvm::StringSet<> keys;
      for (const NamedValue &value : witness.values) {
        std::string key = support::validUtf8(value.name);
        while (!keys.insert(key).second)
          key += '\'';
        json.attribute(key, value.value);
      }
    });
    objects("threads", witness.threads);
  }

  void members(const ThreadId &thread) {
    triple("blockIdx", thread.blockIdx);
    triple("threadIdx", thread.threadIdx);
  }

  void members(const runtime::Verification &verification) {
    text("verdict", nameOf(verification.verdict));
    text("sizes", verification.isRecorded ? "recording" : "analysis");
    text("backend", nameOf(verification.backend));
    text("device", verification.device);
    text("message", verification.message);
    if (verification.observed)
      object("observed", *verification.observed);
  }

  void members(const runtime::Observation &observed) {
    members(observed.place);
    json.attribute("count", observed.count);
    objects("threads", observed.threads);
  }

  void members(const outcome::QuietRun &run) {
    text("kernel", run.replay.kernelName);
    members(run.replay.launch);
    triple("grid", run.replay.grid);
    triple("block", run.replay.block);
    object("verification", run.verification);
  }

  void members(const outcome::ReplayAccount &account) {
    objects("runs", account.runs);
    objects("kernels_covered", account.covered);
    objects("kernels_never_launched", account.neverLaunched);
    counts("not_replayed", account.notReplayed);
    counts("not_recorded", account.notRecorded);
  }

  void members(const Problem &problem) {
    text("severity", nameOf(problem.severity));
    members(problem.remark);
  }

  void members(const outcome::Omissions &omitted) {
    json.attribute("excluded_files", omitted.excludedFiles);
    json.attribute("untouched_files", omitted.untouchedFiles);
    json.attribute("suppressed", omitted.suppressed);
    json.attribute("in_baseline", omitted.inBaseline);
    json.attribute("before_change", omitted.beforeChange);
  }

  void members(const Census &census) {
    json.attribute("files", census.files);
    json.attribute("files_incomplete", census.incompleteFiles);
    json.attribute("kernels", census.kernels);
    json.attribute("launches", census.launches);
    json.attribute("launches_skipped", census.skippedLaunches.size());
    json.attribute("accesses", census.accesses());
    json.attribute("proved", census.proved);
    json.attribute("refuted", census.refuted);
    json.attribute("undecided", census.undecided);
    json.attribute("under_contract", census.underContract);
    counts("undecided_by_cause", census.undecidedByCause);
  }

  llvm::json::OStream &json;
};

} // namespace

void writeJson(const outcome::Report &report, llvm::raw_ostream &out) {
  support::writeJsonText(out, [&](llvm::json::OStream &json) { JsonWriter(json).write(report); });
}

} // namespace indexlint::report
