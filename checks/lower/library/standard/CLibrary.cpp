#include "checks/lower/library/Row.h"

namespace indexlint::lower {
namespace {

NodeId readInto(LibraryCall &call, size_t position, clang::QualType type) {
  return call.nodes.fill(call.address(position), call.unit.sizeOf(type), Filling::Input);
}

Meaning streamInput(LibraryCall &call) {
  if (!call[0].isGLValue())
    return std::nullopt;
  const NodeId stream = call.object();
  return call.nodes.sequence({readInto(call, 0, call[0].getType()), stream});
}

Meaning scannedInput(LibraryCall &call) {
  for (size_t position = call.site.callee->getNumParams(); position < call.count(); ++position)
    if (call[position].getType()->isPointerType())
      call.steps.push_back(readInto(call, position, call.pointee(position)));
  return call.nodes.nothing();
}

Meaning readFile(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  const NodeId target = call.argument(0, kPointer);
  NodeId bytes = call.argument(1, kUInt64);
  if (call.count() > 2)
    bytes = nodes.binary(Operator::Multiply, bytes, call.argument(2, kUInt64));
  call.steps.push_back(
      nodes.detailed(Filling::External, nodes.make(Op::Fill, kVoid, {target, bytes}, 1)));
  return call.hasObject() ? call.object() : call.yieldUnknown();
}

/// The number in a text, which may be a default such as `argc > 1 ? argv[1] : "1000"`.
NodeId numberIn(LibraryCall &call, const clang::Expr &text) {
  NodeBuilder &nodes = call.nodes;
  const clang::Expr &bare = *text.IgnoreUnlessSpelledInSource();
  const bool isPlain = call.count() == 1 || call.name.starts_with("sto");
  int64_t number = 0;
  if (const auto *literal = llvm::dyn_cast<clang::StringLiteral>(&bare);
      literal != nullptr && literal->isOrdinary() && isPlain &&
      !literal->getString().getAsInteger(10, number))
    return nodes.constant(number, call.type);
  if (const auto *choice = llvm::dyn_cast<clang::ConditionalOperator>(&bare))
    return nodes.make(Op::If, call.type,
                      {nodes.cast(kBool, call.lowering.value(*choice->getCond())),
                       numberIn(call, *choice->getTrueExpr()),
                       numberIn(call, *choice->getFalseExpr())});
  const clang::Expr &given = bare.getType()->isPointerType() ? bare : text;
  return nodes.detailed(given.getType()->isRecordType(),
                        nodes.make(Op::Input, call.type, {call.lowering.value(given)}));
}

Meaning parsedNumber(LibraryCall &call) {
  // The second argument is told where the number ends.
  if (call.count() > 1)
    call.steps.push_back(call.nodes.fill(call.argument(1), kPointer.bytes(), Filling::Opaque));
  return call.count() > 0 ? numberIn(call, call.take(0)) : call.nodes.make(Op::Input, call.type);
}

Meaning hostAllocation(LibraryCall &call) {
  NodeId bytes = call.argument(0, kUInt64);
  if (call.count() > 1)
    bytes = call.nodes.binary(Operator::Multiply, bytes, call.argument(1));
  return call.nodes.allocate(MemorySpace::Host, bytes, call.here());
}

Meaning setBytes(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  const std::array area{call.argument(0, kPointer), call.argument(2, kUInt64)};
  return nodes.sequence({nodes.setBytes(area, call.argument(1), 1, call.here()), area[0]});
}

/// What is printed is read.
Meaning print(LibraryCall &call) {
  for (size_t position = 0; position < call.count(); ++position)
    call.address(position);
  return call.nodes.nothing();
}

} // namespace

Rows cLibraryRows() {
  static constexpr Row kRows[] = {
      {"std::basic_istream", "operator>>", 1, streamInput},
      {"std::basic_istream", "read", 2, readFile},
      {"", "fread", 4, readFile},
      {"", "scanf, fscanf, sscanf", 0, scannedInput},
      {", std",
       "atoi, atol, atoll, strtol, strtoul, strtoll, strtoull, stoi, stol, stoul, stoll, stoull", 0,
       parsedNumber},
      {"", "malloc, calloc", 1, hostAllocation},
      {"", "free", "free($0)"},
      {"", "memcpy, memmove, __builtin_memcpy", "copy($0, $1, $2); return $0"},
      {"", "memset, __builtin_memset", 3, setBytes},
      {"", "printf, fprintf, puts, fflush", 0, print},
  };
  return kRows;
}

} // namespace indexlint::lower
