#include "checks/analyses/bounds/ReportOverruns.h"

#include "checks/analyses/bounds/Bounds.h"
#include "checks/analyses/policy/Blame.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::analyses {
namespace {

std::string whereTo(const Launch &launch, const Overrun &overrun) {
  return text("{0} of '{1}'", overrun.isBeforeStart ? "before the start" : "past the end",
              bufferName(launch, *overrun.access));
}

std::string headline(Inspection &inspection, const Overrun &overrun) {
  const llvm::StringRef verb = verbOf(overrun.access->kind);
  const std::optional<Int> count =
      inspection.launch.is(LaunchKind::Assumed) ||
              (overrun.subobject && overrun.subobject->kind == SubobjectKind::Carving)
          ? std::nullopt
          : inspection.prover.countThreads(overrun.question, overrun.witness);
  if (count && *count > 1)
    return text("{0} threads {1} {2}", *count, verb, whereTo(inspection.launch, overrun));
  return text("{0} thread {1}s {2}", count == 1 ? "1" : "a", verb,
              whereTo(inspection.launch, overrun));
}

std::string listed(llvm::ArrayRef<Expr> values, const prover::Witness &witness,
                   llvm::StringRef separator) {
  return llvm::join(llvm::map_range(values,
                                    [&](Expr value) {
                                      const std::optional<Int> known = witness.valueOf(value);
                                      return known ? toString(*known) : "?";
                                    }),
                    separator);
}

void noteSubobject(Inspection &inspection, Finding &finding, const Overrun &overrun,
                   const Subobject &subobject) {
  const Int extent = overrun.witness[subobject.extent];
  const std::string name = bufferName(inspection.launch, *overrun.access);
  const std::string elements = counted(extent / overrun.access->width, "element");
  switch (subobject.kind) {
  case SubobjectKind::Member:
    return inspection.note(finding, subobject.origin,
                           text("the member '{0}' holds {1}", subobject.name, elements));
  case SubobjectKind::Slice:
    return inspection.note(finding, subobject.origin,
                           text("'{0}' is a slice with room for {1}", name, elements));
  case SubobjectKind::Carving:
    return inspection.note(finding, subobject.origin,
                           text("'{0}' begins {1} after '{2}'", subobject.name, elements, name));
  case SubobjectKind::Axis:
    return inspection.note(
        finding, subobject.origin,
        text("axis {0} of '{1}' has size {2}", subobject.axis, subobject.name, extent));
  }
}

/// "with count = 1000, block 3, thread 232 writes out[1000]"
std::string whatHappens(const Launch &launch, const Finding &finding, const Overrun &overrun) {
  const Access &access = *overrun.access;
  const Buffer &buffer = launch.bufferOf(access);
  const prover::Witness &witness = overrun.witness;
  const std::optional<Int> offset =
      witness.valueOf(overrun.subobject ? overrun.subobject->position : access.offset);
  std::string element = offset ? elementName(launch, access, *offset) : "beyond that extent";
  if (const auto &subobject = overrun.subobject;
      subobject && subobject->kind == SubobjectKind::Axis) {
    std::vector<Expr> indices;
    for (const Subobject &each : access.subobjects)
      if (each.kind == SubobjectKind::Axis)
        indices.push_back(each.position);
    element = text("{0}[{1}]", subobject->name, listed(indices, witness, "]["));
  } else if (subobject && offset) {
    element = text("{0}[{1}]",
                   subobject->kind == SubobjectKind::Member ? subobject->name.str()
                                                            : bufferName(launch, access),
                   floorDivide(*offset, access.width));
  }
  Example example = finding.witness;
  std::string shape;
  if (!buffer.shape.empty() && !overrun.inferredExtent) {
    llvm::ArrayRef<Expr> axes = buffer.shape;
    if (buffer.rank && witness.needs.contains(*buffer.rank))
      axes = axes.take_front(static_cast<size_t>(witness[*buffer.rank]));
    shape = text("with {0} of shape [{1}], ", buffer.name, listed(axes, witness, ", "));
    std::erase_if(example.values, [&](const NamedValue &value) {
      return value.name.starts_with(buffer.name + ".");
    });
  }
  const std::string values = withValues(example);
  return text("{0}{1}{2} {3}s {4}", shape,
              shape.empty() ? values
                            : llvm::StringRef(values).substr(llvm::StringRef("with ").size()).str(),
              describe(example.threads.front(), example), verbOf(access.kind), element);
}

bool staysInAllocation(const Launch &launch, const Overrun &overrun) {
  const Access &access = *overrun.access;
  const std::optional<Expr> bytes = launch.bufferOf(access).bytes;
  return overrun.subobject &&
         (!bytes ||
          overrun.witness.valueOf(access.offset < 0 || access.offset + access.width > *bytes) != 1);
}

void noteSize(Inspection &inspection, Finding &finding, const Overrun &overrun) {
  const Access &access = *overrun.access;
  const Buffer &buffer = inspection.launch.bufferOf(access);
  const std::string name = bufferName(inspection.launch, access);
  if (overrun.subobject)
    return noteSubobject(inspection, finding, overrun, *overrun.subobject);
  if (overrun.inferredExtent) {
    inspection.note(
        finding, overrun.statedAt,
        text("no allocation of '{0}' is in sight; its extent is inferred from the {1} {2}", name,
             overrun.witness[*overrun.inferredExtent], overrun.statedAs));
    return;
  }
  const std::optional<Int> bytes =
      buffer.bytes ? overrun.witness.valueOf(*buffer.bytes) : std::nullopt;
  if (!bytes)
    return;
  const std::string size =
      *bytes % access.width == 0 && access.width > 1
          ? text("{0} of {1} bytes", counted(*bytes / access.width, "element"), access.width)
          : counted(*bytes, "byte");
  inspection.note(finding, buffer.origin,
                  buffer.isDynamicShared
                      ? text("the launch gives '{0}' {1} of dynamic shared memory", name,
                             counted(*bytes, "byte"))
                      : text("'{0}' holds {1}", name, size));
}

} // namespace

