#include "checks/model/symbolic/ExprPool.h"
#include "checks/prover/Prover.h"

#include <gtest/gtest.h>

#include <functional>
#include <random>

namespace indexlint::prover {
namespace {

constexpr int32_t kLargestSize = 9;
constexpr uint32_t kBlock = 4;

/// The values of threadIdx.x, blockIdx.x and two sizes.
using Point = std::array<uint32_t, 4>;

/// A value for the prover, and the same computed by this machine's own 32-bit arithmetic.
struct Sample {
  Expr expr;
  std::function<uint32_t(const Point &)> bits;
};

Expr symbol(ExprPool &pool, SymbolKind kind, ScalarType type, Interval range, uint8_t axis = 0) {
  const bool isPerThread = kind == SymbolKind::ThreadIdx || kind == SymbolKind::BlockIdx;
  return pool.symbol(
      {.kind = kind, .name = {}, .range = range, .axis = axis, .isPerThread = isPerThread}, type);
}

Launch launchOf(ExprPool &pool, const Dim3 &grid, const Dim3 &block) {
  Launch launch;
  launch.grid = grid;
  launch.block = block;
  launch.dynamicSharedBytes = pool.constant(0);
  for (uint8_t axis = 0; axis < kAxes; ++axis) {
    launch.threadIdx.axes[axis] = symbol(pool, SymbolKind::ThreadIdx, kUInt32, {0, 1023}, axis);
    launch.blockIdx.axes[axis] = symbol(pool, SymbolKind::BlockIdx, kUInt32, {0, 65534}, axis);
  }
  return launch;
}

uint32_t compute(Operator op, bool isSigned, uint32_t a, uint32_t b) {
  const int64_t x = isSigned ? int64_t{static_cast<int32_t>(a)} : int64_t{a};
  const int64_t y = isSigned ? int64_t{static_cast<int32_t>(b)} : int64_t{b};
  switch (op) {
  case Operator::Add:
    return a + b;
  case Operator::Subtract:
    return a - b;
  case Operator::Multiply:
    return a * b;
  case Operator::Divide:
    return static_cast<uint32_t>(x / y);
  case Operator::Remainder:
    return static_cast<uint32_t>(x % y);
  case Operator::ShiftRight:
    return static_cast<uint32_t>(x >> y);
  case Operator::BitAnd:
    return a & b;
  case Operator::BitOr:
    return a | b;
  case Operator::BitXor:
    return a ^ b;
  case Operator::Min:
    return x < y ? a : b;
  case Operator::Max:
    return x < y ? b : a;
  case Operator::Less:
    return x < y ? 1 : 0;
  case Operator::LessEqual:
    return x <= y ? 1 : 0;
  default:
    return a == b ? 1 : 0;
  }
}

class Generator {
public:
  Generator(ExprPool &pool, std::array<Expr, 4> symbols, unsigned seed)
      : pool(pool), symbols(symbols), random(seed) {}

  Sample condition() {
    const Operator op =
        pick({Operator::Less, Operator::Less, Operator::LessEqual, Operator::Equal});
    Sample test = combine(op, anyType(), value(2), value(1));
    if (random() % 3 != 0)
      return test;
    return {!test.expr, [bits = test.bits](const Point &at) { return 1 - bits(at); }};
  }

private:
  Operator pick(std::initializer_list<Operator> choices) {
    return *(choices.begin() + (random() % choices.size()));
  }
  ScalarType anyType() { return random() % 3 == 0 ? kUInt32 : kInt32; }

  Sample constant(uint32_t number) {
    return {pool.constant(number, kInt32), [number](const Point &) { return number; }};
  }
  Sample variable(size_t which) {
    return {symbols[which], [which](const Point &at) { return at[which]; }};
  }

  Sample combine(Operator op, ScalarType type, const Sample &a, const Sample &b) {
    return {pool.binary(op, isComparison(op) ? kBool : type, pool.cast(type, a.expr),
                        pool.cast(type, b.expr)),
            [=](const Point &at) { return compute(op, type.isSigned(), a.bits(at), b.bits(at)); }};
  }

  Sample value(unsigned depth) {
    if (depth == 0)
      return random() % 4 == 0 ? constant(random() % 8) : variable(random() % 4);
    const Sample left = value(depth - 1);
    switch (random() % 5) {
    case 0:
      return combine(pick({Operator::Divide, Operator::Remainder}), anyType(), left,
                     random() % 2 == 0 ? constant(1 + (random() % 5)) : variable(2));
    case 1:
      return combine(
          pick({Operator::ShiftRight, Operator::BitAnd, Operator::BitOr, Operator::BitXor}),
          anyType(), left, constant(random() % 8));
    case 2:
      return combine(pick({Operator::Min, Operator::Max}), anyType(), left, value(depth - 1));
    default:
      // Only values that have not been through unsigned arithmetic are safe from signed overflow.
      return combine(pick({Operator::Add, Operator::Subtract, Operator::Multiply}),
                     depth == 1 ? anyType() : kUInt32, left, value(depth - 1));
    }
  }

