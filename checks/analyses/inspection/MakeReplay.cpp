#include "checks/analyses/inspection/MakeReplay.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <bit>

namespace indexlint::analyses {
namespace {

constexpr Int kSmallestGuess = Int{1} << 20;
constexpr Int kLargestGuess = Int{1} << 28;

uint64_t bitsOf(double real, ScalarType type) {
  return type.bits == 32 ? std::bit_cast<uint32_t>(static_cast<float>(real))
                         : std::bit_cast<uint64_t>(real);
}

uint64_t bitsOf(Int number, ScalarType type) {
  return static_cast<uint64_t>(
      convert(Interval::point(number), {ScalarType::Kind::Unsigned, type.bits}).lo);
}

class ReplayMaker {
public:
  ReplayMaker(const Launch &launch, const prover::Witness &witness)
      : launch(launch), witness(witness) {
    for (const BufferId id : replayedBuffersOf(launch))
      indices.emplace(id, indices.size());
  }

  std::optional<uint32_t> indexOf(BufferId id) const {
    const auto found = indices.find(id);
    return found != indices.end() ? std::optional(found->second) : std::nullopt;
  }

  std::vector<Replay::Scalar> fix(const std::map<uint64_t, Scalar> &contents) const {
    std::vector<Replay::Scalar> fixed;
    for (const auto &[offset, scalar] : contents) {
      Replay::Scalar known{offset, static_cast<uint8_t>(scalar.type.bytes()), 0, std::nullopt};
      if (fix(scalar.value, scalar.type, known))
        fixed.push_back(known);
    }
    return fixed;
  }

  std::vector<Replay::Buffer> buffers(const Expectation &expectation) const {
    std::vector<Replay::Buffer> all;
    for (const BufferId id : llvm::make_first_range(indices)) {
      const Buffer &buffer = launch.buffers.at(id);
      // A tensor from out of sight has any size, unless the witness is about that.
      const bool isOpen =
          buffer.isGiven && (expectation.access == nullptr || expectation.access->buffer != id ||
                             expectation.fault != Replay::Fault::OutOfBounds);
      const std::optional<Int> bytes =
          buffer.bytes && !isOpen ? witness.valueOf(*buffer.bytes) : std::nullopt;
      all.push_back({buffer.name, buffer.space, static_cast<uint64_t>(bytes.value_or(guess(id))),
                     bytes ? Replay::Sizing::Allocated : Replay::Sizing::Unknown, buffer.linkName,
                     fix(buffer.contents), buffer.background});
    }
    return all;
  }

private:
  bool fix(Expr value, ScalarType type, Replay::Scalar &into) const {
    value = value.unnamed();
    if (value.is(ExprKind::Select) && !type.isInteger()) {
      const std::optional<Int> isFirst = witness.valueOf(value.operand(0));
      return isFirst && fix(value.operand(*isFirst != 0 ? 1 : 2), type, into);
    }
    if (type.isFloat()) {
      std::optional<double> real = value.real();
      if (const auto count = value.is(ExprKind::Cast) && launch.originals.contains(value.operand(0))
                                 ? witness.valueOf(value.operand(0))
                                 : std::nullopt)
        real = static_cast<double>(*count);
      into.bits = bitsOf(real.value_or(0), type);
      return real && (type.bits == 32 || type.bits == 64);
    }
    if (value.is(ExprKind::Address)) {
      into.buffer = indexOf(value.index());
      value = value.operand(0);
      if (!into.buffer)
        return false;
    }
    const std::optional<Int> number = witness.valueOf(value);
    into.bits = bitsOf(number.value_or(0), type);
    return number.has_value();
  }

  /// Room for all that the last thread touches, twice over.
  Int guess(BufferId id) const {
    prover::Witness last = witness;
    for (unsigned axis = 0; axis < kAxes; ++axis) {
      last.values[launch.threadIdx[axis]] = std::max<Int>(witness[launch.block[axis]] - 1, 0);
      last.values[launch.blockIdx[axis]] = std::max<Int>(witness[launch.grid[axis]] - 1, 0);
    }
    Int bytes = kSmallestGuess;
    for (const Access &access : launch.accesses) {
      if (access.buffer == id)
        bytes = std::max(bytes, 2 * (last[access.offset] + access.width));
    }
    return std::min(bytes, kLargestGuess);
  }

