#include "checks/lower/library/Row.h"
#include "checks/lower/library/cuda/Properties.h"
#include "checks/model/program/Target.h"

namespace indexlint::lower {
namespace {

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

NodeId property(NodeBuilder &nodes, const DeviceProperty &known, ScalarType type) {
  const auto constant = [&](Int value) {
    return nodes.constant(static_cast<int64_t>(value), type);
  };
  return deviceProperty(nodes, known.field, constant(known.lowest), constant(known.highest),
                        constant(known.typical));
}

NodeId describeDevice(LibraryCall &call, NodeId target, clang::QualType type) {
  NodeBuilder &nodes = call.nodes;
  call.steps.push_back(nodes.fill(target, call.unit.sizeOf(type), Filling::Opaque));
  for (const DeviceProperty &known : kDeviceProperties) {
    if (const auto field = call.lowering.member(target, type, known.field)) {
      const ScalarType scalar =
          call.unit.scalarType(call.unit.context().getBaseElementType(field->second));
      call.steps.push_back(
          nodes.store(nodes.field(field->first, uint64_t{known.element} * scalar.bytes()),
                      property(nodes, known, scalar)));
    }
  }
  return target;
}

Meaning fillProperties(LibraryCall &call) {
  return describeDevice(call, call.argument(0), call.pointee(0));
}

Meaning returnProperties(LibraryCall &call) {
  const clang::QualType type = call.site.expression->getType()->getPointeeType();
  const std::optional<uint64_t> bytes = call.unit.sizeOf(type);
  if (!bytes)
    return std::nullopt;
  const NodeId size = call.nodes.constant(static_cast<int64_t>(*bytes), kUInt64);
  return describeDevice(call, call.keep(call.nodes.allocate(MemorySpace::Host, size, call.here())),
                        type);
}

Meaning attribute(LibraryCall &call) {
  const auto *known = llvm::find_if(kDeviceProperties, [&](const DeviceProperty &entry) {
    return enumeratorName(call[1]) == "cudaDevAttr" + entry.attribute.str();
  });
  return call.nodes.sequence(
      {call.nodes.store(call.argument(0), known != kDeviceProperties.end()
                                              ? property(call.nodes, *known, kInt32)
                                              : call.nodes.unknown(kInt32)),
       call.nodes.nothing()});
}

Meaning residentBlocks(LibraryCall &call) {
  return call.nodes.sequence(
      {call.nodes.store(
           call.argument(0),
           property(call.nodes, {"blocks per multiprocessor", "", 0, 1, 32, 2}, kInt32)),
       call.nodes.nothing()});
}

/// The calculator keeps to the kernel's launch bounds, to the limit that it is given (0 is none),
/// and to sizes whose shared memory fits.
Meaning bestBlockSize(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  const NodeId grid = call.argument(0);
  const NodeId block = call.argument(1);
  NodeId most = call.keep(nodes.make(Op::MostThreads, kInt32, {call.argument(2, kPointer)}));
  if (call.count() > 4) {
    const NodeId limit = call.argument(4, kInt32);
    most = nodes.make(Op::If, kInt32,
                      {nodes.cast(kBool, limit), nodes.binary(Operator::Min, most, limit), most});
  }
  const auto warps = [&](Int typical) {
    return nodes.binary(
        Operator::Multiply,
        property(nodes, {"warps for full occupancy", "", 0, 1, 32, typical}, kInt32),
        nodes.constant(static_cast<int64_t>(kWarpSize)));
  };
  // With a function for the shared memory, only the smallest block is sure to be a possible answer.
  const bool hasFunction = call.name.contains("VariableSMem");
  call.steps.push_back(nodes.store(
      grid, property(nodes, {"grid for full occupancy", "", 0, 1, 32768, 264}, kInt32)));
  call.steps.push_back(
      nodes.store(block, nodes.binary(Operator::Min, warps(hasFunction ? 1 : 32), most)));
  return nodes.nothing();
}

} // namespace

NodeId deviceProperty(NodeBuilder &nodes, StringRef label, NodeId lowest, NodeId highest,
                      NodeId typical) {
  return nodes.make(Op::Property, nodes.typeOf(typical), {lowest, highest, typical}, 0,
                    {{}, label.str()});
}

Rows queryRows() {
  static constexpr Row kRows[] = {
      {"", "cudaGetDeviceProperties...", 1, fillProperties},
      {"at", "getCurrentDeviceProperties, getDeviceProperties", 0, returnProperties},
      {"at", "warp_size", "return 32"},
      {"", "cudaDeviceGetAttribute", 2, attribute},
      {"", "cudaOccupancyMaxActiveBlocksPerMultiprocessor...", 1, residentBlocks},
      {"", "cudaOccupancyMaxPotentialBlockSize...", 3, bestBlockSize},
  };
  return kRows;
}

} // namespace indexlint::lower