  ExprPool &pool;
  std::array<Expr, 4> symbols;
  std::mt19937 random;
};

bool holdsSomewhere(const std::function<bool(const Point &)> &holds) {
  for (uint32_t n = 1; n <= kLargestSize; ++n)
    for (uint32_t m = 1; m <= kLargestSize; ++m)
      for (uint32_t block = 0; block * kBlock < n; ++block)
        for (uint32_t thread = 0; thread < kBlock; ++thread)
          if (holds({thread, block, n, m}))
            return true;
  return false;
}

TEST(Prover, AgreesWithEnumerationOnRandomQuestions) {
  constexpr unsigned kRounds = 1500;
  unsigned decided = 0;
  unsigned proved = 0;
  Solver solver;
  for (unsigned seed = 0; seed < kRounds; ++seed) {
    ExprPool pool;
    const Expr one = pool.constant(1);
    const Expr n = symbol(pool, SymbolKind::Input, kInt32, {1, kLargestSize});
    const Expr m = symbol(pool, SymbolKind::Input, kInt32, {1, kLargestSize});
    const Launch launch = launchOf(pool, {{(n + (kBlock - 1)) / kBlock, one, one}},
                                   {{pool.constant(kBlock), one, one}});
    const std::array symbols{launch.threadIdx[0], launch.blockIdx[0], n, m};
    Generator generator(pool, symbols, seed);
    const std::array tests{generator.condition(), generator.condition(), generator.condition()};
    const auto holds = [&](const Point &at) {
      return std::ranges::all_of(tests, [&](const Sample &test) { return test.bits(at) != 0; });
    };

    const Answer answer =
        Prover(launch, solver).ask({tests[0].expr, {tests[1].expr, tests[2].expr}});
    if (answer.isImpossible) {
      ASSERT_FALSE(holdsSomewhere(holds)) << "false proof with seed " << seed;
    }
    if (answer.witness) {
      Point at{};
      for (size_t which = 0; which < at.size(); ++which)
        at[which] = static_cast<uint32_t>(answer.witness->valueOf(symbols[which]).value_or(1));
      ASSERT_TRUE(holds(at) && at[0] < kBlock && at[1] * kBlock < at[2])
          << "false witness with seed " << seed;
    }
    proved += answer.isImpossible ? 1 : 0;
    decided += answer.isImpossible || answer.witness ? 1 : 0;
  }
  EXPECT_GT(proved, kRounds / 4);
  EXPECT_GT(decided, kRounds * 95 / 100);
}

class Plane : public testing::Test {
protected:
  Expr position(unsigned axis) const {
    return launch.blockIdx[axis] * launch.block[axis] + launch.threadIdx[axis];
  }

  bool provesDistinct(Expr index, const std::vector<Expr> &guards) {
    Question collide{equal(index, prover.inOtherThread(index)), guards};
    llvm::append_range(collide.conditions, prover.inOtherThread(guards));
    Expr differs = pool.boolean(false);
    for (const Expr each : llvm::concat<const Expr>(launch.threadIdx.axes, launch.blockIdx.axes))
      differs = differs || !equal(each, prover.inOtherThread(each));
    collide.conditions.push_back(differs);
    return prover.isImpossible(collide);
  }

  ExprPool pool;
  Solver solver;
  const Expr width = symbol(pool, SymbolKind::Input, kInt32, {});
  const Expr height = symbol(pool, SymbolKind::Input, kInt32, {});
  const Launch launch = launchOf(pool, {{(width + 15) / 16, (height + 7) / 8, pool.constant(1)}},
                                 {{pool.constant(16), pool.constant(8), pool.constant(1)}});
  Prover prover{launch, solver};
  const Expr x = position(0);
  const Expr y = position(1);
};

TEST_F(Plane, AlgebraBoundsAGuardedIndex) {
  EXPECT_TRUE(prover.isImpossible({y * width + x >= width * height, {x < width, y < height}}));
  EXPECT_FALSE(prover.isImpossible({y * width + x >= width * height, {x <= width, y < height}}));
}

TEST_F(Plane, AlgebraSplitsAndRejoinsAnIndex) {
  const Expr flat = y * width + x;
  EXPECT_TRUE(prover.isImpossible(
      {(flat % height) * width + flat / height >= width * height, {x < width, y < height}}));
}

TEST_F(Plane, AlgebraTellsThreadsApartByRadix) {
  EXPECT_TRUE(provesDistinct(y * width + x, {x < width, y < height}));
  EXPECT_TRUE(provesDistinct(y * (width + 2) + x + 1, {x < width, y < height}));
  EXPECT_FALSE(provesDistinct(y * height + x, {x < width, y < height}));
}

TEST_F(Plane, AlgebraTellsTheThreadsOfAStrideLoopApart) {
  const Expr round = pool.symbol(
      {.kind = SymbolKind::Counter, .name = {}, .range = {0, INT32_MAX}, .isPerThread = true},
      kExact);
  const Expr column = x + round * launch.grid[0] * 16;
  EXPECT_TRUE(provesDistinct(y * width * 9 + column, {column < width * 9, y < height}));
}

} // namespace
} // namespace indexlint::prover
