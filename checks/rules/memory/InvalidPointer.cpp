#include "checks/analyses/policy/AcceptedSizes.h"
#include "checks/model/symbolic/ExprPool.h"
#include "checks/rules/Rules.h"

namespace indexlint::rules {
namespace {

struct Wording {
  const char *what;
  const char *advice;
};

Wording wordingOf(InvalidUse::Kind kind) {
  if (kind == InvalidUse::Kind::Null)
    return {"is null", "allocate it on every path to the launch, or test it in the kernel"};
  if (kind == InvalidUse::Kind::Freed)
    return {"has been freed",
            "take the pointer anew after reallocating, or free it after its last launch"};
  if (kind == InvalidUse::Kind::HostSymbol)
    return {"is the host's name for a variable of the device, not its address",
            "get the address with cudaGetSymbolAddress"};
  return {"is in pageable host memory",
          "pass memory from cudaMalloc, cudaMallocManaged or cudaMallocHost"};
}

} // namespace

void checkInvalidPointer(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  std::set<std::optional<BufferId>> reported;
  for (const InvalidUse &use : launch.invalidUses) {
    if (reported.contains(use.buffer) || !inspection.mayAsk(use.range, launch.range))
      continue;
    const std::optional<Witness> witness =
        inspection.prover.ask({use.path.back(), use.path}).witness;
    if (!witness)
      continue;
    const Buffer *buffer = use.buffer ? &launch.buffers.at(*use.buffer) : nullptr;
    const llvm::StringRef name = analyses::plainNameIn(use.text);
    const auto [what, advice] = wordingOf(use.kind);
    // A run is given the variable's real address.
    const Replay::Fault fault = use.kind == InvalidUse::Kind::HostSymbol
                                    ? Replay::Fault::None
                                    : Replay::Fault::InvalidPointer;
    Finding &finding = inspection.report(
        {use.kind == InvalidUse::Kind::Null ? analyses::doubtsOfNullUse(inspection, use, *witness)
                                            : analyses::doubtsOf(*witness),
         use.range,
         text("the kernel {0}s through {1}, which {2}", analyses::verbOf(use.access),
              name.empty() ? "a pointer" : text("'{0}'", name), what),
         *witness,
         use.path,
         {fault, {use.range}, nullptr, std::nullopt, false, use.buffer}});
    Example &example = finding.witness;
    example.threads = {inspection.thread(*witness)};
    if (buffer != nullptr) {
      inspection.note(finding, buffer->origin, "allocated here");
      inspection.note(finding, buffer->freedAt, "freed here");
    }
    inspection.note(finding, use.range,
                    text("{0}{1} gets here", analyses::withValues(example),
                         analyses::describe(example.threads[0], example)));
    inspection.help(finding, launch.range, advice);
    if (!analyses::isFirm(finding.doubts))
      continue;
    reported.insert(use.buffer);
    if (use.buffer)
      inspection.explained.insert(*use.buffer);
  }
}

} // namespace indexlint::rules
