#include "checks/analyses/speed/Warps.h"

#include "checks/analyses/inspection/MakeReplay.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <map>
#include <set>

namespace indexlint::analyses {
namespace {

std::set<Int> piecesOf(llvm::ArrayRef<std::optional<Int>> lanes, Int width, Int pieceBytes) {
  std::set<Int> pieces;
  for (const std::optional<Int> &offset : lanes) {
    if (!offset)
      continue;
    for (Int piece = floorDivide(*offset, pieceBytes); piece * pieceBytes < *offset + width;
         ++piece)
      pieces.insert(piece);
  }
  return pieces;
}

} // namespace

std::optional<Lanes> lanesAt(const Launch &launch, const prover::Witness &witness, Expr offset,
                             llvm::ArrayRef<Expr> path) {
  const std::optional<Int> threads = witness.valueOf(launch.block.volume());
  if (!threads || *threads <= 0)
    return std::nullopt;
  prover::Valuation valuation;
  const prover::Valuation::Slot offsetSlot = valuation.add(offset);
  std::vector<std::pair<Expr, prover::Valuation::Slot>> tests;
  for (const Expr test : conjunctsOf(path))
    tests.emplace_back(test, valuation.add(test));
  for (const auto &[symbol, slot] : valuation.symbols()) {
    if (const std::optional<Int> value = witness.valueOf(symbol))
      valuation.set(slot, Interval::point(*value));
  }
  valuation.update();

  const Triple block = valuesOf(launch.block, witness);
  const Int firstRank = witness[launch.threadRank()] / kWarpSize * kWarpSize;
  Lanes lanes;
  for (Int rank = firstRank; rank < std::min(firstRank + kWarpSize, *threads); ++rank) {
    Int rest = rank;
    for (unsigned axis = 0; axis < kAxes; rest /= block[axis++])
      valuation.set(valuation.add(launch.threadIdx[axis]), Interval::point(rest % block[axis]));
    valuation.updateVarying();
    if (llvm::any_of(tests, [&](const auto &test) { return valuation[test.second].isFalse(); }))
      continue;
    if (!valuation[offsetSlot].isPoint() || llvm::any_of(tests, [&](const auto &test) {
          return !valuation[test.second].isTrue() &&
                 test.first.influences().hasAny(Traits::of(SymbolKind::ThreadIdx));
        }))
      return std::nullopt;
    lanes[static_cast<size_t>(rank - firstRank)] = valuation[offsetSlot].lo;
  }
  return lanes != Lanes() ? std::optional(lanes) : std::nullopt;
}

Int sectorsOf(const Lanes &lanes, Int width) {
  return std::ssize(piecesOf(lanes, width, kSectorBytes));
}

BankLoad bankLoadOf(const Lanes &lanes, Int width) {
  const auto together = static_cast<size_t>(kBanks * kBankBytes / std::max(width, kBankBytes));
  BankLoad load;
  for (size_t first = 0; first < lanes.size(); first += together) {
    std::map<Int, Int> wordsByBank;
    for (const Int word : piecesOf(llvm::ArrayRef(lanes).slice(first, together), width, kBankBytes))
      ++wordsByBank[word & (kBanks - 1)];
    Int turns = 0;
    for (const Int words : llvm::make_second_range(wordsByBank)) {
      turns = std::max(turns, words);
      load.words += words;
      load.contestedWords += words > 1 ? words : 0;
    }
    load.degree = std::max(load.degree, turns);
    load.wavefronts += turns;
  }
  return load;
}

} // namespace indexlint::analyses
