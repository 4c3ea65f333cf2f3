#include "checks/lower/library/Row.h"
#include "checks/model/program/Target.h"

#include "clang/AST/DeclTemplate.h"

namespace indexlint::lower {
namespace {

/// A tile as memory holds it: `lines` runs of `length` elements, a stride apart.
struct Tile {
  int64_t lines;
  int64_t length;
};

/// From `fragment<use, m, n, k, element, layout>`. An accumulator's layout is the call's argument.
std::optional<Tile> tileOf(const clang::Expr &fragment, const clang::Expr *layout,
                           const clang::ASTContext &context) {
  const auto *instance = llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(
      fragment.getType()->getAsCXXRecordDecl());
  if (instance == nullptr || instance->getTemplateArgs().size() != 6)
    return std::nullopt;
  const clang::TemplateArgumentList &given = instance->getTemplateArgs();
  const llvm::StringRef use = classNameOf(given[0].getAsType());
  const int64_t rows = given[use == "matrix_b" ? 3 : 1].getAsIntegral().getExtValue();
  const int64_t columns = given[use == "matrix_a" ? 3 : 2].getAsIntegral().getExtValue();
  bool isByRows = classNameOf(given[5].getAsType()) != "col_major";
  if (use == "accumulator" && rows != columns) {
    clang::Expr::EvalResult order;
    if (layout == nullptr || !layout->EvaluateAsInt(order, context))
      return std::nullopt;
    isByRows = order.Val.getInt().isZero();
  }
  return isByRows ? Tile{rows, columns} : Tile{columns, rows};
}

// Which lane touches which element is not specified. So the first lane stands for the warp, and
// the tile's first and last elements for the rest.
Meaning transfer(LibraryCall &call) {
  FunctionLowering &lowering = call.lowering;
  const bool isStore = call.name.starts_with("store");
  NodeBuilder &nodes = lowering.nodes;
  const clang::Expr &memory = call.take(isStore ? 0 : 1);
  const clang::Expr &fragment = call.take(isStore ? 1 : 0);
  const std::optional<uint64_t> bytes = lowering.unit.sizeOf(memory.getType()->getPointeeType());
  const std::optional<Tile> tile =
      tileOf(fragment, call.count() > 3 ? &call[3] : nullptr, lowering.unit.context());
  if (!bytes || !tile)
    return std::nullopt;

  Steps steps;
  const NodeId registers = nodes.keep(lowering.lower(fragment), steps);
  const NodeId first = nodes.keep(lowering.value(memory), steps);
  const NodeId stride = nodes.keep(nodes.cast(kInt64, lowering.value(call.take(2))), steps);
  const NodeId span = nodes.binary(
      Operator::Add, nodes.binary(Operator::Multiply, stride, nodes.constant(tile->lines - 1)),
      nodes.constant(tile->length - 1));
  const Spelled source = call.target(isStore ? 0 : 1);
  const ScalarType element{ScalarType::Kind::Float, static_cast<uint8_t>(*bytes * 8)};
  Steps accesses;
  for (const NodeId corner : {first, nodes.offset(first, span, static_cast<int64_t>(*bytes))})
    accesses.push_back(isStore
                           ? nodes.store(corner, nodes.unknown(element, Opacity::Exchanged), source)
                           : nodes.load(element, corner, source));
  const NodeId lane =
      nodes.binary(Operator::Remainder, nodes.flattened(Builtin::ThreadIdx, Builtin::BlockDim),
                   nodes.constant(static_cast<int64_t>(kWarpSize)));
  const NodeId meeting = nodes.barrier(Scope::Warp, source.range);
  llvm::append_values(
      steps, meeting,
      nodes.make(Op::If, kVoid,
                 {nodes.cast(kBool, lane), nodes.nothing(), nodes.sequence(accesses)}),
      meeting,
      isStore ? nodes.make(Op::Unseen, kVoid, {first}, static_cast<int64_t>(Cooperation::Block))
              : nodes.fill(registers, lowering.unit.sizeOf(fragment.getType()), Filling::Opaque));
  return nodes.sequence(steps);
}

Meaning overwriteFragment(LibraryCall &call) {
  return call.nodes.fill(call.address(0), call.unit.sizeOf(call[0].getType()), Filling::Opaque);
}

Meaning emptyFragment(LibraryCall &call) {
  return call.count() == 0 ? Meaning(call.nodes.nothing()) : std::nullopt;
}

} // namespace

Rows matrixRows() {
  static constexpr Row kRows[] = {
      {"nvcuda...", "new", 0, emptyFragment},
      {"nvcuda", "load_matrix_sync, store_matrix_sync", 3, transfer},
      {"nvcuda", "fill_fragment, mma_sync", 1, overwriteFragment},
  };
  return kRows;
}

} // namespace indexlint::lower
