#include "checks/lower/library/Row.h"

#include "checks/lower/library/cuda/Lanes.h"

namespace indexlint::lower {
namespace {

NodeId gate(LibraryCall &call, GateOp op, llvm::ArrayRef<NodeId> operands = {},
            Scope scope = Scope::Block) {
  return call.nodes.gate(op, operands, call.here().range, scope);
}

template <GateOp Which> Meaning plainGate(LibraryCall &call) {
  return call.count() == 0 ? gate(call, Which) : gate(call, Which, call.argument(0));
}

Meaning namedBarrier(LibraryCall &call) {
  return gate(call, GateOp::NamedSync,
              {call.argument(0), call.count() > 1 ? call.argument(1) : call.nodes.constant(0)});
}

NodeId threadRank(NodeBuilder &nodes) {
  return nodes.flattened(Builtin::ThreadIdx, Builtin::BlockDim);
}

NodeId inFirstThread(NodeBuilder &nodes, NodeId step) {
  return nodes.when(nodes.negation(nodes.cast(kBool, threadRank(nodes))), step);
}

/// One with a completion function runs code that is not followed.
bool isPlainBarrier(clang::QualType type) {
  const clang::QualType completion = typeArgumentOf(type, 1);
  return classNameOf(type) == "barrier" && (completion.isNull() || completion->isVoidType() ||
                                            classNameOf(completion) == "__empty_completion");
}

/// The arguments are a group or none, both ends, the size, and perhaps what will wait for it.
Meaning copyAsynchronously(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  const bool isOfGroup = !call[0].getType()->isPointerType() && !call[0].getType()->isArrayType();
  const size_t first = isOfGroup ? 1 : 0;
  const auto isAddress = [&](size_t position) {
    return call[position].getType()->isPointerType() || call[position].getType()->isArrayType();
  };
  // A fourth argument of the primitive asks for zeros in place of some of the bytes.
  if (call.count() < first + 3 || !isAddress(first) || !isAddress(first + 1) ||
      (call.site.library.empty() && call.isGiven(3)) ||
      (isOfGroup && classNameOf(LibraryCall::writtenType(call[0])) != "thread_block"))
    return std::nullopt;
  const auto end = [&](size_t position) {
    return call[position].getType()->isArrayType() ? call.address(position)
                                                   : call.argument(position);
  };
  const NodeId size = call.argument(first + 2);
  Steps steps{nodes.asynchronousCopy(
      end(first), end(first + 1), nodes.typeOf(size).isPointer() ? nodes.load(kUInt64, size) : size,
      call.here().range)};
  if (const size_t last = first + 3;
      last < call.count() && classNameOf(call[last].getType()) == "barrier") {
    if (!isPlainBarrier(call[last].getType()))
      return std::nullopt;
    steps.push_back(gate(call, GateOp::Attach, call.address(last)));
  } else if (call.site.library == "cooperative_groups") {
    steps.push_back(gate(call, GateOp::Commit));
  }
  if (!isOfGroup)
    return nodes.sequence(steps);
  // Which thread of the group copies which bytes is not specified, so the first stands for all.
  return nodes.sequence(
      {nodes.detailed(UnseenCode::Modelled,
                      nodes.make(Op::Unseen, kVoid, {}, static_cast<int64_t>(Cooperation::Block))),
       inFirstThread(nodes, nodes.sequence(steps))});
}

/// `position` is that of the argument which leads to the barrier.
NodeId initialise(LibraryCall &call, size_t position, NodeId barrier, NodeId arrivals) {
  return call.nodes.sequence(
      {call.nodes.store(barrier, call.nodes.cast(kUInt64, arrivals), call.target(position)),
       gate(call, GateOp::Init, {barrier, arrivals})});
}

Meaning initBarrier(LibraryCall &call) {
  if (!call[0].getType()->isPointerType() || !isPlainBarrier(call[0].getType()->getPointeeType()))
    return std::nullopt;
  const NodeId barrier = call.argument(0);
  return initialise(call, 0, barrier, call.argument(1));
}

Meaning barrierMethod(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  if (call.site.object == nullptr)
    return std::nullopt;
  clang::QualType owner = LibraryCall::writtenType(*call.site.object);
  owner = owner->isPointerType() ? owner->getPointeeType() : owner;
  if (!isPlainBarrier(owner))
    return std::nullopt;
  const NodeId barrier = call.object();
  if (call.name == "arrive_and_drop")
    return gate(call, GateOp::Drop, barrier);
  if (call.name.starts_with("wait"))
    return gate(call, GateOp::Wait, {barrier, call.argument(0, kUInt64)}, scopeOf(owner, 0));
  const NodeId phase = gate(call, GateOp::Arrive,
                            {barrier, call.count() > 0 ? call.argument(0) : nodes.constant(1)});
  return call.name == "arrive" ? phase
                               : gate(call, GateOp::Wait, {barrier, phase}, scopeOf(owner, 0));
}

/// A pipeline that threads share. Each stage has a barrier for being filled, and one for being
/// used up. A thread's object holds the address of those, their number, and how far it has come.
class Pipeline {
public:
  Pipeline(LibraryCall &call, NodeId object) : call(call), nodes(call.nodes), object(object) {}

