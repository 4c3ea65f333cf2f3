#include "checks/lower/library/torch/TensorCall.h"

namespace indexlint::lower {
namespace {

/// Gives the new tensor.
using Viewer = Meaning (*)(TensorCall &);

template <TensorOp Which> Meaning byList(TensorCall &tensor) {
  const auto shape = tensor.hasSubject() ? tensor.shape(tensor.at(0)) : std::nullopt;
  return shape ? Meaning(tensor.apply(Which, *shape)) : std::nullopt;
}

template <TensorOp Which, size_t Count> Meaning byNumbers(TensorCall &tensor) {
  const std::optional<Steps> numbers = tensor.numbers(Count);
  return numbers && tensor.count() == Count ? Meaning(tensor.apply(Which, *numbers)) : std::nullopt;
}

template <int64_t First> Meaning swapWithLast(TensorCall &tensor) {
  return tensor.apply(TensorOp::Transpose,
                      {tensor.nodes.constant(First), tensor.nodes.constant(-1)});
}

Meaning narrow(TensorCall &tensor) {
  std::optional<Steps> numbers = tensor.numbers(3);
  if (!numbers)
    return std::nullopt;
  numbers->push_back(tensor.nodes.constant(1));
  return tensor.apply(TensorOp::Narrow, *numbers);
}

Meaning selectFirst(TensorCall &tensor) {
  return tensor.isNumber(0)
             ? Meaning(tensor.apply(TensorOp::Select, {tensor.nodes.constant(0), tensor.number(0)}))
             : std::nullopt;
}

Meaning squeeze(TensorCall &tensor) {
  return tensor.count() == 0 ? tensor.apply(TensorOp::Squeeze)
                             : byNumbers<TensorOp::Squeeze, 1>(tensor);
}

Meaning flatten(TensorCall &tensor) {
  std::optional<Steps> axes = tensor.numbers(tensor.count());
  if (!axes || axes->size() > 2)
    return std::nullopt;
  while (axes->size() < 2)
    axes->push_back(tensor.nodes.constant(axes->empty() ? 0 : -1));
  return tensor.apply(TensorOp::Flatten, *axes);
}

/// Its ends count from the back if negative, are clamped to the axis, and may be left out.
Meaning slice(TensorCall &tensor) {
  LibraryCall &call = tensor.call;
  NodeBuilder &nodes = call.nodes;
  if (!tensor.hasSubject() || !tensor.isNumber(0) || tensor.count() < 3)
    return std::nullopt;
  const NodeId axis = tensor.number(0);
  const NodeId size = call.keep(tensor.apply(TensorOp::Size, {axis}));
  const auto end = [&](size_t position, NodeId otherwise) {
    NodeId given = call.argument(tensor.at(position));
    if (nodes.typeOf(given).isPointer())
      given = nodes.make(
          Op::If, kInt64,
          {nodes.load(kBool, call.countField(given)), nodes.load(kInt64, given), otherwise});
    given = call.keep(nodes.cast(kInt64, given));
    const NodeId forwards = nodes.make(
        Op::If, kInt64,
        {nodes.binary(Operator::Less, given, nodes.constant(0)),
         nodes.binary(Operator::Max, nodes.binary(Operator::Add, given, size), nodes.constant(0)),
         given});
    return call.keep(nodes.binary(Operator::Min, forwards, size));
  };
  const NodeId start = end(1, nodes.constant(0));
  const NodeId length = nodes.binary(
      Operator::Max, nodes.binary(Operator::Subtract, end(2, size), start), nodes.constant(0));
  if (!call.isGiven(tensor.at(3)))
    return tensor.apply(TensorOp::Narrow, {axis, start, length, nodes.constant(1)});
  const NodeId step = tensor.number(3);
  const NodeId roundedUp = nodes.binary(Operator::Add, length,
                                        nodes.binary(Operator::Subtract, step, nodes.constant(1)));
  return tensor.apply(TensorOp::Narrow,
                      {axis, start, nodes.binary(Operator::Divide, roundedUp, step), step});
}

Meaning resized(TensorCall &tensor) {
  const auto shape = tensor.shape(tensor.at(0));
  return shape ? Meaning(tensor.make(TensorOp::Make,
                                     {(*shape)[0], (*shape)[1], tensor.own(TensorOption::Type),
                                      tensor.own(TensorOption::Device),
                                      tensor.requested(TensorOption::Format, tensor.at(1))}))
               : std::nullopt;
}

Meaning notFollowed(TensorCall & /*tensor*/) { return std::nullopt; }

template <Viewer View> Meaning asResult(LibraryCall &call) {
  TensorCall tensor(call);
  const Meaning view = tensor.hasSubject() ? View(tensor) : std::nullopt;
  return view ? Meaning(call.yield(*view)) : std::nullopt;
}

/// The tensor's other handles see the change too, so they lose what was known.
template <Viewer View> Meaning inPlace(LibraryCall &call) {
  TensorCall tensor(call);
  if (!tensor.hasSubject())
    return std::nullopt;
  const NodeId old = call.pointerIn(tensor.handle());
  const NodeId changed = call.keep(View(tensor).value_or(old));
  return call.nodes.sequence({tensor.apply(TensorOp::Retire),
                              call.nodes.store(tensor.handle(), changed), tensor.handle()});
}

} // namespace

Rows tensorViewRows() {
  static constexpr Row kRows[] = {
      {kAnyForm, "view, view_as", 1, asResult<byList<TensorOp::View>>},
      {kAnyForm, "reshape, reshape_as", 1, asResult<byList<TensorOp::Reshape>>},
      {kAnyForm, "expand, expand_as, broadcast_to", 1, asResult<byList<TensorOp::Expand>>},
      {kAnyForm, "permute", 1, asResult<byList<TensorOp::Permute>>},
      {kAnyForm, "flatten", 0, asResult<flatten>},
      {kAnyForm, "transpose, swapaxes, swapdims", 2, asResult<byNumbers<TensorOp::Transpose, 2>>},
      {kAnyForm, "transpose_, swapaxes_, swapdims_", 2, inPlace<byNumbers<TensorOp::Transpose, 2>>},
      {kAnyForm, "movedim, moveaxis", 2, asResult<byNumbers<TensorOp::MoveAxis, 2>>},
      {kAnyForm, "t", 0, asResult<swapWithLast<0>>},
      {kAnyForm, "t_", 0, inPlace<swapWithLast<0>>},
      {kAnyForm, "mT", 0, asResult<swapWithLast<-2>>},
      {kAnyForm, "narrow", 3, asResult<narrow>},
      {kAnyForm, "slice", 3, asResult<slice>},
      {kAnyForm, "select", 2, asResult<byNumbers<TensorOp::Select, 2>>},
      {kTensors, "operator[]", 1, asResult<selectFirst>},
      {kAnyForm, "unsqueeze", 1, asResult<byNumbers<TensorOp::Unsqueeze, 1>>},
      {kAnyForm, "unsqueeze_", 1, inPlace<byNumbers<TensorOp::Unsqueeze, 1>>},
      {kAnyForm, "squeeze", 0, asResult<squeeze>},
      {kAnyForm, "squeeze_", 0, inPlace<squeeze>},
      {kAnyForm, "resize_...", 0, inPlace<resized>},
      {kAnyForm, "set_, set_data, as_strided_, ..._out", 0, inPlace<notFollowed>},
  };
  return kRows;
}

} // namespace indexlint::lower
