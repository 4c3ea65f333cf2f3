#include "checks/analyses/policy/Blame.h"
#include "checks/rules/Rules.h"
#include "llvm/ADT/SetOperations.h"

namespace indexlint::rules {

void checkCopyOverrun(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  const Buffer *buffer = &launch.buffers.at(launch.transfer.buffer);
  if (!buffer->bytes || !inspection.mayAsk(launch.range))
    return;
  const Transfer &copy = launch.transfer;
  const Expr end = copy.offset + copy.bytes;
  prover::Question question{copy.offset < 0 || end > *buffer->bytes, {copy.bytes > 0}};
  // A function answers for a copy whose sizes are all its allocation's own.
  const ExprSet own = analyses::callersSizesIn(*buffer->bytes);
  const bool isOwn = llvm::set_is_subset(own, symbolsOf(end));
  const std::optional<Witness> witness =
      inspection.prover.ask(analyses::sparingCallers(inspection, question)).witness;
  if (!witness)
    return;
  const auto [shown, doubts] =
      (isOwn && analyses::restsOnCaller(*witness)
           ? analyses::findOwnWitness(inspection.prover, question, prover::Sizes::Round,
                                      own.getArrayRef())
           : std::nullopt)
          .value_or(analyses::Judged{*witness, analyses::doubtsOf(*witness)});
  const llvm::StringRef spelled = analyses::plainNameIn(launch.arguments.front().name);
  const std::string name = spelled.empty() ? buffer->name : spelled.str();
  const bool isBefore = shown[copy.offset] < 0;
  Finding &finding = inspection.report(
      {doubts,
       launch.range,
       text("this call {0} {1} {2} of {3}", copy.isWrite ? "writes" : "reads",
            analyses::counted(isBefore ? -shown[copy.offset] : shown[end - *buffer->bytes], "byte"),
            isBefore ? "before the start" : "past the end",
            name.empty() ? "its buffer" : text("'{0}'", name)),
       shown,
       {end, *buffer->bytes},
       {Replay::Fault::CopyOverrun, {}, nullptr, std::nullopt}});
  inspection.note(finding, buffer->origin,
                  "the buffer holds " + analyses::counted(shown[*buffer->bytes], "byte"));
  inspection.note(finding, launch.range,
                  text("{0}the call covers {1} from byte {2} on",
                       analyses::withValues(finding.witness),
                       analyses::counted(shown[copy.bytes], "byte"), shown[copy.offset]));
  inspection.help(
      finding, launch.range,
      "limit the count to what is left of the buffer, or allocate as much as is copied");
}

} // namespace indexlint::rules
