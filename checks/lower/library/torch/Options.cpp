#include "checks/lower/library/torch/TensorCall.h"

namespace indexlint::lower {
namespace {

constexpr ScalarType kNumber{ScalarType::Kind::Unsigned, 8};
constexpr std::array kOptions{TensorOption::Type, TensorOption::Device, TensorOption::Format};

bool isEnumOf(TensorOption option, clang::QualType type) {
  constexpr std::array kNames{"ScalarType", "DeviceType", "MemoryFormat"};
  const clang::EnumDecl *kinds = type->getAsEnumDecl();
  return kinds != nullptr && kinds->getName() == kNames[static_cast<size_t>(option)];
}

/// Where the class keeps the option, if it does.
std::optional<uint64_t> offsetOf(TensorOption option, clang::QualType holder) {
  constexpr std::array<uint64_t, 3> kInOptions{2, 0, 5};
  const llvm::StringRef name = classNameOf(holder);
  if (name == "TensorOptions")
    return kInOptions[static_cast<size_t>(option)];
  if (name == "DeprecatedTypeProperties" && option != TensorOption::Format)
    return option == TensorOption::Type ? 0 : 1;
  if (name == (option == TensorOption::Type ? "TypeMeta" : "Device") &&
      option != TensorOption::Format)
    return 0;
  return std::nullopt;
}

/// Not known to be the host's pageable memory, nor to be the same as another.
NodeId anyDevice(NodeBuilder &nodes) { return nodes.cast(kInt64, nodes.unknown(kBool)); }

Meaning ofTensor(LibraryCall &call) {
  TensorCall tensor(call);
  return tensor.yieldOptions([&](TensorOption option) { return tensor.own(option); });
}

/// What makes, converts or changes options, types and devices.
Meaning options(LibraryCall &call) {
  TensorCall tensor(call);
  NodeBuilder &nodes = call.nodes;
  const clang::QualType result = call.site.expression->getType();
  if (llvm::none_of(kOptions, [&](TensorOption option) {
        return isEnumOf(option, result) || offsetOf(option, result);
      }))
    return std::nullopt;
  return tensor.yieldOptions([&](TensorOption option) {
    if (option == TensorOption::Type && call.site.callee->getPrimaryTemplate() != nullptr &&
        call.count() == 0)
      return nodes.unknown(kInt64);
    if (option == TensorOption::Device &&
        (call.name == "pinned_memory" || call.name == "device_index"))
      return anyDevice(nodes);
    NodeId value = tensor.requested(option, 0);
    if (call.site.object != nullptr)
      if (const Meaning own =
              tensor.optionIn(option, call.objectType(), [&] { return call.object(); }))
        value = tensor.orElse(value, *own);
    return classNameOf(result) == "Device" ? tensor.orElse(value, anyDevice(nodes)) : value;
  });
}

} // namespace

NodeId TensorCall::argumentAt(size_t position) {
  const auto [entry, isNew] = keptArguments.try_emplace(position);
  if (isNew)
    entry->second = call.argument(position);
  return entry->second;
}

NodeId TensorCall::orElse(NodeId option, NodeId otherwise) {
  option = call.keep(option);
  return nodes.make(
      Op::If, kInt64,
      {nodes.binary(Operator::Equal, option, nodes.constant(kNoTensorOption)), otherwise, option});
}

NodeId TensorCall::own(TensorOption option) {
  if (option == TensorOption::Format)
    return nodes.constant(kNoTensorOption);
  return apply(option == TensorOption::Type ? TensorOp::Type : TensorOp::Device);
}

Meaning TensorCall::optionIn(TensorOption option, clang::QualType holder,
                             llvm::function_ref<NodeId()> evaluate) {
  if (isEnumOf(option, holder))
    return nodes.cast(kInt64, evaluate());
  const NodeId none = nodes.constant(kNoTensorOption);
  if (const std::optional<uint64_t> offset = offsetOf(option, holder)) {
    const NodeId held = nodes.cast(kInt64, nodes.load(kNumber, nodes.field(evaluate(), *offset)));
    if (option != TensorOption::Format)
      return held;
    // Options from out of sight are taken to name no format, as those of a tensor never do.
    const NodeId isNamed = nodes.binary(Operator::Less, held, none);
    return nodes.make(Op::If, kInt64, {nodes.make(Op::IsCertain, kBool, {isNamed}), held, none});
  }
  if (classNameOf(holder) != "optional")
    return std::nullopt;
  const clang::QualType held = typeArgumentOf(holder);
  std::optional<NodeId> address;
  const Meaning inner = optionIn(option, held, [&] {
    address = evaluate();
    return held->isEnumeralType() ? nodes.load(call.unit.scalarType(held), *address) : *address;
  });
  if (!inner || !address)
    return std::nullopt;
  const NodeId isSet = nodes.load(kBool, nodes.field(*address, call.unit.sizeOf(held).value_or(0)));
  return nodes.make(Op::If, kInt64, {isSet, *inner, none});
}

NodeId TensorCall::requested(TensorOption option, size_t position) {
  std::optional<NodeId> asked;
  for (; call.isGiven(position); ++position) {
    const clang::QualType type = call[position].getType();
    if (option == TensorOption::Device) {
      // Its name, its index, or whether its memory is pinned.
      const bool isIndex = position > 0 && isEnumOf(option, call[position - 1].getType()) &&
                           type->isIntegerType() && !type->isBooleanType() &&
                           !type->isEnumeralType();
      if (isIndex || type->isPointerType() || type->isArrayType() ||
          llvm::is_contained({"basic_string", "initializer_list"}, classNameOf(type)) ||
          (classNameOf(type) == "optional" && typeArgumentOf(type)->isBooleanType()))
        return anyDevice(nodes);
    }
    Meaning number;
    if (!isTensor(type))
      number = optionIn(option, type, [&] { return argumentAt(position); });
    else if (option != TensorOption::Format)
      number =
          make(option == TensorOption::Type ? TensorOp::Type : TensorOp::Device,
               {call.pointerIn(argumentAt(position))}, call.lowering.spell(call[position]).text);
    if (number)
      asked = asked ? orElse(*asked, *number) : *number;
  }
  return asked.value_or(nodes.constant(kNoTensorOption));
}

NodeId TensorCall::yieldOptions(llvm::function_ref<NodeId(TensorOption)> valueOf) {
  const clang::QualType result = call.site.expression->getType();
  for (const TensorOption option : kOptions)
    if (isEnumOf(option, result))
      return call.yield(valueOf(option));
  llvm::SmallVector<std::pair<uint64_t, NodeId>> fields;
  for (const TensorOption option : kOptions)
    if (const std::optional<uint64_t> offset = offsetOf(option, result))
      fields.emplace_back(*offset, call.keep(nodes.cast(kNumber, valueOf(option))));
  const NodeId holder =
      call.site.destination ? *call.site.destination : call.lowering.temporary(result, call.steps);
  Steps steps{nodes.fill(holder, call.unit.sizeOf(result), Filling::External)};
  for (const auto &[offset, value] : fields)
    steps.push_back(nodes.store(nodes.field(holder, offset), value));
  return nodes.after(steps, holder);
}

Rows tensorOptionRows() {
  static constexpr Row kRows[] = {
      {kTensors, "scalar_type, dtype, type, options, device", 0, ofTensor},
      {"at::TensorOptions, at::TypeMeta, at::DeprecatedTypeProperties", "...", 0, options},
      {"at::Device", "new", 1, options},
      {"at, detail",
       "dtype, device, layout, memory_format, requires_grad, scalar_type, typeMetaToScalarType, "
       "scalarTypeToTypeMeta",
       0, options},
  };
  return kRows;
}

} // namespace indexlint::lower
