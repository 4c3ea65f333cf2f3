#include "checks/lower/library/Summaries.h"
#include "checks/model/symbolic/Launch.h"

namespace indexlint::lower {
namespace {

using llvm::is_contained;
using llvm::StringRef;

struct DeviceProperty {
  StringRef field;
  StringRef attribute;
  unsigned element;
  Int lowest;
  Int highest;
  Int typical;
};

// The documented ranges over the architectures that CUDA 12 and 13 support; typical is an H100.
constexpr std::array<DeviceProperty, 15> kDeviceProperties{{
    {"warpSize", "WarpSize", 0, kWarpSize, kWarpSize, kWarpSize},
    {"maxThreadsPerBlock", "MaxThreadsPerBlock", 0, 1024, 1024, 1024},
    {"maxThreadsDim", "MaxBlockDimX", 0, 1024, 1024, 1024},
    {"maxThreadsDim", "MaxBlockDimY", 1, 1024, 1024, 1024},
    {"maxThreadsDim", "MaxBlockDimZ", 2, 64, 64, 64},
    {"maxGridSize", "MaxGridDimX", 0, kMaxGridExtent[0], kMaxGridExtent[0], kMaxGridExtent[0]},
    {"maxGridSize", "MaxGridDimY", 1, 65535, 65535, 65535},
    {"maxGridSize", "MaxGridDimZ", 2, 65535, 65535, 65535},
    {"multiProcessorCount", "MultiProcessorCount", 0, 1, 1024, 132},
    {"maxThreadsPerMultiProcessor", "MaxThreadsPerMultiProcessor", 0, 1024, 2048, 2048},
    {"maxBlocksPerMultiProcessor", "MaxBlocksPerMultiprocessor", 0, 16, 32, 32},
    {"sharedMemPerBlock", "MaxSharedMemoryPerBlock", 0, kDefaultSharedBytes, kDefaultSharedBytes,
     kDefaultSharedBytes},
    {"sharedMemPerBlockOptin", "MaxSharedMemoryPerBlockOptin", 0, kDefaultSharedBytes,
     kMaxSharedBytes, kMaxSharedBytes},
    {"major", "ComputeCapabilityMajor", 0, 5, 12, 9},
    {"minor", "ComputeCapabilityMinor", 0, 0, 9, 0},
}};

StringRef enumeratorName(const clang::Expr &expression) {
  const auto *reference = llvm::dyn_cast<clang::DeclRefExpr>(expression.IgnoreParenCasts());
  return reference != nullptr && reference->getDecl()->getIdentifier() != nullptr
             ? reference->getDecl()->getName()
             : "";
}

class HostSummary {
public:
  HostSummary(FunctionLowering &lowering, const CallSite &call)
      : lowering(lowering), nodes(lowering.nodes), call(call), name(call.name) {}

  std::optional<NodeId> summarise() {
    if (call.object != nullptr || call.isConstruction())
      return streamInput();
    if (const auto result = cLibrary())
      return result;
    if (!name.starts_with("cu") || !(allocation() || transfer() || query() || launching()))
      return std::nullopt;
    return nodes.after(steps, nodes.make(Op::Status, lowering.typeOf(*call.expression)));
  }

private:
  bool takes(size_t count) const { return call.arguments.size() >= count; }
  NodeId argument(size_t position) { return nodes.keep(lowering.value(call[position]), steps); }
  NodeId size(size_t position) { return nodes.cast(kUInt64, argument(position)); }
  Spelled here() { return {lowering.spell(*call.expression).range, {}}; }

  NodeId property(StringRef label, ScalarType type, NodeId lowest, NodeId highest, NodeId typical) {
    return nodes.make(Op::Property, type, {lowest, highest, typical}, 0, {{}, label.str()});
  }
  NodeId property(const DeviceProperty &known, ScalarType type) {
    const auto constant = [&](Int value) {
      return nodes.constant(static_cast<int64_t>(value), type);
    };
    return property(known.field, type, constant(known.lowest), constant(known.highest),
                    constant(known.typical));
  }

  void storeAllocation(NodeId target, NodeId bytes) {
    Spelled source = lowering.spell(*call[0].IgnoreParenCasts());
    source.text = StringRef(source.text).ltrim("& ").str();
    source.range = here().range;
    steps.push_back(nodes.store(target, nodes.allocate(MemorySpace::Global, bytes, source)));
  }

