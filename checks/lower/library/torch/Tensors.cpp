#include "checks/lower/library/Row.h"
#include "checks/lower/library/torch/TensorCall.h"

namespace indexlint::lower {
namespace {

template <TensorOp Which> Meaning attribute(LibraryCall &call) {
  TensorCall tensor(call);
  return tensor.hasSubject() && !call.isGiven(tensor.at(0)) && !call.site.destination
             ? Meaning(call.yield(tensor.apply(Which)))
             : std::nullopt;
}

template <TensorOp Which> Meaning alongAxis(LibraryCall &call) {
  TensorCall tensor(call);
  return tensor.hasSubject() && tensor.isNumber(0) && !call.site.destination
             ? Meaning(call.yield(tensor.apply(Which, {tensor.number(0)})))
             : std::nullopt;
}

Meaning isContiguous(LibraryCall &call) {
  TensorCall tensor(call);
  return call.yield(
      tensor.apply(TensorOp::IsContiguous, {tensor.requested(TensorOption::Format, 0)}));
}

Meaning byteCount(LibraryCall &call) {
  TensorCall tensor(call);
  return call.yield(call.nodes.binary(Operator::Multiply, tensor.apply(TensorOp::Count),
                                      tensor.apply(TensorOp::ElementBytes)));
}

Meaning data(LibraryCall &call) {
  if (!call.type.isPointer())
    return std::nullopt;
  clang::QualType element = call.site.expression->getType()->getPointeeType();
  // Integers and vectors may well span several elements, but a float is one.
  if (const clang::QualType wanted = call.lowering.pointeeWantedOf(*call.site.expression);
      element->isVoidType() && !wanted.isNull() &&
      (wanted->isRealFloatingType() ||
       llvm::is_contained({"__half", "__nv_bfloat16", "Half", "BFloat16"}, classNameOf(wanted))))
    element = wanted;
  const auto bytes = static_cast<int64_t>(call.unit.sizeOf(element).value_or(0));
  return TensorCall(call).apply(
      TensorOp::Data, {}, call.site.expression->getType()->isVoidPointerType() ? -bytes : bytes);
}

Meaning sizes(LibraryCall &call) {
  TensorCall tensor(call);
  if (!call.site.destination)
    return std::nullopt;
  return call.nodes.sequence(
      {call.yield(tensor.apply(TensorOp::Sizes)),
       call.nodes.store(call.countField(*call.site.destination),
                        call.nodes.cast(kUInt64, tensor.apply(TensorOp::Rank)))});
}

Meaning compare(LibraryCall &call) {
  TensorCall tensor(call);
  NodeBuilder &nodes = call.nodes;
  const size_t last = call.count() - 1;
  const bool isMethod = call.site.object != nullptr;
  const clang::QualType leftType = isMethod ? call.objectType() : call[0].getType();
  const auto left = [&] { return isMethod ? call.object() : call.argument(0); };
  NodeId isSame = 0;
  if (const auto right = tensor.list(last); right && classNameOf(leftType).ends_with("ArrayRef")) {
    const NodeId holder = left();
    isSame = tensor.make(TensorOp::SameLists,
                         {call.pointerIn(holder), call.countIn(holder), (*right)[0], (*right)[1]});
  } else {
    const Meaning first = tensor.optionIn(TensorOption::Type, leftType, left);
    const Meaning second = tensor.optionIn(TensorOption::Type, call[last].getType(),
                                           [&] { return call.argument(last); });
    // Two of the old `type()`s differ by their device too.
    if (!first || !second || classNameOf(leftType) == "DeprecatedTypeProperties")
      return std::nullopt;
    isSame = nodes.binary(Operator::Equal, *first, *second);
  }
  return call.name == "operator!=" ? nodes.negation(isSame) : isSame;
}

Meaning makeList(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  const NodeId list = call.object();
  const auto set = [&](NodeId first, NodeId count) {
    return nodes.sequence(
        {nodes.store(list, first), nodes.store(call.countField(list), nodes.cast(kUInt64, count))});
  };
  if (call.count() == 0)
    return set(nodes.constant(0, kPointer), nodes.constant(0));
  const clang::QualType given = call[0].getType();
  if (call.count() == 2)
    return given->isPointerType() && call[1].getType()->isIntegerType()
               ? Meaning(set(call.argument(0), call.argument(1)))
               : std::nullopt;
  const NodeId source = call.address(0);
  if (llvm::is_contained({"initializer_list", "vector", "ArrayRef", "HeaderOnlyArrayRef"},
                         classNameOf(given)))
    return set(call.pointerIn(source), call.countIn(source));
  const std::optional<uint64_t> whole = call.unit.sizeOf(given);
  const std::optional<uint64_t> stride = call.unit.sizeOf(typeArgumentOf(call.objectType()));
  const bool isRun =
      given->isArrayType() || classNameOf(given) == "array" ||
      clang::ASTContext::hasSameUnqualifiedType(given, typeArgumentOf(call.objectType()));
  return isRun && whole && stride
             ? Meaning(set(source, nodes.constant(static_cast<int64_t>(*whole / *stride))))
             : std::nullopt;
}

Meaning listEntry(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  if (call.unit.scalarType(typeArgumentOf(call.objectType())) != kInt64)
    return std::nullopt;
  const NodeId list = call.object();
  NodeId index = call.count() > 0 ? call.argument(0, kInt64) : nodes.constant(0);
  if (call.name == "back")
    index = nodes.binary(Operator::Subtract, call.countIn(list), nodes.constant(1));
  return call.yield(TensorCall(call).make(TensorOp::ListEntry, {call.pointerIn(list), index},
                                          call.lowering.spell(*call.site.expression).text));
}

Meaning share(LibraryCall &call) {
  if (!TensorCall::isTensor(call[0].getType()) && !classNameOf(call[0].getType()).ends_with("Arg"))
    return std::nullopt;
  const NodeId source = call.pointerIn(call.address(0));
  return call.nodes.sequence({call.nodes.store(call.object(), source), call.object()});
}

Meaning sameTensor(LibraryCall &call) {
  TensorCall tensor(call);
  if (!tensor.hasSubject())
    return std::nullopt;
  return call.site.destination ? call.yield(call.pointerIn(tensor.handle())) : tensor.handle();
}

Meaning factory(LibraryCall &call) {
  TensorCall tensor(call);
  NodeBuilder &nodes = call.nodes;
  const auto shape = tensor.list(tensor.at(0));
  if (!shape)
    return std::nullopt;
  const auto option = [&](TensorOption which) {
    const NodeId asked = tensor.requested(which, tensor.at(1));
    if (tensor.hasSubject())
      return tensor.orElse(asked, tensor.own(which));
    // Without one, `full` takes its type from the value.
    return which == TensorOption::Type && call.name == "full"
               ? tensor.orElse(asked, nodes.unknown(kInt64))
               : asked;
  };
  return call.yield(
      tensor.make(TensorOp::Make, {(*shape)[0], (*shape)[1], option(TensorOption::Type),
                                   option(TensorOption::Device), option(TensorOption::Format)}));
}

template <TensorOp Which> Meaning converted(LibraryCall &call) {
  TensorCall tensor(call);
  if (!tensor.hasSubject() || !call.site.destination)
    return std::nullopt;
  const auto option = [&](TensorOption which) { return tensor.requested(which, tensor.at(0)); };
  const NodeId device = call.name == "cuda" || call.name == "cpu"
                            ? call.nodes.constant(call.name == "cuda" ? 1 : 0)
                            : option(TensorOption::Device);
  // `non_blocking` and `copy`
  const bool hasFlags = llvm::any_of(call.site.arguments, [](const clang::Expr *each) {
    return !llvm::isa<clang::CXXDefaultArgExpr>(each) && each->getType()->isBooleanType();
  });
  return call.yield(tensor.apply(
      Which, {option(TensorOption::Type), device, option(TensorOption::Format)}, hasFlags ? 1 : 0));
}

Meaning contiguous(LibraryCall &call) {
  TensorCall tensor(call);
  if (!tensor.hasSubject())
    return std::nullopt;
  return call.yield(
      tensor.apply(TensorOp::Contiguous, {tensor.requested(TensorOption::Format, tensor.at(0))}));
}

NodeId sameShape(TensorCall &tensor, const std::array<NodeId, 2> &other) {
  return tensor.make(TensorOp::SameLists, {tensor.apply(TensorOp::Sizes),
                                           tensor.apply(TensorOp::Rank), other[0], other[1]});
}

Meaning isSameSize(LibraryCall &call) {
  TensorCall tensor(call);
  const auto other = tensor.hasSubject() ? tensor.shape(tensor.at(0)) : std::nullopt;
  return other ? Meaning(sameShape(tensor, *other)) : std::nullopt;
}

Meaning check(LibraryCall &call) {
  TensorCall tensor(call);
  NodeBuilder &nodes = call.nodes;
  if (!tensor.hasSubject())
    return std::nullopt;
  const auto equals = [&](TensorOp op, NodeId wanted) {
    return nodes.assume(nodes.binary(Operator::Equal, tensor.apply(op), wanted));
  };
  const auto hasSize = [&](size_t position) {
    const NodeId size = tensor.apply(TensorOp::Size, {tensor.number(position)});
    return nodes.assume(nodes.binary(Operator::Equal, size, tensor.number(position + 1)));
  };
  if (call.name == "checkContiguous")
    return nodes.assume(tensor.apply(TensorOp::IsContiguous, {nodes.constant(kNoTensorOption)}));
  if (call.name == "check_dim_size")
    return nodes.sequence({equals(TensorOp::Rank, tensor.number(0)), hasSize(1)});
  if (call.name == "checkSize") {
    const auto list = tensor.list(tensor.at(0));
    return list ? nodes.assume(sameShape(tensor, *list)) : hasSize(0);
  }
  const TensorOp op = call.name.ends_with("Dim") ? TensorOp::Rank : TensorOp::Count;
  if (!call.name.starts_with("checkSame"))
    return equals(op, tensor.number(tensor.count() - 1));
  const NodeId other = call.pointerIn(call.address(tensor.at(0)));
  if (call.name == "checkSameSize")
    return nodes.assume(sameShape(
        tensor, {tensor.make(TensorOp::Sizes, {other}), tensor.make(TensorOp::Rank, {other})}));
  return equals(op, tensor.make(op, {other}));
}

constexpr llvm::StringRef kLists = "at::ArrayRef, at::HeaderOnlyArrayRef";

} // namespace

Rows tensorRows() {
  static constexpr Row kRows[] = {
      {"at::Tensor, at::TensorBase, at::TensorArg, at::TensorGeometryArg", "new, operator=", 1,
       share},
      {kAnyForm, "dim, ndim, ndimension", 0, attribute<TensorOp::Rank>},
      {kAnyForm, "numel", 0, attribute<TensorOp::Count>},
      {kTensors, "element_size, itemsize", 0, attribute<TensorOp::ElementBytes>},
      {kTensors, "is_contiguous, IsContiguous", 0, isContiguous},
      {kAnyForm, "size", 1, alongAxis<TensorOp::Size>},
      {kAnyForm, "stride", 1, alongAxis<TensorOp::Stride>},
      {kTensors, "nbytes", 0, byteCount},
      {kTensors, "data, ...data_ptr", 0, data},
      {kTensors, "sizes, shape", 0, sizes},
      {"at...", "operator==, operator!=, equals", 1, compare},
      {kLists, "new", 0, makeList},
      {kLists, "size", "return count(this)"},
      {kLists, "empty", "return count(this) == 0"},
      {kLists, "operator[], at, front, back", 0, listEntry},
      {kLists, "operator[], at", "return pointer(this)[$0]"},
      {kLists, "data, begin, cbegin", "return pointer(this) + 0"},
      {kLists, "end, cend", "return pointer(this) + count(this)"},
      {kAnyForm, "empty, zeros, ones, full, rand, randn, new_empty, new_zeros, new_ones, new_full",
       1, factory},
      {kAnyForm, "..._like, clone", 0, converted<TensorOp::Like>},
      {kAnyForm, "to, toType, type_as, cuda, cpu", 0, converted<TensorOp::To>},
      {kAnyForm, "contiguous", 0, contiguous},
      {kAnyForm, "detach, set_requires_grad, ..._, operator+=, operator-=, operator*=, operator/=",
       0, sameTensor},
      {kAnyForm, "is_same_size", 1, isSameSize},
      {"at", "checkDim, checkSize, checkNumel, checkSameDim, checkSameSize, checkSameNumel", 3,
       check},
      {"at", "checkContiguous", 2, check},
      {"at", "check_dim_size", 4, check},
      {"at", "GET_BLOCKS", "require($0 > 0); return ($0 - 1) / $1 + 1"},
  };
  return kRows;
}

} // namespace indexlint::lower
