#include "checks/analyses/alone/Overshoot.h"

#include "checks/model/symbolic/ExprPool.h"
#include "checks/model/symbolic/ExprWalk.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::analyses {
namespace {

constexpr unsigned kDeepestAtom = 6;

/// The index as it was meant, with the terms inside and outside a wrap in one sum.
prover::Polynomial unwrapped(prover::Polynomial index, const prover::NormalForm &form) {
  for (const prover::AtomId id : index.atoms()) {
    if (const prover::Atom &atom = form.atom(id); atom.kind == prover::Atom::Kind::Wrap)
      index = index.substituted(id, unwrapped(atom.first, form));
  }
  return index;
}

/// Takes `stride / 8 * 8` for the stride itself, as where a stride in bytes indexes a typed
/// pointer.
prover::Polynomial inBytes(prover::Polynomial index, const prover::NormalForm &form) {
  for (const prover::AtomId id : index.atoms()) {
    const prover::Atom &atom = form.atom(id);
    if (atom.kind != prover::Atom::Kind::Quotient || atom.isVarying || !atom.second.isConstant() ||
        !atom.first.asAtom())
      continue;
    const auto [multiple, rest] = index.dividedBy(prover::Polynomial::atom(id) * atom.second);
    if (rest.mentions(*atom.first.asAtom()))
      index = multiple * atom.first + rest;
  }
  return index;
}

/// A position, and how many of them share one value of a quotient.
struct Digit {
  Expr position;
  Expr grain;
};

/// The quotients that the index grows with: `at / width / height` where `at` is taken apart into a
/// tensor's coordinates.
std::vector<Digit> leadingDigitsOf(Expr index, Traits block) {
  const auto isDivided = [&](Expr value) {
    bool isFound = false;
    walk(value, [&](Expr node) {
      isFound |= node.has(block) && (node.is(Operator::Divide) || node.is(Operator::Remainder));
      return node.has(block) && !node.is(ExprKind::Symbol);
    });
    return isFound;
  };
  std::vector<Digit> digits;
  walk(index, [&](Expr node) {
    if (node.is(Operator::Divide) && node.has(block)) {
      Digit digit{node, constantBeside(node, 1)};
      while (digit.position.is(Operator::Divide))
        digit = {digit.position.operand(0).core(), digit.grain * digit.position.operand(1)};
      if (!isDivided(digit.position))
        digits.push_back(digit);
    }
    return node.has(block) && (node.is(ExprKind::Named) || node.is(ExprKind::Cast) ||
                               node.is(Operator::Add) || node.is(Operator::Multiply));
  });
  return digits;
}

class OvershootFinder {
public:
  OvershootFinder(const Launch &launch, unsigned axis, const Tiling &tiling,
                  prover::NormalForm &form, Expr offset)
      : launch(launch), offset(offset), axis(axis), rounding(tiling.rounding), form(form),
        pool(rounding.extent.pool()), tile(launch.blockIdx[axis] / tiling.copies),
        block(form.polynomial(tile)), perBlock(form.polynomial(rounding.perBlock)) {}

  /// `grain` positions share one element, as after a division.
  std::optional<Overshoot> within(const prover::Polynomial &written, Expr grain, unsigned depth) {
    const prover::Polynomial index = inBytes(unwrapped(written, form), form);
    if (isSpeltOutRemainder(index))
      return std::nullopt;
    if (auto found = inSum(index, grain))
      return found;
    for (const prover::AtomId id :
         depth < kDeepestAtom ? index.atoms() : llvm::SmallVector<prover::AtomId>()) {
      const prover::Atom &atom = form.atom(id);
      std::optional<Overshoot> found;
      if (isSignedDivision(atom) || isFastDivision(atom)) {
        found = within(atom.first, grain, depth + 1);
      } else if (atom.kind == prover::Atom::Kind::Quotient) {
        if (const std::optional<Expr> divisor = form.expressionOf(atom.second, pool))
          found = within(atom.first, grain * *divisor, depth + 1);
      }
      if (found)
        return found;
    }
    return std::nullopt;
  }

private:
  /// `at - at / width * width`
  bool isSpeltOutRemainder(const prover::Polynomial &index) const {
    const prover::Polynomial stride =
        block.isZero() ? prover::Polynomial() : index.dividedBy(block).quotient;
    return !stride.isZero() && llvm::any_of(index.atoms(), [&](prover::AtomId id) {
      const prover::Atom &atom = form.atom(id);
      if (atom.kind != prover::Atom::Kind::Quotient)
        return false;
      const prover::Polynomial weight = index.dividedBy(prover::Polynomial::atom(id)).quotient;
      return (weight * atom.first.dividedBy(block).quotient + stride * atom.second).isZero();
    });
  }

  bool isSignedDivision(const prover::Atom &atom) const {
    const std::optional<prover::AtomId> mirrored = (-atom.second).asAtom();
    return atom.kind == prover::Atom::Kind::Choice && mirrored &&
           form.atom(*mirrored).kind == prover::Atom::Kind::Quotient;
  }

  /// A quotient where the operands are in range, and a shift elsewhere.
  bool isFastDivision(const prover::Atom &atom) const {
    const std::optional<prover::AtomId> otherwise = atom.second.asAtom();
    return atom.kind == prover::Atom::Kind::Choice && otherwise && form.atom(*otherwise).source &&
           form.atom(*otherwise).source->is(Operator::ShiftRight);
  }

