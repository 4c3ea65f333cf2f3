#include "checks/execute/search/ReportFault.h"

#include "checks/analyses/inspection/Triage.h"
#include "checks/analyses/inspection/Wording.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::execute {
namespace {

using analyses::text;
using Kind = Replay::Fault;

class Reporter {
public:
  Reporter(const ProgramRun::Seen &seen, llvm::ArrayRef<std::string> files)
      : seen(seen), fault(seen.fault), files(files), site(fault.site->range) {
    const llvm::StringRef spelt = analyses::plainNameIn(fault.site->text);
    name = (spelt.empty() ? fault.allocation.name : spelt).str();
    if (name.empty())
      name = "its buffer";
  }

  Finding report() {
    finding.rule = ruleOf(seen);
    finding.place = placeOf(site, files);
    if (seen.launch)
      noteLaunch(*seen.launch);
    describe();
    for (const SourceRange call : llvm::reverse(fault.calls))
      note(call, "reached through this call");
    finding.doubts = doubtsOf(seen);
    finding.severity = analyses::severityOf(RuleGroup::Default, finding.doubts);
    finding.cause = text("{0} {1}:{2}", finding.rule, finding.place.file, finding.place.line);
    return std::move(finding);
  }

private:
  void note(SourceRange range, std::string message) {
    if (range.isValid())
      finding.related.push_back({placeOf(range, files), std::move(message)});
  }
  void help(SourceRange range, std::string message) {
    finding.help = Remark{placeOf(range, files), std::move(message)};
  }
  std::string who(const ThreadId &thread) {
    finding.witness.threads.push_back(thread);
    return analyses::describe(thread, finding.witness);
  }
  std::string element() const {
    const auto width = static_cast<int64_t>(std::max<uint64_t>(fault.bytes, 1));
    return text("{0}[{1}]",
                fault.allocation.space == MemorySpace::Shared && !fault.allocation.name.empty()
                    ? fault.allocation.name.str()
                    : name,
                llvm::divideFloorSigned(offsetOf(fault.address), width));
  }
  std::string withValues() const { return analyses::withValues(finding.witness); }

  void noteLaunch(const ProgramRun::Made &made) {
    Example &example = finding.witness;
    finding.kernel = made.kernel->name;
    example.grid = made.grid.blocks;
    example.block = made.grid.threads;
    constexpr size_t kMostValues = 6;
    for (const auto [parameter, variable, word] :
         llvm::zip(made.kernel->parameters, made.kernel->locals, made.grid.arguments))
      if (parameter.type.isInteger() && word.isKnown() && !variable.name.empty() &&
          example.values.size() < kMostValues)
        example.values.push_back({variable.name, static_cast<int64_t>(word.bits)});
    note(made.chevrons, analyses::describeLaunch(*made.kernel.function, example));
    if (const std::string instance = analyses::instantiationOf(*made.kernel.function);
        !instance.empty())
      note(made.chevrons, text("in the instantiation '{0}'", instance));
    for (const SourceRange call : llvm::reverse(made.calls))
      note(call, call == made.calls.back() ? "the launcher is called here"
                                           : "which is reached from here");
  }

  void describeOverrun() {
    const llvm::StringRef verb = analyses::verbOf(fault.access);
    finding.message = text("a thread {0}s {1} of '{2}'", verb,
                           offsetOf(fault.address) < 0 ? "before the start" : "past the end", name);
    note(fault.allocation.origin,
         text("'{0}' holds {1} of {2} bytes", name,
              analyses::counted(fault.allocation.bytes / fault.bytes, "element"), fault.bytes));
    note(site, text("{0}{1} {2}s {3}", withValues(), who(fault.thread), verb, element()));
    help(site, "keep the index within the buffer, or make the buffer as long as the index needs");
    if (fault.wrap == nullptr || !fault.wrap->range.isValid())
      return;
    finding.place = placeOf(fault.wrap->range, files);
    finding.message = "this arithmetic does not fit in a signed 32-bit integer";
    help(fault.wrap->range, "widen an operand to 64 bits, and keep the index so");
  }

