#include "checks/model/program/Operator.h"
#include "checks/prover/algebra/Polynomial.h"

#include <gtest/gtest.h>

#include <random>

namespace indexlint::prover {
namespace {

TEST(Intervals, HoldEveryResultOfTheirPoints) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): runs must repeat.
  const auto draw = [&] { return static_cast<Int>(random() % 41) - 20; };
  for (int round = 0; round < 4000; ++round) {
    const auto op =
        static_cast<Operator>(random() % (static_cast<unsigned>(Operator::CeilLog) + 1));
    const Int x = draw();
    const Int y = draw();
    const Interval a = hull(Interval::point(x), Interval::point(draw()));
    const Interval b = hull(Interval::point(y), Interval::point(draw()));
    const Interval point = applyExactly(op, Interval::point(x), Interval::point(y));
    if (point.isPoint()) {
      EXPECT_TRUE(applyExactly(op, a, b).contains(point))
          << "operator " << static_cast<int>(op) << " on " << toString(x) << ", " << toString(y);
    }
  }
}

TEST(Intervals, WrapAsTheTypesDo) {
  const auto point = Interval::point;
  EXPECT_EQ(apply(Operator::Subtract, kUInt32, point(0), point(1)), point(UINT32_MAX));
  EXPECT_EQ(apply(Operator::Multiply, kUInt64, point(UINT64_MAX), point(UINT64_MAX)), point(1));
  EXPECT_EQ(convert(point(UINT32_MAX), kInt32), point(-1));
  EXPECT_EQ(convert({-1, 1}, kUInt32), kUInt32.range());
  EXPECT_EQ(applyExactly(Operator::Divide, point(-7), point(2)), point(-3));
  EXPECT_EQ(applyExactly(Operator::Remainder, point(-7), point(2)), point(-1));
}

TEST(Intervals, RoundLogarithmsUp) {
  const Interval two = Interval::point(2);
  EXPECT_EQ(applyExactly(Operator::CeilLog, {0, 1}, two), Interval::point(0));
  EXPECT_EQ(applyExactly(Operator::CeilLog, {5, 8}, two), Interval::point(3));
  EXPECT_EQ(applyExactly(Operator::CeilLog, {8, 9}, two), (Interval{3, 4}));
}

TEST(Polynomials, DivideIntoQuotientAndRemainder) {
  const Polynomial width = Polynomial::atom(1);
  const Polynomial x = Polynomial::atom(2);
  const Polynomial y = Polynomial::atom(3);
  const auto [row, column] = (y * (width + 2) + x).dividedBy(width + 2);
  EXPECT_EQ(row, y);
  EXPECT_EQ(column, x);
  EXPECT_EQ((x * x + y).substituted(2, y + 1), y * y + y * 3 + 1);
}

TEST(Polynomials, BecomeInvalidRatherThanWrong) {
  const Polynomial huge = Polynomial::constant(powerOfTwo(100));
  EXPECT_FALSE((huge * huge).isValid());
  EXPECT_FALSE((huge * huge + 1).isValid());
}

} // namespace
} // namespace indexlint::prover