  const Launch &launch;
  const prover::Witness &witness;
  std::map<BufferId, uint32_t> indices;
};

} // namespace

std::vector<BufferId> replayedBuffersOf(const Launch &launch) {
  std::vector<BufferId> replayed;
  for (const auto &[id, buffer] : launch.buffers)
    if (buffer.space != MemorySpace::Shared && buffer.space != MemorySpace::Local &&
        !buffer.isIndirect)
      replayed.push_back(id);
  return replayed;
}

Triple valuesOf(const Dim3 &extents, const prover::Witness &witness) {
  Triple values{};
  for (unsigned axis = 0; axis < kAxes; ++axis) {
    // An opaque extent is at least large enough for one thread.
    values[axis] = static_cast<int64_t>(witness.valueOf(extents[axis]).value_or(1));
  }
  return values;
}

bool restsOnChosenSizes(const Launch &launch, const prover::Witness &witness) {
  prover::Witness stated = witness;
  for (const Expr symbol : llvm::make_first_range(witness.values))
    if (!symbol.is(SymbolKind::ArgumentCount) && !symbol.is(SymbolKind::Device))
      stated.values.erase(symbol);
  std::vector<Expr> sizes{launch.grid.volume(), launch.block.volume(), launch.dynamicSharedBytes};
  std::vector<Expr> indices;
  for (const Access &access : launch.accesses) {
    indices.push_back(access.offset);
    llvm::append_range(indices, access.path);
    if (const std::optional<Expr> bytes = launch.bufferOf(access).bytes)
      sizes.push_back(*bytes);
  }
  for (const Barrier &barrier : launch.barriers)
    llvm::append_range(indices, barrier.path);
  // An index may also come through memory or code that only the run follows.
  const bool isAllTraced =
      launch.seesAllAccesses() && !traitsOf(indices).hasAny(Traits::of(SymbolKind::Opaque));
  const ExprSet used = symbolsOf(indices);
  const auto addUsed = [&](const std::map<uint64_t, Scalar> &contents) {
    for (const Scalar &scalar : llvm::make_second_range(contents)) {
      const Expr value = scalar.value.unnamed();
      const Expr number = value.is(ExprKind::Address) ? value.operand(0) : value;
      if (number.type().isInteger() || number.type().isBool())
        if (!isAllTraced ||
            llvm::any_of(symbolsOf(number), [&](Expr each) { return used.contains(each); }))
          sizes.push_back(number);
    }
  };
  for (const Argument &argument : launch.arguments)
    addUsed(argument.contents);
  for (const Buffer &buffer : llvm::make_second_range(launch.buffers))
    addUsed(buffer.contents);
  // Of a host's loop only the first round is run.
  return llvm::any_of(sizes, [&](Expr size) {
    return !size.isConstant() && (size.has(SymbolKind::Counter) || !stated.valueOf(size));
  });
}

std::vector<WitnessedAccess> witnessedAccesses(const Launch &launch,
                                               llvm::ArrayRef<std::string> files,
                                               const prover::Witness &witness,
                                               llvm::ArrayRef<Place> places) {
  constexpr size_t kMostAtOnePlace = 16;
  const auto valueOf = [&](std::optional<Expr> value) -> std::optional<int64_t> {
    const std::optional<Int> known =
        value && !value->has(SymbolKind::Opaque) ? witness.valueOf(*value) : std::nullopt;
    return known ? std::optional(static_cast<int64_t>(*known)) : std::nullopt;
  };
  std::vector<WitnessedAccess> witnessed;
  for (const Place &place : places) {
    size_t count = 0;
    for (const Access &access : launch.accesses) {
      if (access.range.line != place.line || placeOf(access.range, files) != place)
        continue;
      const bool isMade = llvm::all_of(access.path, [&](Expr test) { return witness[test] != 0; });
      if (!isMade && ++count > kMostAtOnePlace)
        continue;
      const Buffer &buffer = launch.bufferOf(access);
      witnessed.push_back({place, buffer.name, access.width, access.kind == AccessKind::Read,
                           isMade, valueOf(access.offset), valueOf(buffer.bytes)});
    }
  }
  return witnessed;
}

Replay makeReplay(const Launch &launch, llvm::ArrayRef<std::string> files,
                  const prover::Witness &witness, const Expectation &expectation) {
  const ReplayMaker maker(launch, witness);
  Replay replay;
  replay.unit = launch.kernelUnit;
  replay.helperUnits = launch.helperUnits;
  if (!launch.is(LaunchKind::Copy))
    replay.kernelLinkName = launch.kernel->linkName;
  replay.kernelName = launch.kernel->name;
  replay.launch = placeOf(launch.range, files);
  replay.grid = valuesOf(launch.grid, witness);
  replay.block = valuesOf(launch.block, witness);
  replay.dynamicSharedBytes = static_cast<int64_t>(
      witness.valueOf(launch.dynamicSharedBytes)
          .value_or(kDefaultSharedBytes - static_cast<Int>(launch.staticSharedBytes)));
  if (launch.optedInSharedBytes)
    replay.optedInSharedBytes = static_cast<int64_t>(
        witness.valueOf(*launch.optedInSharedBytes).value_or(replay.dynamicSharedBytes));
  replay.target = launch.target;
  if (launch.cluster && launch.cluster->volume().range() != Interval::point(1))
    replay.cluster = valuesOf(*launch.cluster, witness);
  replay.isResultWanted = launch.precedesReadBack;
  replay.allowsLargeClusters = launch.allowsLargeClusters;
  for (const Argument &argument : launch.arguments)
    replay.arguments.push_back({argument.name, argument.bytes, maker.fix(argument.contents)});
  replay.buffers = maker.buffers(expectation);

  for (const prover::Datum &datum : witness.data)
    if (const std::optional<uint32_t> index = maker.indexOf(datum.buffer)) {
      // The data is the witness's to choose, and so is the rest of that buffer.
      replay.buffers[*index].background = Background::Zeros;
      replay.buffers[*index].contents.push_back(
          {static_cast<uint64_t>(datum.offset), static_cast<uint8_t>(datum.type.bytes()),
           datum.type.isFloat() ? bitsOf(datum.real, datum.type)
                                : bitsOf(datum.integer, datum.type),
           std::nullopt});
    }
  replay.fault = expectation.fault;
  for (const SourceRange site : expectation.sites)
    replay.sites.push_back(placeOf(site, files));
  if (launch.is(LaunchKind::Copy)) {
    const Transfer &transfer = launch.transfer;
    replay.buffer = maker.indexOf(transfer.buffer);
    replay.offset = static_cast<int64_t>(witness[transfer.offset]);
    replay.copiedBytes = static_cast<uint64_t>(witness[transfer.bytes]);
  }
  if (const auto index =
          expectation.unreachable ? maker.indexOf(*expectation.unreachable) : std::nullopt) {
    replay.buffer = index;
    Replay::Buffer &buffer = replay.buffers[*index];
    buffer.sizing = Replay::Sizing::Unreachable;
    buffer.bytes = 0;
    buffer.contents.clear();
  }
  if (expectation.access == nullptr)
    return replay;
  replay.buffer = maker.indexOf(expectation.access->buffer);
  replay.offset =
      static_cast<int64_t>(expectation.offset.value_or(witness[expectation.access->offset]));
  replay.elementBytes = expectation.access->width;
  if (replay.buffer && replay.fault == Replay::Fault::OutOfBounds) {
    if (Replay::Buffer &buffer = replay.buffers[*replay.buffer];
        (buffer.sizing == Replay::Sizing::Unknown || expectation.isExtentInferred) &&
        replay.offset > 0) {
      buffer.sizing = Replay::Sizing::Inferred;
      buffer.bytes = static_cast<uint64_t>(replay.offset);
    }
  }
  return replay;
}

} // namespace indexlint::analyses