  /// What would order the two, where they come close to being ordered.
  void adviseOnGap() {
    const SourceRange culprit = fault.culprit != nullptr ? fault.culprit->range : site;
    const char *fence = fault.scope <= Scope::Block ? "__threadfence_block()" : "__threadfence()";
    switch (fault.gap) {
    case Gap::Barrier:
      break;
    case Gap::NoRelease:
      note(culprit, "this signals to the other thread, but no fence that reaches it comes before");
      return help(culprit,
                  text("put {0} between the accesses and this; if other threads made them, "
                       "a barrier comes first",
                       fence));
    case Gap::NoAcquire:
      note(culprit, "the other thread's signal is read here, but no fence that reaches it follows");
      return help(culprit, text("put {0} after this, or make it an acquire", fence));
    case Gap::NarrowAtomic:
      return help(culprit, "use the atomic without _block, or give it the device's scope");
    case Gap::OutsideLock:
      finding.place = placeOf(culprit, files);
      finding.message = text(
          "'{0}' is accessed here without the lock under which another thread accesses it", name);
      note(culprit == site ? fault.other->range : site, "this access is made under a lock");
      return help(culprit, "take the same lock around this access");
    case Gap::CopyInFlight:
      return help(site,
                  "wait for the copy before its target is used, and then let the threads meet");
    }
  }

  llvm::StringRef whatIsMissing() const {
    if (fault.gap == Gap::NarrowAtomic)
      return "an atomic that does not reach it";
    if (fault.gap == Gap::NoRelease || fault.gap == Gap::NoAcquire)
      return "no fence ordering them";
    return fault.allocation.space == MemorySpace::Shared && fault.kind == Kind::Race
               ? "no barrier between"
               : "nothing ordering them";
  }

  void describeRace() {
    const std::string writer = who(fault.thread);
    const std::string other = who(fault.otherThread);
    if (fault.kind == Kind::Overlap) {
      finding.message =
          text("two threads write the same element of '{0}' with {1}", name, whatIsMissing());
      note(fault.other->range,
           text("{0}{1} and {2} both write {3}", withValues(), writer, other, element()));
      help(site, "give each thread an element of its own, or update it atomically");
      return adviseOnGap();
    }
    const bool isUpdated = fault.other->op == Op::Atomic;
    finding.message =
        fault.gap == Gap::CopyInFlight
            ? text("'{0}' is read before this asynchronous copy to it has been waited for", name)
            : text("'{0}' is written here and {1} by another thread with {2}", name,
                   isUpdated ? "updated" : "read", whatIsMissing());
    note(fault.other->range, text("{0}{1} {2} {3} here while {4} writes it", withValues(), other,
                                  isUpdated ? "updates" : "reads", element(), writer));
    if (fault.allocation.space != MemorySpace::Shared)
      help(site, "write to another buffer than the one that is read");
    else
      help(site, text("put {0} between the write and the read",
                      fault.scope == Scope::Cluster ? "the cluster's sync()" : "__syncthreads()"));
    adviseOnGap();
  }

  void describeInvalidPointer() {
    const llvm::StringRef verb = analyses::verbOf(fault.access);
    note(fault.allocation.origin, "allocated here");
    if (!seen.launch) {
      finding.message = text("the host {0}s '{1}', which is in device memory", verb, name);
      return help(site, "copy it with cudaMemcpy, or allocate it with cudaMallocManaged");
    }
    const char *what = fault.allocation.isPageable ? "is in pageable host memory" : "is null";
    finding.message = text("the kernel {0}s through '{1}', which {2}", verb, name,
                           fault.allocation.isFreed ? "has been freed" : what);
    note(site, text("{0}{1} gets here", withValues(), who(fault.thread)));
    help(seen.launch->chevrons, "pass memory from cudaMalloc that lives as long as the kernel");
  }

