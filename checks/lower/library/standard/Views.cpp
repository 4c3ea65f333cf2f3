#include "checks/lower/library/Row.h"

#include "clang/AST/DeclTemplate.h"

namespace indexlint::lower {
namespace {

NodeId bounded(LibraryCall &call, NodeId address, size_t axis, NodeId index, NodeId extent) {
  return call.nodes.detailed(SubobjectKind::Axis,
                             call.nodes.make(Op::Subobject, kPointer, {address, index, extent},
                                             static_cast<int64_t>(axis),
                                             call.lowering.spell(*call.site.object)));
}

// The rest of a span is constexpr code that is followed.
Meaning spanElement(LibraryCall &call) {
  const std::optional<uint64_t> stride = call.unit.sizeOf(typeArgumentOf(call.objectType()));
  const std::optional<int64_t> fixed = numberArgumentOf(call.objectType(), 1);
  if (!stride || !fixed)
    return std::nullopt;
  const NodeId span = call.object();
  const NodeId index = call.argument(0);
  return bounded(call,
                 call.nodes.offset(call.pointerIn(span), index, static_cast<int64_t>(*stride)), 0,
                 index, *fixed < 0 ? call.countIn(span) : call.nodes.constant(*fixed));
}

/// An `mdspan` in one of the two dense layouts, or its `extents`, as its members lie in memory.
struct Grid {
  std::optional<uint32_t> data;
  /// A negative one is given at run time.
  std::vector<int64_t> fixedSides;
  std::vector<Layout::Leaf> givenSides;
  bool isByRows = true;

  static std::optional<Grid> of(UnitLowering &unit, clang::QualType type) {
    const bool isView = classNameOf(type) == "mdspan";
    const clang::TemplateArgument *sides =
        templateArgumentOf(isView ? typeArgumentOf(type, 1) : type, 1);
    const llvm::StringRef layout = isView ? classNameOf(typeArgumentOf(type, 2)) : "layout_right";
    if (sides == nullptr || sides->getKind() != clang::TemplateArgument::Pack ||
        !llvm::is_contained({"layout_right", "layout_left"}, layout) ||
        (isView && classNameOf(typeArgumentOf(type, 3)) != "default_accessor"))
      return std::nullopt;
    Grid grid;
    grid.isByRows = layout == "layout_right";
    for (const clang::TemplateArgument &side : sides->pack_elements())
      grid.fixedSides.push_back(static_cast<int64_t>(side.getAsIntegral().getZExtValue()));
    for (const Layout::Leaf &leaf : unit.layoutOf(type).leaves) {
      if (leaf.type.isPointer())
        grid.data = leaf.offset;
      else
        grid.givenSides.push_back(leaf);
    }
    const auto open = llvm::count_if(grid.fixedSides, [](int64_t side) { return side < 0; });
    return std::cmp_equal(open, grid.givenSides.size()) && grid.data.has_value() == isView
               ? std::optional(grid)
               : std::nullopt;
  }

  Steps sides(NodeBuilder &nodes, NodeId object) const {
    Steps all;
    llvm::ArrayRef<Layout::Leaf> given = givenSides;
    for (const int64_t fixed : fixedSides) {
      const Layout::Leaf *leaf = fixed < 0 ? &given.consume_front() : nullptr;
      all.push_back(
          leaf != nullptr
              ? nodes.cast(kInt64, nodes.load(leaf->type, nodes.field(object, leaf->offset)))
              : nodes.constant(fixed));
    }
    return all;
  }
};

Meaning makeGrid(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  const std::optional<Grid> grid = Grid::of(call.unit, call.objectType());
  const size_t first = grid && grid->data ? 1 : 0;
  if (!grid || call.count() < first || (first == 1 && !call[0].getType()->isPointerType()))
    return std::nullopt;
  Steps sides;
  for (size_t position = first; position < call.count(); ++position) {
    if (call[position].getType()->isIntegerType())
      sides.push_back(call.argument(position));
    else if (const auto given = classNameOf(call[position].getType()) == "extents"
                                    ? Grid::of(call.unit, call[position].getType())
                                    : std::nullopt)
      sides = given->sides(nodes, call.address(position));
    else
      return std::nullopt;
  }
  Steps open;
  for (const auto [fixed, side] : llvm::zip(grid->fixedSides, sides))
    if (fixed < 0 || sides.size() != grid->fixedSides.size())
      open.push_back(side);
  if (open.size() != grid->givenSides.size())
    return std::nullopt;
  const NodeId object = call.object();
  for (const auto [leaf, side] : llvm::zip(grid->givenSides, open))
    call.steps.push_back(
        nodes.store(nodes.field(object, leaf.offset), nodes.cast(leaf.type, side)));
  return grid->data ? nodes.store(nodes.field(object, *grid->data), call.argument(0))
                    : nodes.nothing();
}

Meaning gridSide(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  const std::optional<Grid> grid = Grid::of(call.unit, call.objectType());
  if (!grid || !call.hasObject())
    return std::nullopt;
  const Steps sides = grid->sides(nodes, call.object());
  const Meaning wanted = call.count() > 0 ? Meaning(call.argument(0, kInt64)) : std::nullopt;
  NodeId result = wanted ? nodes.unknown(kInt64) : nodes.constant(1);
  for (const auto [axis, side] : llvm::enumerate(sides))
    result = wanted ? nodes.make(Op::If, kInt64,
                                 {nodes.binary(Operator::Equal, *wanted,
                                               nodes.constant(static_cast<int64_t>(axis))),
                                  side, result})
                    : nodes.binary(Operator::Multiply, result, side);
  return call.yield(result);
}

Meaning gridElement(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  const std::optional<Grid> grid = Grid::of(call.unit, call.objectType());
  const std::optional<uint64_t> stride = call.unit.sizeOf(typeArgumentOf(call.objectType()));
  if (!grid || !grid->data || !stride)
    return std::nullopt;
  const NodeId object = call.object();
  NodeId address = nodes.load(kPointer, nodes.field(object, *grid->data));
  if (call.count() == 0)
    return address;
  if (call.count() != grid->fixedSides.size() || !llvm::all_of(call.site.arguments, [](auto *each) {
        return each->getType()->isIntegerType();
      }))
    return std::nullopt;
  const Steps sides = grid->sides(nodes, object);
  Steps indices;
  for (size_t axis = 0; axis < sides.size(); ++axis)
    indices.push_back(call.argument(axis, kInt64));

  NodeId flat = nodes.constant(0);
  for (size_t step = 0; step < sides.size(); ++step) {
    const size_t axis = grid->isByRows ? step : sides.size() - 1 - step;
    flat = nodes.binary(Operator::Add, nodes.binary(Operator::Multiply, flat, sides[axis]),
                        indices[axis]);
  }
  address = nodes.offset(address, flat, static_cast<int64_t>(*stride));
  for (size_t axis = 0; axis < sides.size(); ++axis)
    address = bounded(call, address, axis, indices[axis], sides[axis]);
  return address;
}

} // namespace

Rows viewRows() {
  static constexpr Row kRows[] = {
      {"std::span, cuda::span", "operator[]", 1, spanElement},
      {"std::mdspan, cuda::mdspan, std::extents, cuda::extents", "new", 0, makeGrid},
      {"std::mdspan, cuda::mdspan, std::extents, cuda::extents", "extent, size", 0, gridSide},
      {"std::mdspan, cuda::mdspan", "operator(), operator[], data_handle", 0, gridElement},
  };
  return kRows;
}

} // namespace indexlint::lower