  /// A multiple of 32 that holds a row; GPUs round up to 512.
  NodeId pitchFor(NodeId rowBytes) {
    const auto wordsOf = [&](int64_t alignment) {
      return nodes.binary(Operator::CeilDivide, rowBytes, nodes.constant(alignment));
    };
    const NodeId typical = nodes.binary(Operator::Multiply, wordsOf(512), nodes.constant(16));
    const NodeId units = property("pitch / 32", kUInt64, wordsOf(32), typical, typical);
    return nodes.keep(nodes.binary(Operator::Multiply, units, nodes.constant(32)), steps);
  }

  void pitchedVolume() {
    const NodeId result = argument(0);
    const NodeId extent = argument(1);
    const auto side = [&](uint64_t axis) {
      return nodes.load(kUInt64, nodes.field(extent, axis * kUInt64.bytes()));
    };
    const NodeId pitch = pitchFor(side(0));
    storeAllocation(result, nodes.binary(Operator::Multiply, pitch,
                                         nodes.binary(Operator::Multiply, side(1), side(2))));
    uint64_t offset = 0;
    for (const NodeId field : {pitch, side(0), side(1)})
      steps.push_back(nodes.store(nodes.field(result, offset += kUInt64.bytes()), field));
  }

  bool allocation() {
    if (takes(2) && is_contained({"cudaMalloc", "cudaMallocManaged", "cudaMallocAsync",
                                  "cudaMallocHost", "cudaHostAlloc", "cudaMallocFromPoolAsync"},
                                 name)) {
      const NodeId target = argument(0);
      storeAllocation(target, size(1));
    } else if (takes(4) && name == "cudaMallocPitch") {
      const NodeId target = argument(0);
      const NodeId pitch = pitchFor(size(2));
      steps.push_back(nodes.store(argument(1), pitch, {here().range, "pitch"}));
      storeAllocation(target, nodes.binary(Operator::Multiply, pitch, size(3)));
    } else if (takes(2) && name == "cudaMalloc3D") {
      pitchedVolume();
    } else if (takes(2) &&
               is_contained({"cudaHostGetDevicePointer", "cudaGetSymbolAddress"}, name)) {
      const NodeId target = argument(0);
      steps.push_back(nodes.store(target, lowering.lower(call[1])));
    } else if (takes(1) && is_contained({"cudaFree", "cudaFreeAsync", "cudaFreeHost"}, name)) {
      steps.push_back(nodes.make(Op::Free, kVoid, {argument(0)}));
    } else if (takes(1) && name == "cudaHostRegister") {
      steps.push_back(nodes.make(Op::Pin, kVoid, {argument(0)}));
    } else if (name.starts_with("cudaFree") || name.starts_with("cudaMemPrefetch") ||
               name.starts_with("cudaMemAdvise")) {
      steps.push_back(afterArguments(lowering, call, nodes.nothing()));
    } else {
      return false;
    }
    return true;
  }

  bool transfer() {
    const bool isToSymbol = name.starts_with("cudaMemcpyToSymbol");
    if (!takes(3) || (!isToSymbol && name != "cudaMemcpy" && name != "cudaMemcpyAsync"))
      return false;
    NodeId target = nodes.keep(lowering.lower(call[0]), steps);
    if (isToSymbol && takes(4))
      target = nodes.offset(target, argument(3), 1);
    const NodeId source = argument(1);
    steps.push_back(nodes.make(Op::CopyBytes, kVoid, {target, source, size(2)}));
    return true;
  }

  void deviceProperties() {
    const NodeId target = argument(0);
    const clang::QualType type = pointeeOf(call[0]);
    steps.push_back(nodes.fill(target, lowering.unit.sizeOf(type), Filling::Opaque));
    for (const DeviceProperty &known : kDeviceProperties) {
      if (const auto field = lowering.member(target, type, known.field)) {
        const ScalarType scalar =
            lowering.unit.scalarType(lowering.unit.context().getBaseElementType(field->second));
        steps.push_back(
            nodes.store(nodes.field(field->first, uint64_t{known.element} * scalar.bytes()),
                        property(known, scalar)));
      }
    }
  }

  void storeOccupancy(size_t position, StringRef label, Int highest, Int typical, Int unit = 1) {
    const NodeId count = property({label, "", 0, 1, highest, typical}, kInt32);
    steps.push_back(
        nodes.store(argument(position), nodes.binary(Operator::Multiply, count,
                                                     nodes.constant(static_cast<int64_t>(unit)))));
  }

  /// A limit of 0 is none.
  void limitBlockSize(NodeId size, NodeId givenLimit) {
    const NodeId limit = nodes.keep(givenLimit, steps);
    const NodeId smaller = nodes.binary(Operator::Min, nodes.load(kInt32, size), limit);
    steps.push_back(nodes.make(
        Op::If, kVoid, {nodes.cast(kBool, limit), nodes.store(size, smaller), nodes.nothing()}));
  }

