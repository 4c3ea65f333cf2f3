#include "checks/contracts/LaunchDigest.h"

#include "checks/contracts/Handles.h"
#include "checks/link/Closure.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::contracts {
namespace {

/// Writes each node once, without the names of variables and the numbers of buffers.
class ValueWriter {
public:
  ValueWriter(const Entry &entry, const Launch &launch) : entry(entry), launch(launch) {}

  size_t add(Expr value) {
    value = value.unnamed();
    if (const auto known = numbers.find(value); known != numbers.end())
      return known->second;
    std::vector<size_t> operands;
    for (const Expr operand :
         value.operands().take_front(value.is(ExprKind::Address) ? 1 : SIZE_MAX))
      operands.push_back(add(operand));
    Handle handle;
    if (value.is(ExprKind::Symbol))
      handle = handleOf(entry, value);
    else if (value.is(ExprKind::Address) && launch.buffers.contains(value.index()))
      handle = handleOf(entry, launch, value.index());
    write(value.kind(), value.op(), value.type(), operands,
          handle.name.empty() ? handle.route : handle.name,
          static_cast<int64_t>(value.isConstant() ? value.value() : 0),
          std::bit_cast<uint64_t>(value.real().value_or(0)));
    if (value.is(ExprKind::Symbol))
      write(value.symbol().kind, value.symbol().axis);
    return numbers.try_emplace(value, numbers.size()).first->second;
  }

  template <typename... Parts> void write(const Parts &...parts) { (writer.write(parts), ...); }

  support::serialization::Writer writer;

private:
  const Entry &entry;
  const Launch &launch;
  llvm::DenseMap<Expr, size_t> numbers;
};

} // namespace

std::optional<support::Digest> digestOf(const Entry &entry, const Launch &launch,
                                        link::Linker &linker) {
  const std::optional<support::Digest> code =
      link::digestOf(linker, link::closureOf(linker, {launch.kernel, launch.kernelUnitIndex}));
  if (!code)
    return std::nullopt;
  ValueWriter values(entry, launch);
  values.write(*code, values.add(launch.dynamicSharedBytes));
  for (const Expr extent : llvm::concat<const Expr>(launch.grid.axes, launch.block.axes))
    values.write(values.add(extent));
  if (launch.cluster)
    for (const Expr extent : launch.cluster->axes)
      values.write(values.add(extent));
  for (const Argument &argument : launch.arguments)
    for (const auto &[offset, scalar] : argument.contents)
      values.write(offset, values.add(scalar.value));
  return support::digestOf(values.writer.bytes);
}

} // namespace indexlint::contracts