  NodeId make(int64_t stages) {
    const NodeId state = call.argument(1);
    call.steps.push_back(nodes.store(object, state));
    for (const auto &[field, value] : {std::pair(kStages, stages), {kHead, 0}, {kTail, 0}})
      call.steps.push_back(nodes.store(nodes.field(object, field), nodes.constant(value, kCount)));
    NodeId produces = nodes.constant(1, kBool);
    NodeId consumes = produces;
    if (call.count() > 2) {
      const NodeId role = call.argument(2, kUInt64);
      produces = call[2].getType()->isEnumeralType()
                     ? nodes.negation(nodes.cast(kBool, role))
                     : nodes.binary(Operator::Less, threadRank(nodes), role);
      consumes = nodes.negation(produces);
    }
    Steps resets;
    Steps enrolments;
    for (int64_t number = 0; number < 2 * stages; ++number) {
      const NodeId barrier = nodes.field(state, number * kUInt64.bytes());
      resets.push_back(initialise(call, 1, barrier, nodes.constant(0)));
      enrolments.push_back(
          nodes.when(number % 2 == 0 ? produces : consumes, gate(call, GateOp::Enrol, barrier)));
    }
    const NodeId meeting = nodes.barrier(Scope::Block, call.here().range);
    return nodes.sequence({inFirstThread(nodes, nodes.sequence(resets)), meeting,
                           nodes.sequence(enrolments), meeting});
  }

  Meaning method() {
    const bool isProducer = call.name.starts_with("producer");
    const NodeId place = nodes.field(object, isProducer ? kHead : kTail);
    const NodeId count = call.keep(nodes.cast(kInt32, nodes.load(kCount, place)));
    const NodeId stages = nodes.cast(kInt32, nodes.load(kCount, nodes.field(object, kStages)));
    const NodeId filled =
        nodes.offset(nodes.load(kPointer, object), nodes.binary(Operator::Remainder, count, stages),
                     int64_t{2} * kUInt64.bytes());
    const NodeId used = nodes.field(filled, kUInt64.bytes());
    const NodeId round = nodes.binary(Operator::Divide, count, stages);
    const NodeId one = nodes.constant(1, kInt32);
    if (call.name == "producer_acquire")
      return gate(call, GateOp::Wait, {used, nodes.binary(Operator::Add, round, one)});
    if (call.name == "consumer_wait")
      return gate(call, GateOp::Wait, {filled, round});
    if (isProducer)
      call.steps.push_back(gate(call, GateOp::Attach, filled));
    call.steps.push_back(gate(call, GateOp::Arrive, {isProducer ? filled : used, one}));
    return nodes.store(place, nodes.cast(kCount, nodes.binary(Operator::Add, count, one)));
  }

private:
  static constexpr ScalarType kCount{ScalarType::Kind::Unsigned, 16};
  static constexpr uint64_t kStages = 8;
  static constexpr uint64_t kHead = 10;
  static constexpr uint64_t kTail = 12;

  LibraryCall &call;
  NodeBuilder &nodes;
  NodeId object;
};

Meaning makePipeline(LibraryCall &call) {
  if (call.count() == 0)
    return call.nodes.nothing();
  const std::optional<int64_t> stages =
      call.count() > 1 ? numberArgumentOf(call.pointee(1), 1) : std::nullopt;
  if (!stages || !call.site.destination ||
      classNameOf(LibraryCall::writtenType(call[0])) != "thread_block")
    return std::nullopt;
  return Pipeline(call, call.keep(*call.site.destination)).make(*stages);
}

Meaning pipelineMethod(LibraryCall &call) {
  if (scopeOf(call.objectType(), 0) != Scope::Warp)
    return Pipeline(call, call.object()).method();
  if (call.name == "producer_commit" || call.name == "consumer_wait")
    return gate(call, call.name == "producer_commit" ? GateOp::Commit : GateOp::AwaitOldest);
  return call.nodes.nothing();
}

Meaning awaitPrior(LibraryCall &call) {
  const clang::TemplateArgument &prior = call.site.callee->getTemplateSpecializationArgs()->get(0);
  return gate(call, GateOp::AwaitCopies, call.nodes.constant(prior.getAsIntegral().getExtValue()));
}

} // namespace

Rows asynchronousRows() {
  static constexpr Row kRows[] = {
      {"", "__pipeline_memcpy_async", 3, copyAsynchronously},
      {"cuda, cooperative_groups", "memcpy_async", 4, copyAsynchronously},
      {"", "__pipeline_commit", 0, plainGate<GateOp::Commit>},
      {"", "__pipeline_wait_prior", 1, plainGate<GateOp::AwaitCopies>},
      {"", "cudaGridDependencySynchronize", 0, plainGate<GateOp::AwaitLaunch>},
      {"", "cudaTriggerProgrammaticLaunchCompletion", 0, plainGate<GateOp::Trigger>},
      {"", "__barrier_sync, __barrier_sync_count, __nvvm_barrier_sync...", 1, namedBarrier},
      {"cuda::aligned_size_t", "new", "pointer(this) = pointer($0)"},
      {"cuda::aligned_size_t", "new", "value = $0"},
      {"cuda", "init", 2, initBarrier},
      {"cuda::...", "arrive, arrive_and_wait, arrive_and_drop", 0, barrierMethod},
      {"cuda::...", "wait, wait_parity", 1, barrierMethod},
      {"cuda", "make_pipeline", 0, makePipeline},
      {"cuda::pipeline", "producer_acquire, producer_commit, consumer_wait, consumer_release", 0,
       pipelineMethod},
      {"cuda", "pipeline_consumer_wait_prior", 1, awaitPrior},
  };
  return kRows;
}

} // namespace indexlint::lower