  Overshoot at(Expr withinBlock, Expr grain) const {
    const Expr position = tile * rounding.perBlock + withinBlock;
    const Expr isBeyond = grain.isConstant(1) ? position >= rounding.extent
                                              : position / grain > (rounding.extent - 1) / grain;
    return {position, isBeyond && withinBlock < rounding.perBlock};
  }

  bool isOwnedByThread(prover::AtomId id) const {
    const std::optional<Expr> source = form.atom(id).source;
    return source && source->has(Traits::perThread()) && !source->has(SymbolKind::BlockIdx) &&
           !source->has(SymbolKind::Opaque);
  }

  /// Whether the source itself joins the two coordinates of this axis into a position.
  bool addsThreadToBlock(const prover::Polynomial &thread) {
    bool isFound = false;
    walk(offset, [&](Expr node) {
      const bool hasBoth = node.has(Traits::blockIdx(axis)) && node.has(Traits::threadIdx(axis));
      isFound |= hasBoth && (form.polynomial(node) - thread).isConstant();
      return hasBoth;
    });
    return isFound;
  }

  // The index is `stride * (perBlock * blockIdx + withinBlock) + ...`.
  std::optional<Overshoot> inSum(const prover::Polynomial &index, Expr grain) {
    // A grid of one block has no blockIdx left in its indices.
    const bool isAlone = block.isZero();
    const prover::Polynomial thread = form.polynomial(launch.threadIdx[axis]);
    if (isAlone && (thread.isZero() || form.polynomial(launch.block[axis]) != perBlock ||
                    !addsThreadToBlock(thread)))
      return std::nullopt;
    const auto [perBlockStride, rest] = index.dividedBy(isAlone ? thread : block);
    if (perBlockStride.isZero() || form.rangeOf(perBlockStride).lo < 0)
      return std::nullopt;
    if (isAlone) {
      const Int lag = std::min<Int>(rest.dividedBy(perBlockStride).quotient.constantTerm(), 0);
      return at(launch.threadIdx[axis] + lag, grain);
    }
    const auto [stride, uneven] = perBlockStride.dividedBy(perBlock);
    if (!uneven.isZero())
      return inGroups(perBlockStride, rest, grain);

    prover::Polynomial withinBlock;
    const prover::Polynomial positions = rest.dividedBy(stride).quotient;
    for (const prover::AtomId id : positions.atoms()) {
      const prover::Polynomial step = positions.dividedBy(prover::Polynomial::atom(id)).quotient;
      if (isOwnedByThread(id) && step.isConstant() && step.constantTerm() > 0 &&
          step.constantTerm() < form.rangeOf(perBlock).hi)
        withinBlock = withinBlock + step * prover::Polynomial::atom(id);
    }
    if (withinBlock.isZero())
      return std::nullopt;
    // The index of `in[at - 1]` passes the extent one thread later.
    const Int lag = std::min<Int>(positions.constantTerm(), 0);
    const std::optional<Expr> local = form.expressionOf(withinBlock + lag, pool);
    return local ? std::optional(at(*local, grain)) : std::nullopt;
  }

  // `(perBlock * blockIdx + threadIdx) / 32` has become `perBlock / 32 * blockIdx + threadIdx /
  // 32`.
  std::optional<Overshoot> inGroups(const prover::Polynomial &perBlockStride,
                                    const prover::Polynomial &rest, Expr grain) {
    for (const prover::AtomId id : rest.atoms()) {
      const prover::Atom &atom = form.atom(id);
      if (atom.kind != prover::Atom::Kind::Quotient || !atom.second.isConstant())
        continue;
      const prover::Polynomial stride = rest.dividedBy(prover::Polynomial::atom(id)).quotient;
      const prover::Polynomial thread = form.polynomial(launch.threadIdx[axis]);
      if (atom.first == thread && perBlockStride * atom.second == stride * perBlock)
        return at(launch.threadIdx[axis], grain * atom.second.constantTerm());
    }
    return std::nullopt;
  }

  const Launch &launch;
  Expr offset;
  unsigned axis;
  const Rounding &rounding;
  prover::NormalForm &form;
  ExprPool &pool;
  Expr tile;
  prover::Polynomial block;
  prover::Polynomial perBlock;
};

} // namespace

std::optional<Overshoot> overshootOf(const Launch &launch, const Access &access, unsigned axis,
                                     const Tiling &tiling, prover::NormalForm &form) {
  if (!access.offset.has(Traits::blockIdx(axis)))
    return std::nullopt;
  const auto find = [&](Expr offset) {
    OvershootFinder finder(launch, axis, tiling, form, offset);
    const Expr one = constantBeside(offset, 1);
    std::optional<Overshoot> found = finder.within(form.polynomial(offset), one, 0);
    for (const Digit &digit : leadingDigitsOf(offset, Traits::blockIdx(axis))) {
      if (!found)
        found = finder.within(form.polynomial(digit.position), digit.grain, 0);
    }
    return found;
  };
  std::optional<Overshoot> found = find(access.offset);
  // A block of `min(count, 256)` threads is full wherever there are several.
  const Expr full = tiling.rounding.perBlock;
  if (const Expr block = launch.block[axis].core();
      !found && block.is(Operator::Min) && llvm::any_of(block.operands(), [&](Expr side) {
        return form.polynomial(side) == form.polynomial(full);
      })) {
    found = find(substituting({{launch.block[axis], full}})(access.offset));
    if (found)
      found->isBeyond = found->isBeyond && equal(launch.block[axis], full);
  }
  return found;
}

} // namespace indexlint::analyses