  void describeLanes() {
    if (fault.other != nullptr) {
      finding.message = "a value comes from a lane that does not take part";
      note(site, text("{0} reads lane {1}", who(fault.thread), fault.address));
      note(fault.other->range, "and it is used here");
      return help(site, "keep the whole warp alive with a neutral value, or drop what comes from "
                        "absent lanes");
    }
    finding.message = "the lanes at this call are not those that its mask names";
    note(site, text("{0} has the mask {1:x}", who(fault.thread), fault.address));
    help(site, "let the whole warp make the call, or name only the lanes that do");
  }

  void describe() {
    switch (fault.kind) {
    case Kind::OutOfBounds:
      return describeOverrun();
    case Kind::Overlap:
    case Kind::Race:
      return describeRace();
    case Kind::InvalidPointer:
      return describeInvalidPointer();
    case Kind::WarpMask:
      return describeLanes();
    case Kind::Misaligned:
      finding.message =
          text("this {0} of '{1}' is not aligned", analyses::verbOf(fault.access), name);
      note(site,
           text("{0}{1} {2}s {3} bytes at byte {4} of the buffer", withValues(), who(fault.thread),
                analyses::verbOf(fault.access), fault.bytes, offsetOf(fault.address)));
      return help(site, "round each row or slice up to the alignment, or use narrow accesses");
    case Kind::UnsetRead:
      finding.message = text("a thread reads '{0}' where nothing has written it", name);
      note(site, text("{0}{1} reads {2}", withValues(), who(fault.thread), element()));
      note(fault.other->range, "and it is used here");
      return help(site, "set it on every way here, or do not read it");
    case Kind::DivergentBarrier:
      finding.message = "threads of one block wait at different barriers";
      note(site, text("{0}{1} waits here", withValues(), who(fault.thread)));
      note(fault.other->range, text("{0} waits here", who(fault.otherThread)));
      return help(site, "move the barrier to where all threads of the block pass it");
    default:
      if (seen.launch && seen.launch->shapeRange.isValid())
        finding.place = placeOf(seen.launch->shapeRange, files);
      finding.message = seen.refusal;
      note(site, withValues() + "the launch is refused and the kernel never runs");
    }
  }

  const ProgramRun::Seen &seen;
  const Fault &fault;
  llvm::ArrayRef<std::string> files;
  SourceRange site;
  std::string name;
  Finding finding;
};

} // namespace

Doubts doubtsOf(const ProgramRun::Seen &seen) {
  const Fault &fault = seen.fault;
  const bool isOfResult =
      fault.kind == Kind::UnsetRead && fault.allocation.space == MemorySpace::Global;
  const std::pair<bool, Doubt> all[] = {
      {(fault.marks & kTypical) != 0, Doubt::TypicalDevice},
      {fault.followsSkippedBlocks, Doubt::OneTicketEach},
      {fault.isOnlyStale, Doubt::StaleMatters},
      {isOfResult && !seen.precedesReadBack, Doubt::ResultMatters}};
  Doubts doubts = (fault.marks & kChosen) != 0 || !seen.chosen.empty()
                      ? seen.doubts
                      : seen.doubts.without(Doubt::ChosenData);
  for (const auto &[holds, doubt] : all)
    doubts |= holds ? doubt : Doubts();
  return doubts;
}

llvm::StringRef ruleOf(const ProgramRun::Seen &seen) {
  const Fault &fault = seen.fault;
  switch (fault.kind) {
  case Kind::OutOfBounds:
    return fault.wrap != nullptr ? "index-overflow" : "out-of-bounds";
  case Kind::Overlap:
    return "overlapping-writes";
  case Kind::Race:
    return fault.allocation.space == MemorySpace::Shared ? "shared-race" : "global-race";
  case Kind::DivergentBarrier:
    return "divergent-barrier";
  case Kind::Misaligned:
    return "misaligned-access";
  case Kind::UnsetRead:
    return "uninitialized-read";
  case Kind::WarpMask:
    return "warp-mask";
  case Kind::InvalidPointer:
    return "invalid-pointer";
  default:
    return seen.isOfBlock ? "block-too-large" : "invalid-launch";
  }
}

Finding reportFault(const ProgramRun::Seen &seen, llvm::ArrayRef<std::string> files) {
  return Reporter(seen, files).report();
}

} // namespace indexlint::execute