void reportOverruns(Inspection &inspection, llvm::function_ref<bool(const Overrun &)> isWanted,
                    llvm::function_ref<void(Finding &, const Overrun &)> advise) {
  const Launch &launch = inspection.launch;
  for (const std::vector<Overrun> &group : boundsOf(inspection).causes) {
    const Overrun &first = group.front();
    const Access &access = *first.access;
    if (!isWanted(first) || inspection.hasOverflowed)
      continue;
    Expectation expectation{staysInAllocation(launch, first) ? Replay::Fault::OutOfPart
                                                             : Replay::Fault::OutOfBounds,
                            {},
                            &access,
                            std::nullopt,
                            first.inferredExtent.has_value()};
    for (const Overrun &each : group) {
      expectation.sites.push_back(each.access->range);
      // At the program's own sizes, the buffer may have another fault.
      if (isFirm(first.doubts) && !first.doubts.has(Doubt::ChosenInput))
        inspection.explained.insert(each.access->buffer);
    }
    const Expr limit =
        first.subobject
            ? first.subobject->extent
            : first.inferredExtent.value_or(launch.bufferOf(access).bytes.value_or(access.offset));
    Finding &finding = inspection.report({first.doubts,
                                          access.range,
                                          headline(inspection, first),
                                          first.witness,
                                          {limit, first.question.claim},
                                          expectation});
    finding.witness.threads = {inspection.thread(first.witness)};
    // The guard belongs in the kernel, whichever helpers its instantiations hand the index to.
    if (first.inferredExtent && !access.calls.empty())
      finding.cause = text("{0} {1} {2}", finding.rule, finding.kernel, access.calls.front().line);
    noteSize(inspection, finding, first);
    inspection.note(finding, access.range, whatHappens(launch, finding, first));
    // Several sizes that nothing ties together are a relation between tensors.
    if (first.doubts.has(Doubt::UnseenCaller) && !first.doubts.has(Doubt::UnmodelledValue) &&
        !first.inferredExtent && !launch.bufferOf(access).shape.empty())
      if (const ExprSet sizes = callersSizesIn(limit); !sizes.empty())
        inspection.brokenContracts.try_emplace(&finding, sizes.front());
    inspection.noteCalls(finding, access);
    for (const Overrun &other : llvm::drop_begin(group)) {
      inspection.note(finding, other.access->range,
                      text("also {0}s {1}", verbOf(other.access->kind), whereTo(launch, other)));
      inspection.noteCalls(finding, *other.access);
      inspection.cover(
          finding, other.access->range,
          text("a thread {0}s {1}", verbOf(other.access->kind), whereTo(launch, other)));
    }
    advise(finding, first);
  }
}

} // namespace indexlint::analyses