  bool query() {
    if (takes(1) && name.starts_with("cudaGetDeviceProperties")) {
      deviceProperties();
    } else if (takes(2) && name == "cudaDeviceGetAttribute") {
      const auto *known = llvm::find_if(kDeviceProperties, [&](const DeviceProperty &entry) {
        return enumeratorName(call[1]) == "cudaDevAttr" + entry.attribute.str();
      });
      steps.push_back(nodes.store(argument(0), known != kDeviceProperties.end()
                                                   ? property(*known, kInt32)
                                                   : nodes.unknown(kInt32)));
    } else if (takes(1) && name.starts_with("cudaOccupancyMaxActiveBlocksPerMultiprocessor")) {
      storeOccupancy(0, "blocks per multiprocessor", 32, 2);
    } else if (takes(2) && name.starts_with("cudaOccupancyMaxPotentialBlockSize")) {
      storeOccupancy(0, "grid for full occupancy", 32768, 264);
      storeOccupancy(1, "warps for full occupancy", 32, 32, kWarpSize);
      if (takes(5))
        limitBlockSize(argument(1), argument(4));
    } else {
      return false;
    }
    return true;
  }

  /// The address of the extents that the configuration's attributes give a cluster.
  std::optional<NodeId> clusterOf(NodeId configuration, clang::QualType extentType) {
    constexpr int64_t kClusterDimension = 4;
    constexpr int64_t kMostAttributes = 4;
    const auto list = lowering.member(configuration, pointeeOf(call[0]), "attrs");
    const auto count = lowering.member(configuration, pointeeOf(call[0]), "numAttrs");
    if (!list || !count || !list->second->isPointerType())
      return std::nullopt;
    const clang::QualType type = list->second->getPointeeType();
    const NodeId cluster = lowering.temporary(extentType, steps);
    for (uint64_t axis = 0; axis < kAxes; ++axis)
      steps.push_back(
          nodes.store(nodes.field(cluster, axis * kUInt32.bytes()), nodes.constant(1, kUInt32)));
    for (int64_t index = 0; index < kMostAttributes; ++index) {
      const NodeId entry = nodes.field(nodes.load(kPointer, list->first),
                                       index * lowering.unit.sizeOf(type).value_or(0));
      const auto id = lowering.member(entry, type, "id");
      const auto value = lowering.member(entry, type, "val");
      if (!id || !value)
        return std::nullopt;
      const NodeId isCluster =
          nodes.binary(Operator::And,
                       nodes.binary(Operator::Less, nodes.constant(index, kUInt32),
                                    nodes.load(kUInt32, count->first)),
                       nodes.binary(Operator::Equal, nodes.load(kUInt32, id->first),
                                    nodes.constant(kClusterDimension)));
      steps.push_back(nodes.make(
          Op::If, kVoid,
          {isCluster, lowering.copy(cluster, value->first, extentType), nodes.nothing()}));
    }
    return nodes.make(Op::Sequence, kPointer, {cluster}, 0, {here().range, "cluster"});
  }

  bool configuredLaunch() {
    const NodeId configuration = argument(0);
    const auto part = [&](StringRef field) {
      return lowering.member(configuration, pointeeOf(call[0]), field);
    };
    const auto grid = part("gridDim");
    const auto block = part("blockDim");
    const auto sharedBytes = part("dynamicSmemBytes");
    if (!grid || !block || !sharedBytes)
      return false;
    const std::optional<NodeId> cluster = clusterOf(configuration, grid->second);
    steps.push_back(
        lowering.launch(*call.expression, lowering.value(call[1]),
                        {grid->first, block->first, nodes.load(kUInt64, sharedBytes->first)},
                        call.arguments.drop_front(2)));
    if (cluster) {
      nodes[steps.back()].operands.push_back(*cluster);
      nodes[steps.back()].value = 1;
    }
    if (name.ends_with("ExC"))
      nodes.detailed(LaunchStyle::PackedArguments, steps.back());
    return true;
  }

