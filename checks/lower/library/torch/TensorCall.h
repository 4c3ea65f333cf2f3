#pragma once

#include "checks/lower/library/Row.h"
#include "checks/model/program/TensorOp.h"

namespace indexlint::lower {

inline constexpr llvm::StringRef kTensors = "at::Tensor, at::TensorBase";
/// As a method, or as a function that takes the tensor first.
inline constexpr llvm::StringRef kAnyForm = "at, at::Tensor, at::TensorBase";

enum class TensorOption : uint8_t { Type, Device, Format };

/// A call whose subject is a tensor: its object, or else the first argument that is one.
class TensorCall {
public:
  explicit TensorCall(LibraryCall &call);

  static bool isTensor(clang::QualType type) {
    return llvm::is_contained({"Tensor", "TensorBase"}, classNameOf(type));
  }
  bool hasSubject() const { return subjectExpression != nullptr; }
  /// How many arguments follow the subject.
  size_t count() const { return call.count() - first; }
  /// The position in the call of the one that follows it by so many.
  size_t at(size_t position) const { return first + position; }
  NodeId number(size_t position) { return call.argument(at(position), kInt64); }
  bool isNumber(size_t position) const {
    return position < count() && call[at(position)].getType()->isIntegerType();
  }

  /// The address of the subject's handle.
  NodeId handle();
  NodeId apply(TensorOp op, llvm::ArrayRef<NodeId> operands = {}, int64_t value = 0);
  /// For any tensor, or for an operation on lists.
  NodeId make(TensorOp op, llvm::ArrayRef<NodeId> operands, std::string name = {},
              int64_t value = 0);
  /// The first entry and the length of a list of sizes.
  std::optional<std::array<NodeId, 2>> list(size_t position);
  /// The same, or that of a tensor that is given in its place.
  std::optional<std::array<NodeId, 2>> shape(size_t position);
  /// The numbers that follow the subject, if there are as many.
  std::optional<Steps> numbers(size_t wanted);

  // In Options.cpp.
  /// What the arguments from this position on ask for.
  NodeId requested(TensorOption option, size_t position);
  /// The number in a `ScalarType`, a `Device`, `TensorOptions` or whatever else holds that option.
  Meaning optionIn(TensorOption option, clang::QualType holder,
                   llvm::function_ref<NodeId()> evaluate);
  /// As the result, in any of those forms.
  NodeId yieldOptions(llvm::function_ref<NodeId(TensorOption)> valueOf);
  NodeId own(TensorOption option);
  NodeId orElse(NodeId option, NodeId otherwise);

  LibraryCall &call;
  NodeBuilder &nodes;

private:
  const clang::Expr *subjectExpression = nullptr;
  size_t first = 0;
  std::optional<NodeId> keptHandle;
  /// Each is evaluated once, though several options are read from it.
  NodeId argumentAt(size_t position);
  llvm::SmallDenseMap<size_t, NodeId> keptArguments;
};

} // namespace indexlint::lower
