#include "checks/execute/search/ReportStreamRace.h"

#include "checks/analyses/inspection/Triage.h"
#include "checks/analyses/inspection/Wording.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::execute {
namespace {

using analyses::text;
using Kind = Work::Kind;
using Side = StreamRace::Side;

std::string subjectOf(const Work &work) {
  switch (work.kind) {
  case Kind::Kernel:
    return text("'{0}'", work.kernel->name);
  case Kind::Library:
    return "a library call";
  case Kind::Copy:
    return "a transfer";
  case Kind::Free:
    return "a call";
  case Kind::Host:
    return "the host";
  }
  llvm_unreachable("all work has a kind");
}

llvm::StringRef verbOf(const Side &side) {
  return side.work.kind == Kind::Free ? "free" : analyses::verbOf(side.span.kind);
}

bool isOnDefaultStream(const Work &work) {
  return llvm::is_contained({"", "0", "NULL", "nullptr"}, work.stream);
}
std::string streamOf(const Work &work) {
  return isOnDefaultStream(work) ? "the default stream" : text("stream '{0}'", work.stream);
}
llvm::StringRef handleOf(const Work &work) { return isOnDefaultStream(work) ? "0" : work.stream; }

class Reporter {
public:
  Reporter(const StreamRace &race, const Allocation &buffer, llvm::ArrayRef<std::string> files)
      : race(race), earlier(race.earlier), later(race.later), files(files), buffer(buffer),
        name(nameIn(later)) {}

  Finding report(Doubts doubts) {
    finding.rule = kStreamRace;
    finding.place = placeOf(race.startsEarly ? later.span.site->range : later.work.range, files);
    finding.message =
        race.startsEarly ? text("{0} may start early, and {1}s '{2}' before it waits for {3}",
                                subjectOf(later.work), verbOf(later), name, subjectOf(earlier.work))
                         : text("{0} {1}s '{2}' while {3} on {4}stream may still {5} it",
                                subjectOf(later.work), verbOf(later), name, subjectOf(earlier.work),
                                later.work.kind == Kind::Host ? "a " : "another ", verbOf(earlier));
    if (buffer.name != name)
      note(buffer.origin, text("'{0}' lies in this allocation", name));
    describe(earlier);
    describe(later);
    advise();
    finding.doubts = doubts;
    finding.severity = analyses::severityOf(RuleGroup::Default, doubts);
    finding.cause = text("{0} {1}:{2}", finding.rule, finding.place.file, finding.place.line);
    finding.replay.obstacle =
        "a run takes one launch alone, and this race is between two pieces of work";
    finding.replay.launch = placeOf(later.work.range, files);
    return std::move(finding);
  }

private:
  void note(SourceRange range, std::string message) {
    if (range.isValid())
      finding.related.push_back({placeOf(range, files), std::move(message)});
  }

  std::string nameIn(const Side &side) const {
    const llvm::StringRef spelt = analyses::plainNameIn(side.span.site->text);
    return spelt.empty() && buffer.name.empty() ? "its buffer"
                                                : (spelt.empty() ? buffer.name : spelt).str();
  }

  /// The first that both touch, counted from the start of the allocation. Transfers know only
  /// bytes.
  std::string element() const {
    const int64_t offset = offsetOf(std::max(earlier.span.begin, later.span.begin));
    for (const Side *side : {&later, &earlier})
      if (side->span.site->op == Op::Load || side->span.site->op == Op::Store ||
          side->span.site->op == Op::Atomic)
        return text("element {0} of the buffer",
                    offset / static_cast<int64_t>(side->span.end - side->span.begin));
    return text("byte {0} of the buffer", offset);
  }

  void describe(const Side &side) {
    const Work &work = side.work;
    if (work.kind == Kind::Kernel) {
      finding.kernel = work.kernel->name;
      finding.witness = {work.blocks, work.threads, {}, {side.span.thread}};
      for (const uint32_t file : work.kernel->usedFiles)
        finding.usedFiles.push_back(files[file]);
      note(work.range, text("{0} goes into {1}, {2}", subjectOf(work), streamOf(work),
                            analyses::describeLaunch(*work.kernel, finding.witness)));
      note(side.span.site->range,
           text("{0} {1}s {2}", analyses::describe(side.span.thread, finding.witness), verbOf(side),
                element()));
    } else if (work.kind == Kind::Host) {
      note(work.range, text("the host {0}s {1}", verbOf(side), element()));
    } else {
      note(work.range,
           text("this goes into {0}, and {1}s {2}", streamOf(work), verbOf(side), element()));
    }
    for (const SourceRange call : llvm::reverse(work.calls))
      note(call, "reached through this call");
  }

  void advise() {
    std::string advice;
    if (race.startsEarly)
      advice = "call cudaGridDependencySynchronize() before this";
    else if (later.work.kind == Kind::Host)
      advice = text("call cudaStreamSynchronize({0}) before this", handleOf(earlier.work));
    else
      advice =
          text("call cudaEventRecord(event, {0}) after the first, and cudaStreamWaitEvent({1}, "
               "event) before this; or put both into one stream",
               handleOf(earlier.work), handleOf(later.work));
    finding.help = Remark{finding.place, std::move(advice)};
  }

  const StreamRace &race;
  const Side &earlier;
  const Side &later;
  llvm::ArrayRef<std::string> files;
  const Allocation &buffer;
  std::string name;
  Finding finding;
};

} // namespace

Finding reportStreamRace(const StreamRace &race, const Allocation &buffer, Doubts doubts,
                         llvm::ArrayRef<std::string> files) {
  return Reporter(race, buffer, files).report(doubts);
}

} // namespace indexlint::execute