  bool launching() {
    if (takes(2) && name.starts_with("cudaLaunchKernelEx"))
      return configuredLaunch();
    if (takes(5) && is_contained({"cudaLaunchKernel", "cudaLaunchCooperativeKernel"}, name)) {
      const NodeId launched = lowering.launch(
          *call.expression, lowering.value(call[0]),
          {lowering.launchExtent(call[1]), lowering.launchExtent(call[2]), lowering.value(call[4])},
          {&call[3]});
      steps.push_back(nodes.detailed(LaunchStyle::PackedArguments, launched));
      return true;
    }
    if (!takes(3) || name != "cudaFuncSetAttribute" ||
        enumeratorName(call[1]) != "cudaFuncAttributeMaxDynamicSharedMemorySize")
      return false;
    const NodeId kernel = argument(0);
    steps.push_back(nodes.make(Op::OptIn, kVoid, {kernel, argument(2)}));
    return true;
  }

  void readInto(NodeId address, clang::QualType type) {
    steps.push_back(nodes.fill(address, lowering.unit.sizeOf(type), Filling::Input));
  }

  std::optional<NodeId> streamInput() {
    if (name != "operator>>" || call.className != "basic_istream" || !takes(1) ||
        !call[0].isGLValue())
      return std::nullopt;
    const NodeId stream = nodes.keep(lowering.objectAddress(call), steps);
    readInto(lowering.lower(call[0]), call[0].getType());
    return nodes.after(steps, stream);
  }

  /// The number in a text, which may be a default such as `argc > 1 ? argv[1] : "1000"`.
  NodeId parsed(const clang::Expr &text, ScalarType type) {
    const clang::Expr &bare = *text.IgnoreUnlessSpelledInSource();
    const bool isPlain = call.arguments.size() == 1 || name.starts_with("sto");
    int64_t number = 0;
    if (const auto *literal = llvm::dyn_cast<clang::StringLiteral>(&bare);
        literal != nullptr && literal->isOrdinary() && isPlain &&
        !literal->getString().getAsInteger(10, number))
      return nodes.constant(number, type);
    if (const auto *choice = llvm::dyn_cast<clang::ConditionalOperator>(&bare))
      return nodes.make(Op::If, type,
                        {nodes.cast(kBool, lowering.value(*choice->getCond())),
                         parsed(*choice->getTrueExpr(), type),
                         parsed(*choice->getFalseExpr(), type)});
    Steps own;
    const NodeId address =
        nodes.keep(lowering.value(bare.getType()->isPointerType() ? bare : text), own);
    // The second argument is told where the number ends.
    if (takes(2))
      own.push_back(nodes.fill(lowering.value(call[1]), kPointer.bytes(), Filling::Opaque));
    return nodes.after(own, nodes.make(Op::Input, type, {address}));
  }

  std::optional<NodeId> cLibrary() {
    const ScalarType type = lowering.typeOf(*call.expression);
    if (is_contained({"atoi", "atol", "atoll", "strtol", "strtoul", "strtoll", "strtoull", "stoi",
                      "stol", "stoul", "stoll", "stoull"},
                     name))
      return takes(1) ? parsed(call[0], type) : nodes.make(Op::Input, type);
    if (is_contained({"scanf", "fscanf", "sscanf"}, name)) {
      for (const clang::Expr *target : call.arguments.drop_front(call.callee->getNumParams())) {
        if (target->getType()->isPointerType())
          readInto(lowering.lower(*target), pointeeOf(*target));
      }
      return nodes.after(steps, nodes.unknown(type));
    }
    if (takes(1) && name == "malloc")
      return nodes.allocate(MemorySpace::Host, lowering.value(call[0]), here());
    if (takes(2) && name == "calloc") {
      const NodeId count = size(0);
      const NodeId bytes = nodes.binary(Operator::Multiply, count, size(1));
      return nodes.after(steps, nodes.allocate(MemorySpace::Host, bytes, here()));
    }
    if (takes(3) && is_contained({"memcpy", "memmove", "__builtin_memcpy"}, name)) {
      const NodeId target = argument(0);
      const NodeId source = argument(1);
      steps.push_back(
          nodes.make(Op::CopyBytes, kVoid, {target, source, size(2)}, 0, lowering.spell(call[0])));
      return nodes.after(steps, target);
    }
    if (takes(1) && name == "free")
      return nodes.make(Op::Free, kVoid, {lowering.value(call[0])});
    if (is_contained({"printf", "fprintf", "puts", "fflush"}, name))
      return afterArguments(lowering, call, nodes.unknown(type));
    return std::nullopt;
  }

  FunctionLowering &lowering;
  NodeBuilder &nodes;
  const CallSite &call;
  StringRef name;
  Steps steps;
};

} // namespace

std::optional<NodeId> summariseHostCall(FunctionLowering &lowering, const CallSite &call) {
  return HostSummary(lowering, call).summarise();
}

} // namespace indexlint::lower
